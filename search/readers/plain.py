"""Plain text. The title is a first line that stands alone."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from search.readers.decoding import decoded
from search.readers.reading import LONGEST_TITLE, Item, Reading

_HEADING = re.compile(rf"([^\n]{{1,{LONGEST_TITLE}}})(?<![.,;:。])\n(?:[=-]{{3,}}\n)?[ \t]*\n")


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    text = "\n".join(line.rstrip() for line in decoded(stream).splitlines()).strip()
    heading = _HEADING.match(text)
    yield reading.document(heading[1], text[heading.end() :].strip("\n")) if heading else reading.document("", text)
