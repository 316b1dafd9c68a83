"""What one asker may search: their collections, as published at one moment, read as one.

Every count and every lookup of a turn goes through a corpus, so nothing of another collection can reach a reply.
Document positions and passage numbers run on from one collection to the next, and mean nothing outside the corpus.
"""

import datetime
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lancedb.query import FullTextQuery

from search.documents import Document, Hit
from search.encoders.model import Vectors
from search.index.catalog import State
from search.index.collection import DIRECTORY_COLUMNS, PASSAGE_COLUMNS, Collection, Mask
from search.index.mentions import Mentions
from search.index.rows import Ints, Passages, find, ints, runs
from search.index.schema import DOCUMENTS, MENTIONS
from search.index.vocabulary import Vocabulary, WordVectors
from search.rules import Rules
from search.text.likeness import Likeness

PLACING_PASSAGES = 3  # a document is grouped by this many passages at most, so a book costs no more than an article


class Heading(NamedTuple):
    """What a list needs to know about a document."""

    id: str
    source: str
    title: str
    date: datetime.date | None
    author: str
    link: str
    collection: str


class Corpus:
    def __init__(self, collections: Sequence[Collection], state: State, rules: Rules) -> None:
        self.rules = rules
        self.collections, self.publication, self.encoder = collections, state.publication, state.encoder
        parts = [collection.directory.select(DIRECTORY_COLUMNS) for collection in collections]
        self._directory = pa.concat_tables(parts or [DOCUMENTS.empty_table()]).combine_chunks()
        self.keys, self.digests, self.added = (ints(self._directory[name]) for name in ("key", "digest", "added"))
        self.dates = self._directory["date"].to_numpy().astype("datetime64[D]")
        self.homes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])  # each document's collection
        self.passage_counts = _joined(collection.passage_counts for collection in collections)
        self.first_passages = np.cumsum(self.passage_counts) - self.passage_counts
        self.owners = np.repeat(np.arange(len(self.keys)), self.passage_counts)  # each passage's document
        self._by_key = np.argsort(self.keys)
        self._sorted_keys = self.keys[self._by_key]
        self._document_edges = np.cumsum([0, *map(len, parts)])
        self._passage_edges = np.cumsum([0, *(collection.state.passages for collection in collections)])

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def names(self) -> list[str]:
        return [collection.name for collection in self.collections]

    @property
    def fingerprint(self) -> str:
        return self.encoder.fingerprint if self.encoder else ""

    @cached_property
    def shelf_order(self) -> Ints:
        """Positions in the order for documents that no query ranks: the newest first, then by title."""
        keys = [("date", "descending"), ("title", "ascending"), ("digest", "ascending"), ("key", "ascending")]
        return np.asarray(pc.sort_indices(self._directory, keys), dtype=np.int64)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([collection.vocabulary for collection in self.collections], len(self))

    @cached_property
    def mentions(self) -> Mentions:
        table = pa.concat_tables([MENTIONS.empty_table(), *(collection.mentions for collection in self.collections)])
        table = table.filter(~np.isin(ints(table["entity"]), np.array(list(self.rules.entities), np.int64)))
        return Mentions(table, self.locate(ints(table["key"])))

    @cached_property
    def word_vectors(self) -> WordVectors:
        """Of a corpus that is not empty."""
        return WordVectors(pa.concat_tables(collection.words for collection in self.collections), self.vocabulary)

    def locate(self, keys: Sequence[int] | Ints) -> Ints:
        """Each key's position, or -1 for a document that is gone or out of the asker's sight."""
        at = find(self._sorted_keys, np.asarray(keys, dtype=np.int64))
        return np.where(at >= 0, self._by_key[at], -1) if len(self) else at

    def present(self, hits: Sequence[Hit]) -> list[Hit]:
        return [hit for hit, at in zip(hits, self.locate([hit.key for hit in hits]), strict=True) if at >= 0]

    def headings(self, keys: Sequence[int]) -> dict[int, Heading]:
        positions = self._found(keys)
        rows = (
            self._directory.select(["key", "id", "source", "title", "date", "author", "link"])
            .take(positions)
            .to_pydict()
        )
        names = self.names
        homes = [names[home] for home in self.homes[positions].tolist()]
        return dict(zip(rows.pop("key"), map(Heading, *rows.values(), homes), strict=True))

    def documents(self, keys: Sequence[int]) -> dict[int, Document]:
        found: dict[int, Document] = {}
        for collection, local, _ in self._split(np.unique(self._found(keys)), self._document_edges):
            found |= collection.documents(local)
        return found

    def likenesses(self, positions: Ints) -> list[Likeness]:
        return list(map(Likeness, *self._directory.select(["marks", "sketch"]).take(positions).to_pydict().values()))

    def placing(self, hits: Sequence[Hit]) -> tuple[Ints, Ints]:
        """The passages that stand for present hits (the matching or else the opening ones), and whose each is."""
        positions = self.locate([hit.key for hit in hits])
        if not any(hit.passages for hit in hits):
            counts = np.minimum(self.passage_counts[positions], PLACING_PASSAGES)
            return runs(self.first_passages[positions], counts), np.repeat(np.arange(len(hits)), counts)
        owners = np.repeat(np.arange(len(hits)), [len(hit.passages) or 1 for hit in hits])
        ordinals = np.array([ordinal for hit in hits for ordinal in hit.passages or (0,)])
        last = self.passage_counts[positions[owners]] - 1  # an edit may have shortened the document
        return self.first_passages[positions[owners]] + np.minimum(ordinals, last), owners

    def passages(self, numbers: Ints, columns: Sequence[str] = PASSAGE_COLUMNS) -> Passages:
        """At least one passage, in the order asked for."""
        parts = list(self._split(numbers, self._passage_edges))
        table = pa.concat_tables(collection.passages(local, columns) for collection, local, _ in parts)
        return Passages(table if len(parts) == 1 else table.take(np.argsort(_joined(at for _, _, at in parts))))

    def matching(self, query: FullTextQuery, limit: int | None, allowed: Mask | None = None) -> Ints:
        """Passage numbers, up to `limit` from each collection. `allowed` masks document positions."""
        return _joined(each.matching(query, limit, mask) + edge for each, mask, edge in self._masks(allowed))

    def nearest(self, vector: Vectors, limit: int, allowed: Mask | None = None) -> Ints:
        return _joined(each.nearest(vector, limit, mask) + edge for each, mask, edge in self._masks(allowed))

    def of(self, names: Container[str]) -> Mask:
        """The documents of the named collections."""
        return np.array([name in names for name in self.names], dtype=bool)[self.homes]

    def mask(self, positions: Ints) -> Mask:
        mask = np.zeros(len(self), dtype=bool)
        mask[positions[positions >= 0]] = True
        return mask

    def _found(self, keys: Sequence[int]) -> Ints:
        positions = self.locate(keys)
        return positions[positions >= 0]

    def _split(self, numbers: Ints, edges: Ints) -> Iterator[tuple[Collection, Ints, Ints]]:
        for collection, low, high in zip(self.collections, edges, edges[1:], strict=False):
            if len(at := np.flatnonzero((numbers >= low) & (numbers < high))):
                yield collection, numbers[at] - low, at

    def _masks(self, allowed: Mask | None) -> Iterator[tuple[Collection, Mask | None, int]]:
        for collection, low, high in zip(self.collections, self._passage_edges, self._passage_edges[1:], strict=False):
            mask = None if allowed is None else allowed[self.owners[low:high]]
            if mask is None or mask.any():
                yield collection, mask, int(low)


def _joined(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, dtype=np.int64), *parts])
