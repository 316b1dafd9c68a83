"""The documents of one result as arrays: what grouping, labels and summaries all start from."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from search.documents import Hit, Quote
from search.encoders.model import Vectors, unit
from search.index.corpus import Corpus
from search.index.rows import Ints

FEWEST_REPEATS, REPEATED_SHARE = 4, 0.03
BOILERPLATE_WORTH = 0.02  # it is used only where there is nothing else


class Profiles:
    """Row i describes hit i by the passages that place it. Nothing here reads or encodes text."""

    def __init__(self, corpus: Corpus, hits: Sequence[Hit]) -> None:
        self.corpus, self.hits = corpus, hits
        self.positions = corpus.locate([hit.key for hit in hits])
        numbers, self.owners = corpus.placing(hits)  # the row of each passage
        self.passages = corpus.passages(numbers)

    def __len__(self) -> int:
        return len(self.hits)

    @cached_property
    def vectors(self) -> Vectors:
        return pooled(self.passages.vectors, self.owners)

    @property
    def terms(self) -> Ints:
        """The term of each column."""
        return self._columns[0]

    @property
    def columns(self) -> Ints:
        """The column of each of the passages' terms."""
        return self._columns[1]

    @cached_property
    def rarity(self) -> NDArray[np.float32]:
        return self.corpus.vocabulary.rarity(self.terms)

    @cached_property
    def counts(self) -> sparse.csr_array:
        first_passages = np.searchsorted(self.owners, np.arange(len(self) + 1))
        return tally(self.columns, self.passages.terms.offsets[first_passages], len(self.terms))

    @cached_property
    def weights(self) -> sparse.csr_array:
        return tf_idf(self.counts, self.rarity)

    @cached_property
    def phrases(self) -> tuple[Ints, Ints]:
        """The distinct ids of the stored phrases, and the column of each occurrence among them."""
        return factorise(self.passages.phrases.values["id"])

    def phrase_counts(self, votes: NDArray[np.floating | np.bool_]) -> sparse.csc_array:
        """Rows by phrases: the sum of their occurrences' votes, up to 1."""
        distinct, columns = self.phrases
        edges = self.passages.phrases.offsets[np.searchsorted(self.owners, np.arange(len(self) + 1))]
        held = sparse.csr_array((votes.astype(np.float32), columns, edges), (len(self), len(distinct))).tocsc()
        held.sum_duplicates()  # by columns it is sorted already
        np.minimum(held.data, 1, out=held.data)
        return held

    @cached_property
    def fingerprints(self) -> Ints:
        """Of each stored sentence; see search.rules.fingerprint."""
        sums, firsts = np.cumsum(np.append(0, self.passages.terms.values)), self.sentence_starts
        return np.asarray(sums[firsts + self.passages.sentences.values["count"]] - sums[firsts])

    @cached_property
    def sentence_starts(self) -> Ints:
        """Where each stored sentence begins among the passages' terms."""
        sentences = self.passages.sentences
        return np.asarray(self.passages.terms.offsets[sentences.owners] + sentences.values["first"])

    @property
    def sentence_of_terms(self) -> Ints:
        """For each of the passages' terms, the last stored sentence to begin at or before it."""
        return np.cumsum(np.bincount(self.sentence_starts, minlength=len(self.columns))) - 1

    @cached_property
    def boilerplate(self) -> NDArray[np.bool_]:
        """The stored sentences that many documents repeat word for word, such as a disclaimer. Titles are spared."""
        values = self.passages.sentences.values
        repeats = np.bincount(self._wordings, values["start"] > 0)[self._wordings]
        return np.asarray((repeats >= max(FEWEST_REPEATS, REPEATED_SHARE * len(self))) & (values["count"] > 2))

    @property
    def title_repeats(self) -> NDArray[np.float32]:
        """For each stored sentence, how many documents have it as their title; at least 1."""
        sentences = self.passages.sentences
        shares = (sentences.values["start"] == 0) / np.bincount(self.owners)[self.owners[sentences.owners]]
        return np.asarray(np.maximum(np.bincount(self._wordings, shares), 1)[self._wordings], dtype=np.float32)

    def quote(self, row: int, start: int, end: int) -> Quote:
        return Quote(self.hits[row].key, int(self.corpus.digests[self.positions[row]]), int(start), int(end))

    def among(self, terms: Sequence[int]) -> NDArray[np.bool_]:
        """A mask of the columns that are one of these terms."""
        return np.isin(self.terms, np.array(terms, dtype=np.int64))

    @cached_property
    def _wordings(self) -> Ints:
        return factorise(self.fingerprints)[1]

    @cached_property
    def _columns(self) -> tuple[Ints, Ints]:
        return factorise(self.passages.terms.values)


def contrasted(profiles: Profiles, groups: Ints, contrast: float) -> NDArray[np.float32]:
    """For each group and term, its mean weight there less a share of its mean weight elsewhere; at least 0."""
    sums, sizes = (membership(groups) @ profiles.weights).toarray(), np.bincount(groups).astype(np.float32)[:, None]
    elsewhere = (sums.sum(axis=0) - sums) / np.maximum(len(groups) - sizes, 1)
    return np.asarray(np.maximum(sums / np.maximum(sizes, 1) - contrast * elsewhere, 0), dtype=np.float32)


def factorise(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order of appearance, and each value's place among them. Hashing beats np.unique's sort."""
    encoded = pa.array(np.ascontiguousarray(values)).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy().astype(np.int64)


def pooled(vectors: Vectors, owners: Ints) -> Vectors:
    """The mean direction of each owner's vectors."""
    return unit(membership(owners) @ vectors)


def membership(labels: Ints, groups: int | None = None) -> sparse.csr_array:
    """A row for each label, with a one in the column of each item that has it."""
    shape = (groups or int(labels.max()) + 1, len(labels))
    return sparse.csr_array((np.ones(len(labels), dtype=np.float32), (labels, np.arange(len(labels)))), shape=shape)


def tally(columns: Ints, row_edges: Ints, width: int) -> sparse.csr_array:
    ones = np.ones(len(columns), dtype=np.float32)
    counts = sparse.csr_array((ones, columns, row_edges), shape=(len(row_edges) - 1, width), copy=True)
    counts.sum_duplicates()
    return counts


def tf_idf(counts: sparse.csr_array, rarity: NDArray[np.floating]) -> sparse.csr_array:
    """Unit rows, with logarithmic term frequency."""
    data = (1 + np.log(counts.data)) * rarity[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    data /= np.sqrt(np.bincount(rows, data**2) + 1e-12)[rows]
    return sparse.csr_array((data.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape)
