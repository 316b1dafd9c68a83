"""Replies as typed data.

A reply holds the bot's own words and the user's, but only pointers to a document's. They are looked up each time it
is rendered, so a stored reply never shows what has since been removed or withheld.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from kg.cards import Fact
from search.documents import Quote
from search.entities.topics import Topic


@dataclass(frozen=True)
class Label:
    phrases: tuple[Quote, ...]
    number: int  # of its group, which names one that has no phrases
    sense: str = ""


@dataclass(frozen=True)
class Title:
    document: int


Text = tuple[str | Label | Title | Quote, ...]


class Ranked(NamedTuple):
    key: int
    rank: int


@dataclass(frozen=True)
class Citation:
    number: int  # what to type after `open`
    quote: Quote


@dataclass(frozen=True)
class GroupCard:
    number: int
    label: Label
    size: int
    summary: tuple[Citation, ...]
    documents: tuple[Ranked, ...]


@dataclass(frozen=True)
class DocumentCard:
    number: int
    key: int
    copies: int  # folded into this entry, itself included
    excerpt: Quote | None


@dataclass(frozen=True, kw_only=True)
class _Reply:
    lead: Text
    total: int = 0
    notes: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()  # entities, each with its count among the reply's documents
    hint: str = ""  # what to type next


@dataclass(frozen=True, kw_only=True)
class Groups(_Reply):
    type: Literal["groups"] = "groups"
    trail: tuple[Text, ...]
    groups: tuple[GroupCard, ...]


@dataclass(frozen=True, kw_only=True)
class Documents(_Reply):
    type: Literal["documents"] = "documents"
    trail: tuple[Text, ...] = ()
    cards: tuple[DocumentCard, ...]  # this page
    documents: tuple[Ranked, ...]  # every page, in the order of their numbers, and then the folded copies
    cited: bool = False  # the cards are answers: their excerpts come first, and their numbers are citations
    terms: tuple[int, ...] = ()  # to highlight
    more: bool = False  # another page follows


@dataclass(frozen=True, kw_only=True)
class Reading(_Reply):
    type: Literal["document"] = "document"
    document: Ranked
    page: Quote
    terms: tuple[int, ...] = ()
    more: bool = False
    at: int | None = None  # where the cited or matching sentence starts


@dataclass(frozen=True)
class Item:
    marker: str
    text: Text


@dataclass(frozen=True, kw_only=True)
class Notice(_Reply):
    type: Literal["notice"] = "notice"
    items: tuple[Item, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Related(_Reply):
    """Its topics are numbered, and count their documents in all the asker's collections."""

    type: Literal["related"] = "related"


@dataclass(frozen=True, kw_only=True)
class EntityCard(_Reply):
    type: Literal["entity"] = "entity"
    iri: str
    name: str
    kind: str | None
    abstract: str | None
    facts: tuple[Fact, ...]
    date: str | None  # the graph's
    credit: str


@dataclass(frozen=True, kw_only=True)
class Failure(_Reply):
    type: Literal["error"] = "error"


FileFormat = Literal["markdown", "csv", "rdf"]


@dataclass(frozen=True, kw_only=True)
class Sheet(_Reply):
    """A brief to paste, or with a format, a file to keep."""

    type: Literal["sheet"] = "sheet"
    format: FileFormat | None
    trail: tuple[Text, ...]
    groups: tuple[GroupCard, ...]
    documents: tuple[Ranked, ...]
    saved: bool = False  # the documents are the reading list, not the current ones
    mentions: dict[int, tuple[str, ...]] = field(default_factory=dict)  # for RDF, each document's entities' IRIs


Reply = Annotated[
    Groups | Documents | Reading | Notice | Related | EntityCard | Failure | Sheet, Field(discriminator="type")
]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
