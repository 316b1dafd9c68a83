"""A session is a tree of immutable steps. A step says what was found and what of it was shown."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from bot.moves import Move
from bot.replies import Text
from search.documents import Hit
from search.entities.topics import Topic

ID_BYTES = 12


def new_id() -> str:
    """Unguessable, because buttons carry it; and known before the step is stored, so that its trail can."""
    return secrets.token_hex(ID_BYTES)


@dataclass(frozen=True)
class Crumb:
    """A step that made a result, as the trail and the history name it."""

    step: str
    caption: Text
    total: int


@dataclass(frozen=True)
class Entry:
    """What a document number stands for."""

    hits: tuple[Hit, ...]  # a document, then its copies
    at: int | None = None  # the offset of a cited sentence


@dataclass(frozen=True)
class View:
    page: Literal["result", "list", "document", "answers", "history", "topics"]
    numbered: Literal["groups", "documents", "searches", "topics", "nothing"]  # what a bare number means
    entries: tuple[Entry, ...] = ()  # what open, save and like take
    heading: Text = ()
    total: int = 0  # of a list's documents, which in a large group exceeds its entries
    first: int = 0  # the entry at the top of a list's page
    reading: Entry | None = None
    leaf: int = 0  # the page of the document being read, from 0
    searches: tuple[Crumb, ...] = ()
    topics: tuple[Topic, ...] = ()


@dataclass(frozen=True)
class Step:
    parent: str | None
    move: Move
    result: str | None  # steps that only list or read share their result with the step that made it
    trail: tuple[Crumb, ...]  # from the search to the step that made the result
    view: View
    id: str = field(default_factory=new_id)
