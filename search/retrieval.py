"""Rank documents by BM25 and by vector, fuse the two, and cut off what is not about the query."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from search.documents import Hit
from search.encoders.model import Model, Vectors
from search.index.collection import Mask
from search.index.corpus import PLACING_PASSAGES, Corpus
from search.index.rows import Ints, Ragged
from search.matching import any_of, containing, exactly
from search.queries import Query
from search.text.words import terms

Scores = NDArray[np.floating]

K1, B = 1.2, 0.75  # BM25's usual constants
WORD_DEPTH, VECTOR_DEPTH = 3, 1  # candidate passages for each hit wanted

# A passage is about a query if its closeness, plus this much for holding all the query's words, reaches RELEVANT.
# Nonsense comes to about 0.3 by closeness alone, and so may a text that holds a rare word in passing.
WORDS_WORTH = 0.3
RELEVANT = 0.45
# A variant fits a query if the passages that it adds are this close on average, less WEIGHT_WORTH times its weight.
FITTING, WEIGHT_WORTH = 0.3, 0.2


@dataclass(frozen=True)
class Retrieved:
    query: Query  # with only the variants that found something
    hits: list[Hit]
    matches: int  # more than the hits when they are capped, and then an estimate


def retrieve(
    corpus: Corpus, query: Query, vector: Vectors, model: Model, limit: int, allowed: Mask | None
) -> Retrieved:
    numbers, saturated = _candidates(corpus, query, vector, limit, allowed)
    if not len(numbers):
        return Retrieved(replace(query, variants=()), [], 0)
    passages = corpus.passages(numbers, ["terms", "vector", "sentences"])
    documents, owners = np.unique(corpus.owners[numbers], return_inverse=True)
    closeness = model.closeness(np.einsum("ij,j->i", passages.vectors, vector))
    counts = _counts(passages.terms, query)
    sure = _sure(corpus, query, counts, corpus.owners[numbers])
    counts *= sure | _fitting(query, counts, sure, closeness)
    rarity = corpus.vocabulary.rarity(np.array(query.terms, dtype=np.int64))
    meanings = _meanings(query)
    scores = _standard(_bm25(counts, passages.terms.lengths, rarity, meanings)) + _standard(closeness)

    held = np.minimum((counts > 0) @ meanings, 1)
    coverage = held @ rarity / max(rarity.sum(), 1e-9)
    trusted = (coverage > 0) | ((passages.sentences.lengths > 0) & model.understands(query.text))
    relevant = trusted & (closeness + WORDS_WORTH * coverage >= RELEVANT)
    if query.phrases:
        relevant = np.ones_like(relevant) if set(query.terms) <= set(terms(" ".join(query.phrases))) else relevant
    relevant |= _holds_every_word(sure @ meanings > 0, owners)

    hits = _hits(corpus, numbers[relevant], scores[relevant])
    matches = len(hits)
    if saturated and matches >= limit:
        matches = max(matches, _count_matches(corpus, query, allowed))
    shown = np.isin(corpus.keys[documents], [hit.key for hit in hits[:limit]])[owners] & relevant
    useful = _adding(counts, counts[:, : len(rarity)] > 0, meanings)[shown, len(rarity) :].any(axis=0)
    variants = tuple(variant for variant, used in zip(query.variants, np.atleast_1d(useful), strict=True) if used)
    return Retrieved(replace(query, variants=variants), hits[:limit], matches)


def similar(corpus: Corpus, vectors: Vectors, model: Model, limit: int, allowed: Mask, floor: float) -> list[Hit]:
    """Documents with a passage at least `floor` close to one of the vectors, the closest first."""
    numbers = np.unique(np.concatenate([corpus.nearest(vector, 2 * limit, allowed) for vector in vectors]))
    if not len(numbers):
        return []
    closeness = model.closeness((corpus.passages(numbers, ["vector"]).vectors @ vectors.T).max(axis=1))
    return _hits(corpus, numbers[closeness >= floor], closeness[closeness >= floor])[:limit]


def _candidates(corpus: Corpus, query: Query, vector: Vectors, limit: int, allowed: Mask | None) -> tuple[Ints, bool]:
    """Passages worth scoring, and whether the words matched more than that."""
    depth = WORD_DEPTH * max(limit, 100)
    if query.phrases:
        found = [exactly(corpus, phrase, allowed) for phrase in query.phrases]
        in_all = reduce(np.logical_and, (corpus.mask(corpus.owners[numbers]) for numbers in found))
        numbers = np.unique(np.concatenate(found))
        return numbers[in_all[corpus.owners[numbers]]], False
    if not query.terms:
        return np.empty(0, dtype=np.int64), False
    by_words = corpus.matching(any_of(query), depth, allowed)
    saturated = len(by_words) >= depth
    if saturated and len(np.unique(corpus.owners[by_words])) <= limit:  # a few long documents took every place
        everything = corpus.matching(any_of(query), None, allowed)
        firsts = np.sort(np.unique(corpus.owners[everything], return_index=True)[1])
        by_words = np.concatenate([by_words, everything[firsts[:depth]]])
    return np.union1d(by_words, corpus.nearest(vector, VECTOR_DEPTH * max(limit, 100), allowed)), saturated


def _counts(passage_terms: Ragged, query: Query) -> Ints:
    """How often each passage holds each of the query's terms, and then each of its variants."""
    sequences = [*((term,) for term in query.terms), *(terms(variant.text) for variant in query.variants)]
    values, offsets = passage_terms.values, passage_terms.offsets
    counts = np.zeros((len(offsets) - 1, len(sequences)), dtype=np.int64)
    for column, sequence in enumerate(sequences):
        at = np.flatnonzero(values[: max(0, len(values) - len(sequence) + 1)] == sequence[0])
        for step, term in enumerate(sequence[1:], start=1):
            at = at[values[at + step] == term]
        owners = np.searchsorted(offsets, at, side="right") - 1
        counts[:, column] = np.bincount(owners[at + len(sequence) <= offsets[owners + 1]], minlength=len(counts))
    return counts


