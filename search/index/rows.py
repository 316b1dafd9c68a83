"""Between documents and table rows."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kg.graph import Graph
from search.documents import Document
from search.encoders.model import Vectors
from search.index.keys import record_of
from search.index.schema import MENTIONS, passage_schema
from search.passages import PHRASE, SENTENCE, TERM, Analysis

Ints = NDArray[np.int64]

DOCUMENT_COLUMNS = ("key", "source", "id", "title", "text", "date", "metadata", "author", "link")


class Filed(NamedTuple):
    """A document, where it was read from, and the number of the publication that brought it."""

    document: Document
    origin: str
    added: int


def document_row(key: int, filed: Filed, analysis: Analysis) -> dict[str, object]:
    document = filed.document
    own = {name: getattr(document, name) for name in DOCUMENT_COLUMNS[1:]} | {"metadata": json.dumps(document.metadata)}
    filing = {"key": key, "origin": filed.origin, "added": filed.added}
    return own | filing | record_of(document, filed.origin)._asdict() | analysis.likeness._asdict()


def filed_of(rows: pa.RecordBatch) -> dict[int, Filed]:
    documents = documents_of(rows.select(DOCUMENT_COLUMNS))
    filings = map(Filed, documents.values(), rows["origin"].to_pylist(), rows["added"].to_pylist())
    return dict(zip(documents, filings, strict=True))


def documents_of(rows: pa.Table | pa.RecordBatch) -> dict[int, Document]:
    found = ((row.pop("key"), row | {"metadata": json.loads(row["metadata"])}) for row in rows.to_pylist())
    return {key: Document(**fields) for key, fields in found}


def passage_rows(keys: Sequence[int], analyses: Sequence[Analysis]) -> pa.Table:
    """All but their vectors."""
    passages = [passage for analysis in analyses for passage in analysis.passages]
    columns: dict[str, object] = {
        "key": np.repeat(keys, [len(analysis.passages) for analysis in analyses]),
        "ordinal": [ordinal for analysis in analyses for ordinal in range(len(analysis.passages))],
    }
    for name in ("start", "end", "stems"):
        columns[name] = [getattr(passage, name) for passage in passages]
    for name in ("terms", "sentences", "phrases"):
        columns[name] = [getattr(passage, name).tobytes() for passage in passages]
    return pa.table(columns, pa.schema(field for field in passage_schema(1) if field.name in columns))


def mention_rows(documents: dict[int, Document], graph: Graph) -> pa.Table:
    rows: list[dict[str, object]] = []
    for key, document in documents.items():
        content = document.content
        names = {link.entity: " ".join(content[link.start : link.end].split()) for link in graph.link(content)[::-1]}
        if document.id.startswith(("http://", "https://")) and (itself := graph.find(document.id)):
            names[itself.id] = itself.name
        rows.extend({"key": key, "entity": entity, "name": name} for entity, name in names.items())
    return pa.Table.from_pylist(rows, MENTIONS)


def vector_column(vectors: NDArray[np.floating]) -> pa.FixedSizeListArray:
    return pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])


def ints(column: pa.ChunkedArray) -> Ints:
    return np.asarray(column.to_numpy(), dtype=np.int64)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The positions start, start + 1, ... of several runs, end to end."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths))


def find(ordered: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full_like(wanted, -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


class Ragged:
    """One array for each passage, all laid end to end."""

    def __init__(self, column: pa.ChunkedArray, dtype: np.dtype[Any]) -> None:
        array = column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)
        _, offsets, data = array.buffers()
        edges = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
        self.values: NDArray[Any] = np.frombuffer(memoryview(data or b"")[edges[0] : edges[-1]], dtype)
        self.offsets: Ints = (edges - edges[0]) // dtype.itemsize
        self.lengths: Ints = np.diff(self.offsets)

    @cached_property
    def owners(self) -> Ints:
        """The passage that each value belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)


class Passages:
    """Some passages' columns as arrays."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table

    @cached_property
    def vectors(self) -> Vectors:
        column = self.table["vector"]
        flat = (column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)).flatten().to_numpy()
        return np.asarray(flat, dtype=np.float32).reshape(-1, column.type.list_size)

    @cached_property
    def terms(self) -> Ragged:
        return Ragged(self.table["terms"], TERM)

    @cached_property
    def sentences(self) -> Ragged:
        return Ragged(self.table["sentences"], SENTENCE)

    @cached_property
    def phrases(self) -> Ragged:
        return Ragged(self.table["phrases"], PHRASE)
