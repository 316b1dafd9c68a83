"""PowerPoint, with tables and speaker's notes, and a form feed between slides."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import pptx

from search.documents import PAGE_BREAK
from search.readers.archives import office_package
from search.readers.reading import Item, Reading, stated


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    deck = pptx.Presentation(office_package(stream))
    slides, titles = [], []
    for slide in deck.slides:
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        blocks = [*_blocks(slide.shapes), notes.text if notes else ""]
        slides.append("\n\n".join(block.strip() for block in blocks if block.strip()))
        titles.append(slide.shapes.title.text if slide.shapes.title else "")
    facts = deck.core_properties
    title = stated(facts.title) or "".join(titles[:1])
    yield reading.document(title, PAGE_BREAK.join(slides), facts.created, facts.author)


def _blocks(shapes: Any) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _blocks(shape.shapes)
        elif shape.has_text_frame:
            yield from (paragraph.text for paragraph in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield from ("| " + " | ".join(cell.text for cell in row.cells) + " |" for row in shape.table.rows)
