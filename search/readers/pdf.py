"""PDF, with a form feed between pages."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import pypdfium2

from search.documents import PAGE_BREAK
from search.errors import SearchError
from search.readers.dates import date_or_none
from search.readers.faults import Fault
from search.readers.reading import Item, Reading, stated, whole

SHORT_LINE = 0.6  # of a page's usual length: such a line ends its paragraph, or is a heading

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\f": " "})


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    try:
        pdf = pypdfium2.PdfDocument(whole(stream))
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise SearchError("encrypted; save a copy without the password") from error
        raise
    with pdf:
        pages = [_paragraphs(_text(pdf[number])) for number in range(len(pdf))]
        facts = pdf.get_metadata_dict()
    if not any(pages):
        yield Fault(reading.source, "has no text, so it may be a scan; run OCR on it first", effect="skipped")
        return
    if 2 * (blank := pages.count("")) > len(pages):
        yield Fault(reading.source, f"{blank} of its {len(pages)} pages have no text, and may be scans", effect="kept")
    day = re.match(r"(?:D:)?(\d{8})", facts.get("CreationDate", ""))
    yield reading.document(
        stated(facts.get("Title")), PAGE_BREAK.join(pages), date_or_none(day and day[1]), facts.get("Author")
    )


def _text(page: pypdfium2.PdfPage) -> str:
    try:
        return str(page.get_textpage().get_text_bounded()).translate(_LIGATURES)
    finally:
        page.close()


def _paragraphs(text: str) -> str:
    """A PDF has only lines."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    usual = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    return "".join(line + ("\n\n" if len(line) < SHORT_LINE * usual else "\n") for line in lines).strip()
