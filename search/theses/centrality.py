"""Summaries of the most central sentences (Borse 2017, algorithm 3), and LexRank, their baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from search.documents import Quote
from search.grouping.representation import Representation
from search.index.rows import Ints
from search.profiles import Profiles
from search.summaries import Sentences, central
from search.theses.lsa import tf_idf
from search.theses.representations import Embedder

Reals = NDArray[np.floating]
Likeness = Callable[[Sequence[str]], Reals]  # the cosine of each pair of sentences

JUMP = 0.15  # equation 5.1's d, at PageRank's usual value
DUPLICATE = 0.98  # section 5.4
TOLERANCE = 1e-8


def by_words(texts: Sequence[str]) -> Reals:
    weights = tf_idf(texts)
    return np.asarray((weights @ weights.T).toarray())


def by_vectors(embed: Embedder) -> Likeness:
    return lambda texts: (vectors := embed(texts)) @ vectors.T


def centrality(cosines: Reals) -> Reals:
    """Equation 5.1 by power iteration, with the cosines as the edges' weights. A sentence like no other jumps."""
    edges = np.maximum(cosines, 0, dtype=np.float64)
    np.fill_diagonal(edges, 0)
    edges[edges.sum(axis=1) == 0] = 1
    edges /= edges.sum(axis=1, keepdims=True)
    scores = np.full(len(edges), 1 / len(edges))
    while True:
        last, scores = scores, JUMP / len(edges) + (1 - JUMP) * scores @ edges
        if np.abs(scores - last).sum() < TOLERANCE:
            return np.asarray(scores)


def extract(texts: Sequence[str], likeness: Likeness, length: int) -> list[int]:
    """The positions of the most central sentences that do not duplicate each other, in their original order."""
    if not texts:
        return []
    cosines = likeness(texts)
    chosen: list[int] = []
    for at in np.argsort(-centrality(cosines), kind="stable").tolist():
        if len(chosen) < length and (cosines[at, chosen] < DUPLICATE).all():
            chosen.append(at)
    return sorted(chosen)


@dataclass(frozen=True)
class Central:
    """Extracts from the 25 documents nearest each centroid, in the space where they were grouped."""

    likeness: Likeness
    represent: Representation

    def __call__(self, profiles: Profiles, groups: Ints, query: Sequence[int], length: int) -> list[tuple[Quote, ...]]:
        stored = Sentences(profiles, central(self.represent(profiles), groups), query)
        documents = profiles.corpus.documents([profiles.hits[row].key for row in np.unique(stored.rows)])
        said: set[str] = set()
        summaries = []
        for group in range(groups.max() + 1):
            own = np.flatnonzero((groups[stored.rows] == group) & (stored.quality > 0))
            quotes: dict[str, Quote] = {}
            for quote in sorted(map(stored.quote, own.tolist()), key=lambda each: (each.digest, each.start)):
                if (text := documents[quote.key].content[quote.start : quote.end]) not in said:
                    quotes.setdefault(text, quote)
            texts = list(quotes)
            chosen = [texts[at] for at in extract(texts, self.likeness, length)]
            said.update(chosen)
            summaries.append(tuple(quotes[text] for text in chosen))
        return summaries
