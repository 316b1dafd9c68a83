"""The tables that each collection has."""

from typing import Literal

import pyarrow as pa

TableName = Literal["documents", "passages", "mentions", "vocabulary", "words"]
KEYED_TABLES: tuple[TableName, ...] = ("documents", "passages", "mentions")
TABLES: tuple[TableName, ...] = (*KEYED_TABLES, "vocabulary", "words")

DOCUMENTS = pa.schema(
    {
        "key": pa.int64(),
        "origin": pa.string(),  # the file or site that it was read from, which `source` may be a part of
        "name": pa.int64(),  # see search.index.keys
        "source": pa.string(),
        "id": pa.string(),
        "title": pa.large_string(),
        "text": pa.large_string(),
        "date": pa.date32(),
        "author": pa.string(),
        "link": pa.string(),
        "metadata": pa.large_string(),  # JSON
        "digest": pa.int64(),
        "revision": pa.int64(),
        "added": pa.int64(),  # the number of the publication that brought this content
        "marks": pa.int64(),
        "sketch": pa.int64(),
    }
)

# `documents` counts each document once for a term, under the first word that spells it there.
VOCABULARY = pa.schema({"term": pa.int64(), "word": pa.string(), "documents": pa.int64()})

# One row for each entity of each document, with the words of its first mention.
MENTIONS = pa.schema({"key": pa.int64(), "entity": pa.int64(), "name": pa.string()})


def word_schema(dimensions: int) -> pa.Schema:
    """The encoder's vectors for the collection's commoner words."""
    return pa.schema({"word": pa.string(), "vector": pa.list_(pa.float16(), dimensions)})


def passage_schema(dimensions: int) -> pa.Schema:
    """The binary columns hold the arrays of `search.passages`, which a turn reads without decoding."""
    return pa.schema(
        {
            "key": pa.int64(),
            "ordinal": pa.int32(),
            "start": pa.int32(),
            "end": pa.int32(),
            "stems": pa.large_string(),
            "vector": pa.list_(pa.float16(), dimensions),
            "terms": pa.large_binary(),
            "sentences": pa.large_binary(),
            "phrases": pa.large_binary(),
        }
    )
