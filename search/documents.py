"""Documents, and pointers into their text."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from search.digests import digest

TITLE_BREAK = "\n\n"
PAGE_BREAK = "\n\f\n"  # between the pages or slides of a text


@dataclass(frozen=True)
class Document:
    """A record or a file. Only its title and text are searched; the rest is metadata."""

    source: str
    id: str
    title: str
    text: str
    date: datetime.date | None = None
    metadata: Mapping[str, object] = field(default_factory=dict)
    author: str = ""
    link: str = ""

    @cached_property
    def content(self) -> str:
        """Title and text as one string, in which every stored offset counts."""
        return self.title + TITLE_BREAK + self.text

    @property
    def text_start(self) -> int:
        return len(self.title) + len(TITLE_BREAK)

    @cached_property
    def digest(self) -> int:
        """Changes exactly when offsets into the content stop being valid."""
        return digest(self.title, self.text)

    @property
    def revision(self) -> int:
        """Changes when anything stored about the document does."""
        return digest(
            str(self.digest),
            self.source,
            str(self.date),
            self.author,
            self.link,
            json.dumps(self.metadata, sort_keys=True),
        )

    def page_at(self, offset: int) -> int | None:
        """The page or slide of a place in the content, if it has several."""
        return self.content.count(PAGE_BREAK, 0, offset + 1) + 1 if PAGE_BREAK in self.text else None

    @property
    def blank(self) -> bool:
        return not any(character.isalnum() for character in self.content)


@dataclass(frozen=True, slots=True)
class Quote:
    """A stretch of one version of a document. Sessions store these, never the words."""

    key: int
    digest: int
    start: int
    end: int
    cuts: tuple[tuple[int, int], ...] = ()  # what compression deletes, counted from the quote's start


@dataclass(frozen=True, slots=True)
class Hit:
    """A document in a result: its place in the relevance order and its matching passages, best first."""

    key: int
    rank: int
    passages: tuple[int, ...] = ()
