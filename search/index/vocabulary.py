"""Which words a collection holds, and in how many documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from search.encoders.model import Vectors
from search.index.rows import Ints, Passages, find, ints
from search.index.schema import VOCABULARY
from search.text.words import Word


class Tally:
    """Changes to a vocabulary that are not stored yet."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, str]] = Counter()

    def add(self, words: Sequence[Word]) -> None:
        self._counts.update(_spellings(words))

    def remove(self, words: Sequence[Word]) -> None:
        self._counts.subtract(_spellings(words))

    def merge(self, other: "Tally") -> None:
        self._counts.update(other._counts)

    def applied_to(self, stored: pa.Table) -> pa.Table:
        terms, words = zip(*self._counts, strict=True) if self._counts else ((), ())
        return _summed([stored, pa.table([terms, words, list(self._counts.values())], schema=VOCABULARY)])


class Vocabulary:
    """The counts of the collections that one asker may see."""

    def __init__(self, tables: Sequence[pa.Table], documents: int) -> None:
        table = tables[0] if len(tables) == 1 else _summed([VOCABULARY.empty_table(), *tables])
        self.documents = documents
        self.terms, firsts = np.unique(ints(table["term"]), return_index=True)
        self.counts: Ints = np.add.reduceat(ints(table["documents"]), firsts)
        self._table, self._firsts = table, firsts

    @cached_property
    def words(self) -> pa.Array:
        """Each term's commonest spelling."""
        return self._table["word"].take(self._firsts).combine_chunks()

    def commonest(self, fewest_documents: int, limit: int) -> list[str]:
        order = np.argsort(-self.counts, kind="stable")[:limit]
        return list(self.words.take(order[self.counts[order] >= fewest_documents]).to_pylist())

    def spellings(self, terms: Sequence[int]) -> list[str]:
        """Of terms that occur."""
        return [self.words[at].as_py() for at in np.searchsorted(self.terms, terms).tolist()]

    def terms_of(self, spellings: pa.ChunkedArray) -> Ints:
        """Of words that occur."""
        return ints(self._table["term"].take(pc.index_in(spellings, self._table["word"]).fill_null(0)))

    def frequency(self, terms: Ints) -> Ints:
        at = find(self.terms, terms)
        return np.where(at >= 0, self.counts[at], 0) if len(self.counts) else np.zeros_like(terms)

    def rarity(self, terms: Ints) -> NDArray[np.float32]:
        """BM25's inverse document frequency."""
        counts = self.frequency(terms)
        return np.log1p((self.documents - counts + 0.5) / (counts + 0.5)).astype(np.float32)


class WordVectors:
    """The encoder's vectors for the commoner words, one for each term."""

    def __init__(self, table: pa.Table, vocabulary: Vocabulary) -> None:
        table = table.sort_by("word")
        self._terms, firsts = np.unique(vocabulary.terms_of(table["word"]), return_index=True)
        self.spellings: list[str] = table["word"].take(firsts).to_pylist()
        self._padded = np.pad(Passages(table).vectors[firsts], ((0, 1), (0, 0)))
        self.vectors: Vectors = self._padded[:-1]

    def of(self, terms: Ints) -> Vectors:
        """Zeros for a term that has none."""
        return self._padded[find(self._terms, terms)]


def _spellings(words: Sequence[Word]) -> Iterable[tuple[int, str]]:
    return {word.term: word.form[:60] for word in reversed(words) if word.term}.items()


def _summed(tables: Sequence[pa.Table]) -> pa.Table:
    """Sorted by term, and within a term commonest first."""
    sums = pa.concat_tables(tables).group_by(["term", "word"]).aggregate([("documents", "sum")])
    sums = sums.select(["term", "word", "documents_sum"]).rename_columns(VOCABULARY.names)
    order = [("term", "ascending"), ("documents", "descending"), ("word", "ascending")]
    return sums.filter(pc.field("documents") > 0).sort_by(order)
