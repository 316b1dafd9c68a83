"""Change one collection's tables out of readers' sight."""

import datetime
import uuid
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lancedb.index import FTS, IvfSq
from lancedb.table import Table

from kg.graph import Graph
from search.documents import Document
from search.encoders.model import Encoder, Vectors
from search.index import collection as reading
from search.index.catalog import Catalog, CollectionState, among, scan
from search.index.rows import (
    DOCUMENT_COLUMNS,
    Filed,
    Passages,
    documents_of,
    ints,
    mention_rows,
    vector_column,
)
from search.index.schema import (
    DOCUMENTS,
    KEYED_TABLES,
    MENTIONS,
    TABLES,
    VOCABULARY,
    TableName,
    passage_schema,
    word_schema,
)
from search.index.stages import Rows
from search.index.vocabulary import Tally, Vocabulary
from search.index.workshop import Workshop
from search.text.words import words

KEYS_AT_ONCE, STORED_AT_ONCE = 5_000, 500  # in one filter; and in one batch of stored documents
BATCH_CHARACTERS = 300_000  # a few seconds of encoding: the progress bar moves, and writes are not tiny
# Words get vectors, for enrichment, if this many documents hold them. That adds about a twentieth to the encoding.
FEWEST_HOLDERS, MOST_EMBEDDED = 3, 15_000
GRACE = datetime.timedelta(hours=2)  # superseded versions outlive any turn that reads them, and a change of clock

# Words arrive already split, folded and stemmed, so that LanceDB and the engine can never disagree about them.
_FULL_TEXT = FTS(
    with_position=True,
    base_tokenizer="whitespace",
    lower_case=False,
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    max_token_length=None,
)
# The partitions are placed by a sixteenth of the rows, not the default quarter, which gives k-means less to do.
_APPROXIMATE = IvfSq("dot", target_partition_size=reading.CELL_PASSAGES, sample_rate=64, max_iterations=20)


class _Pending(NamedTuple):
    """A batch in the workshop."""

    rows: Future[Rows]
    replaced: Sequence[int]


