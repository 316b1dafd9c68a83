"""Word documents: paragraphs, tables, text boxes and content controls, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import docx
from docx.oxml.ns import qn

from search.readers.archives import office_package
from search.readers.reading import Item, Reading, stated

# python-docx's own `text` passes over insertions, controls and boxes, so its elements are walked.
_PARAGRAPH, _ROW, _CELL, _TEXT = qn("w:p"), qn("w:tr"), qn("w:tc"), qn("w:t")
_SPACING = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = ("}del", "}moveFrom", "}Fallback", "}pPr")


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    document = docx.Document(office_package(stream))
    facts, blocks = document.core_properties, list(filter(None, _blocks(document.element.body)))
    opening = next((each for each in document.paragraphs if each.text.strip()), None)
    heading = opening and opening.style and (opening.style.name or "").startswith(("Title", "Heading"))
    title = stated(facts.title) or (opening.text.strip() if opening and heading else "")
    text = "\n\n".join(blocks[1:] if blocks[:1] == [title] else blocks)
    yield reading.document(title, text, facts.created, facts.author)


def _blocks(element: Any) -> Iterator[str]:
    if element.tag == _PARAGRAPH:
        yield _text(element).strip()
    elif element.tag == _ROW:
        cells = [
            list(filter(None, _blocks(cell)))
            for cell in element.iter(_CELL)
            if next(cell.iterancestors(_ROW)) is element
        ]
        # A table that only lays out a page has whole paragraphs in its cells.
        if any(len(cell) > 1 for cell in cells):
            yield from (block for cell in cells for block in cell)
        elif any(cells):
            yield "| " + " | ".join("".join(cell) for cell in cells) + " |"
    elif not str(element.tag).endswith(_UNSEEN):
        yield from (block for child in element for block in _blocks(child))


def _text(element: Any) -> str:
    if element.tag == _TEXT:
        return str(element.text or "")
    seen = (child for child in element if not str(child.tag).endswith(_UNSEEN))
    return _SPACING.get(element.tag, "") + "".join(f"\n{_text(c)}\n" if c.tag == _PARAGRAPH else _text(c) for c in seen)
