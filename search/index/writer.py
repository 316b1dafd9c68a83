"""Change one collection's tables out of readers' sight, then publish them together."""

import datetime
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lancedb.index import FTS, IvfSq
from lancedb.table import Table

from kg.graph import Graph
from search.documents import Document
from search.encoders.model import Encoder, EncoderId
from search.index import collection as reading
from search.index.catalog import Catalog, CollectionState, among, scan
from search.index.rows import DOCUMENT_COLUMNS, document_row, documents_of, mention_rows, passage_rows, vector_column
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
from search.index.vocabulary import Tally, Vocabulary
from search.passages import analyse
from search.text.words import words

KEYS_AT_ONCE = 5_000  # in one filter or one batch of stored documents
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


class CollectionWriter:
    """The caller holds the index's write lock. Whatever an earlier writer left unpublished is discarded."""

    def __init__(self, catalog: Catalog, name: str, graph: Graph | None) -> None:
        self._catalog, self._name, self._graph = catalog, name, graph
        self._state = catalog.state()
        self._published = self._state.collections.get(name)
        self._prefix = self._published.prefix if self._published else f"c{uuid.uuid4().hex[:12]}"
        self._encoder = self._state.encoder
        self._embedder: Encoder | None = None
        self._tables: dict[TableName, Table] = {}
        self._tally = Tally()
        self._changed = False
        self.roots = set(self._published.roots if self._published else ())
        self._drop_unpublished_tables()
        if self._published:
            for table_name, version in self._published.versions.items():
                table = self._tables[table_name] = catalog.database.open_table(f"{self._prefix}_{table_name}")
                if table.version != version:
                    table.restore(version)

    def stored(self) -> pa.Table:
        """Enough of each document to tell whether a source still matches it."""
        columns = ["key", "source", "id", "digest", "revision"]
        return scan(self._tables["documents"], columns) if self._tables else DOCUMENTS.empty_table().select(columns)

    def add(self, documents: Mapping[int, Document], encoder: Encoder, identity: EncoderId) -> None:
        """Store documents under keys that are not in use."""
        assert self._encoder in (None, identity), "a vector column never mixes encoders"
        analyses = [analyse(document, encoder.model) for document in documents.values()]
        vectors = encoder.encode_documents([passage.text for analysis in analyses for passage in analysis.passages])
        added = self._state.publication + 1
        rows = [
            document_row(*item, analysis, added) for item, analysis in zip(documents.items(), analyses, strict=True)
        ]
        if not self._tables:
            self._create(vectors.shape[1])
        self._tables["documents"].add(pa.Table.from_pylist(rows, DOCUMENTS))
        self._tables["passages"].add(passage_rows(list(documents), analyses, vectors))
        if self._graph and not self._stale_links:
            self._tables["mentions"].add(mention_rows(dict(documents), self._graph))
        for analysis in analyses:
            self._tally.add(analysis.words)
        self._encoder, self._embedder, self._changed = identity, encoder, True

    def remove(self, keys: Sequence[int]) -> None:
        for start in range(0, len(keys), KEYS_AT_ONCE):
            where = among(keys[start : start + KEYS_AT_ONCE])
            for document in documents_of(scan(self._tables["documents"], DOCUMENT_COLUMNS, where)).values():
                self._tally.remove(words(document.content))
            for name in KEYED_TABLES:
                self._tables[name].delete(where)
            self._changed = True

    def publish(self) -> None:
        """Also links every document again if the graph has changed. An emptied collection ceases to exist."""
        new_roots = self._published and self.roots != set(self._published.roots)
        if not self._tables or not (self._changed or self._stale_links or new_roots):
            return
        collections = {name: state for name, state in self._state.collections.items() if name != self._name}
        if self._tables["documents"].count_rows():
            collections[self._name] = self._finish()
        encoder = self._encoder if collections else None
        self._state = replace(
            self._state, publication=self._state.publication + 1, encoder=encoder, collections=collections
        )
        self._catalog.publish(self._state)
        self._published, self._changed = collections.get(self._name), False
        if self._published is None:
            self._tables = {}
            self._drop_unpublished_tables()

    @property
    def _stale_links(self) -> bool:
        return bool(self._graph and self._published and self._published.graph != self._graph.version)

    def _create(self, dimensions: int) -> None:
        schemas = (DOCUMENTS, passage_schema(dimensions), MENTIONS, VOCABULARY, word_schema(dimensions))
        for name, schema in zip(TABLES, schemas, strict=True):
            self._tables[name] = self._catalog.database.create_table(f"{self._prefix}_{name}", schema=schema)

    def _finish(self) -> CollectionState:
        tables = self._tables
        if self._graph and self._stale_links:
            tables["mentions"].delete("true")
            for documents in self._batches():
                tables["mentions"].add(mention_rows(documents, self._graph))
        vocabulary = self._tally.applied_to(scan(tables["vocabulary"], VOCABULARY.names))
        tables["vocabulary"].add(vocabulary, mode="overwrite")
        self._tally = Tally()
        self._embed_words(Vocabulary([vocabulary], 0))
        for name, table in tables.items():
            table.optimize(cleanup_older_than=self._age_of_published(name) + GRACE)
        passages = tables["passages"]
        indexed = {column for index in passages.list_indices() for column in index.columns}
        if "stems" not in indexed:
            passages.create_index("stems", config=_FULL_TEXT)
        if "vector" not in indexed and passages.count_rows() > reading.RESIDENT_PASSAGES:
            passages.create_index("vector", config=IvfSq(distance_type="dot"))
        return CollectionState(
            self._prefix,
            {name: table.version for name, table in tables.items()},
            tables["documents"].count_rows(),
            passages.count_rows(),
            tuple(sorted(self.roots)),
            self._graph.version if self._graph else None,
        )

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

    def _batches(self) -> Iterator[dict[int, Document]]:
        query = self._tables["documents"].search().select(list(DOCUMENT_COLUMNS)).limit(None)
        return map(documents_of, query.to_batches(KEYS_AT_ONCE))

    def _age_of_published(self, name: TableName) -> datetime.timedelta:
        """Clean-up must spare the published version however old it is: readers and a restart still need it."""
        published = self._published.versions[name] if self._published else 0
        times = (each["timestamp"] for each in self._tables[name].list_versions() if each["version"] >= published)
        return max(datetime.datetime.now(datetime.UTC) - min(times).astimezone(datetime.UTC), datetime.timedelta())

    def _drop_unpublished_tables(self) -> None:
        published = {state.prefix for state in self._state.collections.values()}
        for name in self._catalog.table_names():
            prefix, _, kind = name.partition("_")
            if kind in TABLES and len(prefix) == len(self._prefix) and prefix[0] == "c" and prefix not in published:
                self._catalog.database.drop_table(name)