class CollectionWriter:
    """The caller holds the index's write lock. Whatever an earlier writer left unpublished is discarded."""

    def __init__(
        self, catalog: Catalog, published: CollectionState | None, graph: Graph | None, workshop: Workshop
    ) -> None:
        self._catalog, self._published, self._graph = catalog, published, graph
        self._prefix = published.prefix if published else _new_prefix()
        self._has_remnants = bool(published and published.has_remnants)
        self._embedder: Encoder | None = None
        self._tables: dict[TableName, Table] = {}
        self._tally, self._changed = Tally(), False
        self._workshop, self._pending = workshop, deque[_Pending]()
        for name, version in published.versions.items() if published else ():
            table = self._tables[name] = catalog.database.open_table(f"{self._prefix}_{name}")
            if table.version != version:
                table.restore(version)
                self._has_remnants = self._changed = True

    def stored(self, columns: Sequence[str]) -> pa.Table:
        self._store()
        return scan(self._tables["documents"], columns) if self._tables else DOCUMENTS.empty_table().select(columns)

    def add(self, documents: Mapping[int, Filed], encoder: Encoder, replaced: Sequence[int] = ()) -> None:
        """Keys must be new or among those replaced. Batches are stored in order, and only by this process."""
        known = self._known_vectors([each.document.digest for each in documents.values()])
        graph = None if self._stale_links else self._graph
        self._pending.append(_Pending(self._workshop.prepare(documents, encoder, graph, known), replaced))
        self._embedder, self._changed = encoder, True
        self._store(leaving=self._workshop.ahead)

    def remove(self, keys: Sequence[int]) -> None:
        for start in range(0, len(keys), KEYS_AT_ONCE):
            self._catalog.guard()
            where = among(keys[start : start + KEYS_AT_ONCE])
            for document in documents_of(scan(self._tables["documents"], DOCUMENT_COLUMNS, where)).values():
                self._tally.remove(words(document.content))
            for name in KEYED_TABLES:
                self._tables[name].delete(where)
            self._changed = self._has_remnants = True

    def move(self, catalog: Catalog | None = None) -> None:
        """Carry on in new tables that hold only the live rows, here or in another index."""
        self._prefix, self._catalog = _new_prefix(), catalog or self._catalog
        for name, old in self._tables.items():
            self._tables[name] = self._catalog.database.create_table(f"{self._prefix}_{name}", schema=old.schema)
            if old.count_rows():
                self._tables[name].add(old.search().limit(None).to_batches(STORED_AT_ONCE))
        self._changed, self._has_remnants = True, False

    def finish(self, final: bool = True) -> CollectionState | None:
        """The state to publish; None without documents. They are all linked again if the graph has changed."""
        self._store()
        tables, published = self._tables, self._published
        if not tables or not tables["documents"].count_rows():
            return None
        if published and published.settled and not self._changed and not self._stale_links:
            return published
        self._catalog.guard()
        if self._graph and self._stale_links:
            tables["mentions"].delete("true")
            for rows in stored_batches(tables["documents"]):
                tables["mentions"].add(mention_rows(documents_of(rows.select(DOCUMENT_COLUMNS)), self._graph))
        vocabulary = self._tally.applied_to(scan(tables["vocabulary"], VOCABULARY.names))
        tables["vocabulary"].add(vocabulary, mode="overwrite")
        self._embed_words(Vocabulary([vocabulary], 0))
        self._index(final)
        versions = {name: table.version for name, table in tables.items()}
        counts = (tables["documents"].count_rows(), tables["passages"].count_rows())
        graph = self._graph.version if self._graph else None
        self._published = CollectionState(self._prefix, versions, *counts, graph, final, self._has_remnants)
        self._tally, self._changed = Tally(), False
        return self._published

    @property
    def _stale_links(self) -> bool:
        return bool(self._graph and self._published and self._published.graph != self._graph.version)

    @cached_property
    def _digests(self) -> dict[int, int]:
        """The keys of the contents that were there before this writer began."""
        rows = scan(self._tables["documents"], ("digest", "key")).to_pydict() if self._published else {}
        return dict(zip(*rows.values(), strict=True))

    def _known_vectors(self, digests: Sequence[int]) -> dict[int, Vectors]:
        """A document that was moved or copied, or of which only metadata changed, is not encoded again."""
        if not (keys := [self._digests[each] for each in digests if each in self._digests]):
            return {}
        contents = scan(self._tables["documents"], ("key", "digest"), among(keys)).to_pydict().values()
        rows = scan(self._tables["passages"], ("key", "ordinal", "vector"), among(keys)).sort_by("ordinal")
        owners, vectors = ints(rows["key"]), Passages(rows).vectors
        return {content: vectors[owners == key] for key, content in zip(*contents, strict=True)}

    def _store(self, leaving: int = 0) -> None:
        while len(self._pending) > leaving:
            future, replaced = self._pending.popleft()
            rows = future.result()
            self._catalog.guard()
            self.remove(replaced)
            self._tally.merge(rows.tally)
            if not self._tables:
                width = rows.passages["vector"].type.list_size
                schemas = (DOCUMENTS, passage_schema(width), MENTIONS, VOCABULARY, word_schema(width))
                for name, schema in zip(TABLES, schemas, strict=True):
                    self._tables[name] = self._catalog.database.create_table(f"{self._prefix}_{name}", schema=schema)
            self._tables["documents"].add(rows.documents)
            self._tables["passages"].add(rows.passages)
            if rows.mentions:
                self._tables["mentions"].add(rows.mentions)

    def _index(self, final: bool) -> None:
        """A checkpoint leaves its rows as they are: compacting at each would rewrite the collection over and over."""
        for name, table in self._tables.items() if final else ():
            table.optimize(cleanup_older_than=self._age_of_published(name) + GRACE)
        passages = self._tables["passages"]
        indexed = {column for index in passages.list_indices() for column in index.columns}
        if "stems" not in indexed:
            passages.create_index("stems", config=_FULL_TEXT)
        if final and "vector" not in indexed and passages.count_rows() > reading.RESIDENT_PASSAGES:
            passages.create_index("vector", config=_APPROXIMATE)

    def _embed_words(self, vocabulary: Vocabulary) -> None:
        """Words that have left the collection lose their vectors, and new ones gain them if an encoder is at hand."""
        wanted = vocabulary.commonest(FEWEST_HOLDERS, MOST_EMBEDDED)
        stored = scan(self._tables["words"], ("word", "vector"))
        parts = [stored.filter(pc.is_in(stored["word"], pa.array(wanted, pa.string())))]
        if encoder := self._embedder:
            new = [word for word in set(wanted) - set(stored["word"].to_pylist()) if encoder.model.understands(word)]
            parts.append(
                pa.table([new, vector_column(encoder.encode_queries(new).astype(np.float16))], schema=stored.schema)
            )
        self._tables["words"].add(pa.concat_tables(parts), mode="overwrite")

    def _age_of_published(self, name: TableName) -> datetime.timedelta:
        """Clean-up must spare the published version however old it is: readers and a restart still need it."""
        published = self._published.versions[name] if self._published and self._published.prefix == self._prefix else 0
        times = (each["timestamp"] for each in self._tables[name].list_versions() if each["version"] >= published)
        return max(datetime.datetime.now(datetime.UTC) - min(times).astimezone(datetime.UTC), datetime.timedelta())


def weight(document: Document) -> int:
    return len(document.content) + 100  # even the shortest text costs an encoder call


def stored_batches(documents: Table) -> Iterator[pa.RecordBatch]:
    yield from (documents.search().limit(None).to_batches(STORED_AT_ONCE))


def _new_prefix() -> str:
    return f"c{uuid.uuid4().hex[:12]}"
