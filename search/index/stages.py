"""The work of indexing that needs no store, and so may be done anywhere: documents in, table rows out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from kg.graph import Graph
from search.encoders.model import Encoder, Model, Vectors
from search.index.rows import Filed, document_row, mention_rows, passage_rows, vector_column
from search.index.schema import DOCUMENTS, passage_schema
from search.index.vocabulary import Tally
from search.passages import analyse


@dataclass(frozen=True)
class Rows:
    """What a batch of documents adds to each table."""

    documents: pa.Table
    passages: pa.Table
    tally: Tally
    texts: dict[int, list[str]]  # by digest of content, what the encoder has yet to read
    mentions: pa.Table | None = None


def analysed(documents: Mapping[int, Filed], model: Model) -> Rows:
    """The passages have no vectors yet."""
    analyses, tally = [analyse(each.document, model) for each in documents.values()], Tally()
    for analysis in analyses:
        tally.add(analysis.words)
    pairs = list(zip(documents.items(), analyses, strict=True))
    return Rows(
        pa.Table.from_pylist([document_row(*item, analysis) for item, analysis in pairs], DOCUMENTS),
        passage_rows(list(documents), analyses),
        tally,
        {filed.document.digest: [each.text for each in analysis.passages] for (_, filed), analysis in pairs},
    )


def linked(documents: Mapping[int, Filed], graph: Graph | None) -> pa.Table | None:
    return mention_rows({key: each.document for key, each in documents.items()}, graph) if graph else None


def encoded(rows: Rows, encoder: Encoder, known: dict[int, Vectors]) -> Rows:
    """`known` has the vectors of contents that are stored already."""
    new = {content: texts for content, texts in rows.texts.items() if len(known.get(content, ())) != len(texts)}
    vectors = encoder.encode_documents([text for texts in new.values() for text in texts])
    found = known | dict(zip(new, np.split(vectors, np.cumsum([*map(len, new.values())], dtype=int)), strict=False))
    column = np.concatenate([found[content] for content in rows.documents["digest"].to_pylist()]).astype(np.float16)
    passages = rows.passages.append_column("vector", vector_column(column))
    return replace(rows, passages=passages.select(passage_schema(column.shape[1]).names), texts={})
