"""Rank documents by BM25 and by vector, fuse the two, and cut off what is not about the query."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from search.documents import Hit
from search.encoders.model import Model, Vectors
from search.enrichment import VAGUE_TERMS
from search.enrichment.evidence import Evidence
from search.index.collection import Mask
from search.index.corpus import PLACING_PASSAGES, Corpus
from search.index.rows import Ints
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
FED_BACK = 5  # passages
# Of a capped vague search, this share of the places go by score. For the rest, it weighs this much against novelty.
SURE_SHARE, SCORE_WORTH = 0.5, 0.5

_BESIDE = ThreadPoolExecutor(thread_name_prefix="nearest")  # both searches run outside the interpreter's lock


@dataclass(frozen=True)
class Retrieved:
    query: Query  # with only the variants that found something
    hits: list[Hit]
    matches: int  # more than the hits when they are capped, and then an estimate


class Retriever(Protocol):
    def __call__(
        self, corpus: Corpus, query: Query, vector: Vectors, model: Model, limit: int, allowed: Mask | None
    ) -> Retrieved:
        """The best `limit` of the allowed documents that are about the query."""


def retrieve(
    corpus: Corpus, query: Query, vector: Vectors, model: Model, limit: int, allowed: Mask | None
) -> Retrieved:
    numbers, saturated = _candidates(corpus, query, vector, limit, allowed)
    if not len(numbers):
        return Retrieved(replace(query, variants=()), [], 0)
    passages = corpus.passages(numbers, ["terms", "vector", "sentences"])
    documents, owners = np.unique(corpus.owners[numbers], return_inverse=True)
    closeness = model.closeness(np.einsum("ij,j->i", passages.vectors, vector))
    evidence = Evidence(corpus, query, passages.terms, corpus.owners[numbers], closeness)
    rarity = corpus.vocabulary.rarity(np.array(query.terms, dtype=np.int64))
    scores = _standard(_bm25(evidence.frequency, passages.terms.lengths, rarity)) + _standard(closeness)
    if len(query.terms) > VAGUE_TERMS:  # feedback would pull a vaguer query towards just one of its subjects
        scores += _standard(_like_the_best(passages.vectors, scores, corpus.digests[corpus.owners[numbers]]))

    coverage = evidence.held @ rarity / max(rarity.sum(), 1e-9)
    trusted = (coverage > 0) | ((passages.sentences.lengths > 0) & model.understands(query.text))
    relevant = trusted & (closeness + WORDS_WORTH * coverage >= RELEVANT)
    if query.phrases:
        relevant = np.ones_like(relevant) if set(query.terms) <= set(terms(" ".join(query.phrases))) else relevant
    relevant |= _holds_every_word(evidence.said, owners) | evidence.paraphrasing

    hits = best_hits(corpus, numbers[relevant], scores[relevant])
    matches = len(hits)
    if matches > limit and query.vague:
        leading = [hit.passages[0] for hit in hits]
        best = np.searchsorted(numbers, corpus.first_passages[corpus.locate([hit.key for hit in hits])] + leading)
        hits = _spread(hits, passages.vectors[best], scores[best], evidence.varied()[best], limit)
    if saturated and matches >= limit:
        matches = max(matches, _count_matches(corpus, query, allowed))
    shown = np.isin(corpus.keys[documents], [hit.key for hit in hits[:limit]])[owners] & relevant
    return Retrieved(replace(query, variants=evidence.useful(shown)), hits[:limit], matches)


def similar(corpus: Corpus, vectors: Vectors, model: Model, limit: int, allowed: Mask, floor: float) -> list[Hit]:
    """Documents with a passage at least `floor` close to one of the vectors, the closest first."""
    numbers = np.unique(np.concatenate([corpus.nearest(vector, 2 * limit, allowed) for vector in vectors]))
    if not len(numbers):
        return []
    closeness = model.closeness((corpus.passages(numbers, ["vector"]).vectors @ vectors.T).max(axis=1))
    return best_hits(corpus, numbers[closeness >= floor], closeness[closeness >= floor])[:limit]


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
    by_meaning = _BESIDE.submit(corpus.nearest, vector, VECTOR_DEPTH * max(limit, 100), allowed)
    by_words = corpus.matching(any_of(query), depth, allowed)
    saturated = len(by_words) >= depth
    if saturated and len(np.unique(corpus.owners[by_words])) <= limit:  # a few long documents took every place
        everything = corpus.matching(any_of(query), None, allowed)
        firsts = np.sort(np.unique(corpus.owners[everything], return_index=True)[1])
        by_words = np.concatenate([by_words, everything[firsts[:depth]]])
    return np.union1d(by_words, by_meaning.result()), saturated


def _bm25(frequency: Scores, lengths: Ints, rarity: Scores) -> Scores:
    damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1))
    return np.asarray((frequency * (K1 + 1) / (frequency + damping[:, None])) @ rarity)


def _like_the_best(vectors: Vectors, scores: Scores, digests: Ints) -> Scores:
    """Pseudo-relevance feedback (Rocchio 1971), in which a passage that stands far ahead has the most say."""
    best = np.lexsort((digests, -scores.round(5)))[:FED_BACK]
    return np.asarray(vectors @ (softmax(scores[best]).astype(np.float32) @ vectors[best]))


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


def best_hits(corpus: Corpus, numbers: Ints, scores: Scores) -> list[Hit]:
    """Each document once, at its best passage. Content breaks ties, so the order of indexing never shows."""
    positions = corpus.owners[numbers]
    order = np.lexsort((numbers, corpus.digests[positions], -scores.round(5)))
    ordinals = numbers - corpus.first_passages[positions]
    matched: dict[int, list[int]] = {}
    for key, ordinal in zip(corpus.keys[positions[order]].tolist(), ordinals[order].tolist(), strict=True):
        matched.setdefault(key, []).append(ordinal)
    return [Hit(key, rank, tuple(own[:PLACING_PASSAGES])) for rank, (key, own) in enumerate(matched.items(), start=1)]


def _spread(hits: list[Hit], vectors: Vectors, scores: Scores, varied: Mask, limit: int) -> list[Hit]:
    """Fill the cap with the best hits, and then with those that use the query's variants and are least like them.

    Scores alone would fill it with the query's commonest subject, and cut off the others that enrichment found.
    """
    sure = int(limit * SURE_SHARE)
    unlike = -(vectors[sure:] @ vectors[:sure].T).max(axis=1)
    merit = _standard(unlike) + SCORE_WORTH * _standard(scores[sure:]) + varied[sure:]
    kept = [*range(sure), *np.sort(sure + np.argsort(-merit, kind="stable")[: limit - sure]).tolist()]
    return [Hit(hits[at].key, rank, hits[at].passages) for rank, at in enumerate(kept, start=1)]


def _count_matches(corpus: Corpus, query: Query, allowed: Mask | None) -> int:
    if allowed is None and len(query.terms) == 1:
        return int(corpus.vocabulary.frequency(np.array(query.terms))[0])
    matching = containing(corpus, query.text)
    return int((matching if allowed is None else matching & allowed).sum())
