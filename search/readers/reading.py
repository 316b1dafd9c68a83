"""What every reader is given, and how it makes a document of a whole file."""

import datetime
import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import BinaryIO

from search.documents import Document
from search.errors import SearchError
from search.readers import limits
from search.readers.faults import Fault

Item = Document | Fault

LONGEST_TITLE = 120  # a first line longer than this is a paragraph

# What programs put in a file's properties when its author does not.
_NO_TITLE = re.compile(r"untitled.*|microsoft \w+ - .*|(?:word )?document ?\d*|.*presentation ?\d*|.*\.\w{3,4}", re.I)
_NO_AUTHOR = re.compile(r"anonymous|unknown|user|python-\w+|microsoft office user", re.I)


@dataclass(frozen=True)
class Options:
    """The user's choices for one source. They are stored with it."""

    title_field: str | None = None
    text_fields: tuple[str, ...] = ()
    private_channels: bool = False
    most_pages: int = 1_000


@dataclass(frozen=True)
class Reading:
    source: str
    options: Options
    name: str = ""  # in lower case; it decides the format
    depth: int = 0

    def inside(self, name: str) -> "Reading":
        if self.depth >= limits.NESTING:
            raise SearchError(f"nested more than {limits.NESTING} deep; unpack it")
        return replace(self, source=f"{self.source}/{name}", depth=self.depth + 1)

    def document(
        self, title: str | None, text: str, date: datetime.date | None = None, author: str | None = ""
    ) -> Document:
        """Without a title it goes by the file's name, unless it is empty: a name alone is no document."""
        title, author = (title or "").strip(), (author or "").strip()
        if not title and text.strip():
            title = PurePath(self.source.removesuffix(".gz")).stem
        day = date.date() if isinstance(date, datetime.datetime) else date
        return Document(
            self.source, self.source, title, text, day, author="" if _NO_AUTHOR.fullmatch(author) else author
        )


def stated(title: str | None) -> str:
    """A title from a file's properties, if someone seems to have chosen it."""
    return "" if not title or _NO_TITLE.fullmatch(title.strip()) else title


def whole(stream: BinaryIO, limit: int = limits.WHOLE_BYTES, what: str = "a file of this format") -> bytes:
    if len(data := stream.read(limit + 1)) > limit:
        raise SearchError(limits.too_large(limit, what))
    return data
