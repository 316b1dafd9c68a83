"""What the engine returns, and what a step stores: keys, offsets and counts, never a document's text."""

from dataclasses import dataclass

from search.documents import Hit, Quote
from search.queries import Filter, Query
from search.text.words import terms

LISTED = 8  # this few documents, copies folded, are listed and not grouped
MOST_KEYS = 2_000  # a larger result stores centroids and counts
FIRST_KEYS = 25  # and only this many keys of each group


@dataclass(frozen=True)
class Group:
    label: tuple[Quote, ...]  # phrases, which search.labels.worded joins
    summary: tuple[Quote, ...]
    size: int
    members: tuple[int, ...]  # keys by rank
    sense: str = ""  # which meaning of the query it is about, where groups differ in that


@dataclass(frozen=True)
class Division:
    """Says which group any document of a large result is in: that of the nearest centroid, unless it is a stray."""

    centroids: str  # base64 of float16 rows
    count: int
    strays: dict[int, int]  # key and group, bounded by the size of the sample that was grouped


@dataclass(frozen=True)
class Pick:
    division: Division
    groups: tuple[int, ...]


@dataclass(frozen=True)
class Extent:
    """A large result's documents: those of these collections at that publication that pass its filters and picks."""

    collections: tuple[str, ...]
    publication: int
    encoder: str  # centroids mean nothing to another encoder's vectors
    picks: tuple[Pick, ...] = ()


@dataclass(frozen=True)
class Result:
    query: Query
    filters: tuple[Filter, ...] = ()
    hits: tuple[Hit, ...] = ()  # by rank
    total: int = 0
    matches: int = 0  # above the total when a search was capped
    undated: int = 0  # left out by the latest filter for having no date
    groups: tuple[Group, ...] = ()  # largest first; none when the documents are listed
    extent: Extent | None = None
    division: Division | None = None

    @property
    def capped(self) -> bool:
        return self.matches > self.total

    @property
    def own_terms(self) -> tuple[int, ...]:
        """The words that the user searched for or narrowed by."""
        return (*self.query.terms, *(term for each in self.filters for term in terms(each.words or "")))

    @property
    def terms(self) -> tuple[int, ...]:
        """With those that enrichment added."""
        return (*self.own_terms, *self.query.all_terms)
