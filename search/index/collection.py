"""Read one published version of one collection.

Here a document is known by its position in key order, and a passage by its number in key and ordinal order.
"""

from collections.abc import Sequence
from functools import cached_property
from math import ceil

import numpy as np
import pyarrow as pa
from lancedb.query import FullTextQuery
from numpy.typing import NDArray

from search.documents import Document
from search.encoders.model import Vectors
from search.index.catalog import Catalog, CollectionState, scan
from search.index.mapped import MappedPassages
from search.index.rows import DOCUMENT_COLUMNS, Ints, Passages, documents_of, ints, vector_column
from search.index.schema import MENTIONS, VOCABULARY

Mask = NDArray[np.bool_]

# Up to this many passages (about 450 MB) stay in memory and are searched exactly: an approximate index makes the hits
# depend on the order of indexing.
RESIDENT_PASSAGES = 100_000
EXACT_PASSAGES = 20_000  # of a larger collection, this few are still compared one by one
CELL_PASSAGES = 1_024  # in a partition of the approximate index
PROBES = 4  # times the square root of the number of partitions are searched
TAKEN_SHARE = 0.02  # of the rows may be new before scanning them all is quicker than picking those out
OVERFETCH = 10  # how many more neighbours to ask an approximate index for, when a filter will discard some

PASSAGE_COLUMNS = ("start", "end", "vector", "terms", "sentences", "phrases")
DIRECTORY_COLUMNS = ("key", "source", "id", "title", "date", "author", "link", "digest", "added", "marks", "sketch")


class Collection:
    def __init__(self, catalog: Catalog, name: str, state: CollectionState, earlier: "Collection | None") -> None:
        self.name, self.state = name, state
        self._catalog = catalog
        self._documents = catalog.open(state, "documents")
        self._passages = catalog.open(state, "passages")
        self._resident = state.passages <= RESIDENT_PASSAGES
        columns = dict.fromkeys([*DIRECTORY_COLUMNS, *(DOCUMENT_COLUMNS if self._resident else ())])
        self.directory = scan(self._documents, list(columns), row_ids=True).sort_by("key")
        rows = scan(self._passages, ("key", "ordinal", *(PASSAGE_COLUMNS if self._resident else ())), row_ids=True)
        rows = rows.sort_by([("key", "ascending"), ("ordinal", "ascending")])
        self.passage_counts: Ints = np.unique(ints(rows["key"]), return_counts=True)[1]
        self._row_ids = ints(rows["_rowid"])
        self._by_row_id = np.argsort(self._row_ids)
        self._copy: MappedPassages | None = earlier._copy if earlier and earlier.state.prefix == state.prefix else None
        self._rows, self._places = (_widened(rows), np.arange(len(rows))) if self._resident else self._mapped(rows)

    @cached_property
    def vocabulary(self) -> pa.Table:
        return scan(self._catalog.open(self.state, "vocabulary"), VOCABULARY.names)

    @cached_property
    def mentions(self) -> pa.Table:
        return scan(self._catalog.open(self.state, "mentions"), MENTIONS.names)

    @cached_property
    def words(self) -> pa.Table:
        return _widened(scan(self._catalog.open(self.state, "words"), ("word", "vector")))

    def documents(self, positions: Ints) -> dict[int, Document]:
        if self._resident:
            return documents_of(self.directory.select(DOCUMENT_COLUMNS).take(positions))
        row_ids = self.directory["_rowid"].take(positions).to_pylist()
        return documents_of(self._documents.take_row_ids(row_ids).select(list(DOCUMENT_COLUMNS)).to_arrow())

    def passages(self, numbers: Ints, columns: Sequence[str]) -> pa.Table:
        return self._rows.select(columns).take(self._places[numbers])

    def matching(self, query: FullTextQuery, limit: int | None, allowed: Mask | None) -> Ints:
        """The best passages by the full-text index, best first. A filter applies before the limit."""
        fetched = limit if limit and allowed is None else len(self._row_ids)
        found = self._passages.search(query, query_type="fts").select(["_score"]).with_row_id(True).limit(fetched)
        return self._numbers(found.to_arrow(), allowed)[:limit]

    def nearest(self, vector: Vectors, limit: int, allowed: Mask | None) -> Ints:
        numbers = np.arange(len(self._row_ids)) if allowed is None else np.flatnonzero(allowed)
        if len(numbers) <= limit:
            return numbers
        if self._resident:
            cosines = (Passages(self._rows).vectors @ vector)[numbers]
        elif len(numbers) <= EXACT_PASSAGES:
            cosines = Passages(self.passages(numbers, ["vector"])).vectors @ vector
        else:
            search = self._passages.search(vector).distance_type("dot")
            search = search.nprobes(ceil(PROBES * (len(self._row_ids) / CELL_PASSAGES) ** 0.5))
            found = search.select(["_distance"]).with_row_id(True).limit(limit * (1 if allowed is None else OVERFETCH))
            return self._numbers(found.to_arrow(), allowed)[:limit]
        return numbers[np.argpartition(-cosines, limit)[:limit]]

    def _mapped(self, rows: pa.Table) -> tuple[pa.Table, Ints]:
        """The local copy, brought up to date, and each passage's place in it."""
        versions = np.bitwise_xor.reduce([ints(self.directory[name]) for name in ("key", "digest", "added")])
        ids = np.repeat(versions, self.passage_counts) + ints(rows["ordinal"])
        copy = self._copy
        new = self._row_ids[copy.places(ids) < 0] if copy else self._row_ids
        if copy and copy.intact and len(new) <= TAKEN_SHARE * len(ids) and len(copy) < 2 * len(ids):
            queries = [self._passages.take_row_ids(np.sort(new).tolist()).with_row_id()] if len(new) else []
        else:
            copy, queries = (
                MappedPassages(self._catalog.scratch),
                [self._passages.search().with_row_id(True).limit(None)],
            )
        for query in queries:
            batches = query.select(list(PASSAGE_COLUMNS)).to_batches()
            copy.extend((ids[self._numbers(each, None)], pa.table(each)) for each in batches)
        self._copy = copy
        for index in self._passages.list_indices():  # or the first hundred searches would each load a part
            self._passages.prewarm_index(index.name)
        return copy.table(self._passages.schema), copy.places(ids)

    def _numbers(self, found: pa.Table, allowed: Mask | None) -> Ints:
        if not len(found):
            return np.empty(0, dtype=np.int64)
        numbers = self._by_row_id[np.searchsorted(self._row_ids, ints(found["_rowid"]), sorter=self._by_row_id)]
        return numbers if allowed is None else numbers[allowed[numbers]]


def _widened(rows: pa.Table) -> pa.Table:
    """Vectors are stored in half precision, in which processors do not compute."""
    if "vector" not in rows.column_names:
        return rows
    return rows.set_column(rows.column_names.index("vector"), "vector", vector_column(Passages(rows).vectors))