def _sure(corpus: Corpus, query: Query, counts: Ints, positions: Ints) -> Mask:
    """The occurrences that surely say part of the query: its own words, and names linked to its entities."""
    sure = counts > 0
    for column, variant in enumerate(query.variants, start=len(query.terms)):
        sure[:, column] &= (
            variant.entity is not None and corpus.mask(corpus.mentions.documents(variant.entity))[positions]
        )
    return sure


def _fitting(query: Query, counts: Ints, sure: Mask, closeness: Scores) -> Mask:
    """For each column of the counts, whether its other occurrences lead to passages about the query."""
    adding = _adding(counts, sure, _meanings(query))
    floors = FITTING - WEIGHT_WORTH * _meanings(query).max(axis=1, initial=0)
    return np.asarray(closeness @ adding >= floors * adding.sum(axis=0))


def _adding(counts: Ints, said: Mask, meanings: Scores) -> Mask:
    """The occurrences that stand for a word which the `said` ones leave out."""
    stands_for = meanings > 0
    return np.asarray((counts > 0) & (~(said @ stands_for[: said.shape[1]]) @ stands_for.T))


def _meanings(query: Query) -> Scores:
    """For each column of the counts, how far one occurrence stands for each term of the query."""
    variants = [[each.weight * (term in each.stands_for) for term in query.terms] for each in query.variants]
    return np.vstack([np.eye(len(query.terms)), *variants])


def _bm25(counts: Ints, lengths: Ints, rarity: Scores, meanings: Scores) -> Scores:
    """A variant counts as a fraction of an occurrence of the words that it stands for."""
    frequency = counts @ meanings
    damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1))
    return np.asarray((frequency * (K1 + 1) / (frequency + damping[:, None])) @ rarity)


def _standard(scores: Scores) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-9), dtype=np.float64)


def _holds_every_word(held: Mask, owners: Ints) -> Mask:
    """The passages with the most of the query's words, in documents that have them all between their passages."""
    by_document = np.zeros((owners.max() + 1, held.shape[1]), dtype=bool)
    rows, columns = np.nonzero(held)
    by_document[owners[rows], columns] = True
    most = np.zeros(len(by_document), dtype=np.int64)
    np.maximum.at(most, owners, held.sum(axis=1))
    return np.asarray(np.asarray(by_document.all(axis=1))[owners] & (held.sum(axis=1) == most[owners]))


def _hits(corpus: Corpus, numbers: Ints, scores: Scores) -> list[Hit]:
    """Each document once, at its best passage. Content breaks ties, so the order of indexing never shows."""
    positions = corpus.owners[numbers]
    order = np.lexsort((numbers, corpus.digests[positions], -scores.round(5)))
    ordinals = numbers - corpus.first_passages[positions]
    matched: dict[int, list[int]] = {}
    for key, ordinal in zip(corpus.keys[positions[order]].tolist(), ordinals[order].tolist(), strict=True):
        matched.setdefault(key, []).append(ordinal)
    return [Hit(key, rank, tuple(own[:PLACING_PASSAGES])) for rank, (key, own) in enumerate(matched.items(), start=1)]


def _count_matches(corpus: Corpus, query: Query, allowed: Mask | None) -> int:
    if allowed is None and len(query.terms) == 1:
        return int(corpus.vocabulary.frequency(np.array(query.terms))[0])
    matching = containing(corpus, query.text)
    return int((matching if allowed is None else matching & allowed).sum())
