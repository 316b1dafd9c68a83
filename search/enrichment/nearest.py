"""The words of the asker's collections whose vectors lie nearest a query's."""

from collections.abc import Iterator, Sequence

import numpy as np

from search.encoders.model import Model, Vectors
from search.index.corpus import Corpus
from search.queries import Query, Variant

LIGHTEST, HEAVIEST = 0.5, 0.7  # the weights of a word that is barely near enough, and of one as good as a synonym
MOST_NEAREST = 8
NEAR = 0.6  # below this closeness, most words are mere kin: golf for tennis


def nearest_words(query: Query, vector: Vectors, model: Model, corpus: Corpus) -> Iterator[Variant]:
    if model.understands(query.text):
        known = corpus.word_vectors
        yield from closest(query, known.spellings, model.closeness(known.vectors @ vector), NEAR)


def closest(query: Query, spellings: Sequence[str], scores: Vectors, floor: float) -> Iterator[Variant]:
    near = sorted((-scores[at], spellings[at]) for at in np.flatnonzero(scores >= floor).tolist())
    for distance, word in near[: MOST_NEAREST + len(query.terms)]:  # the query's own words come first, and are dropped
        yield Variant(word, "embedding", query.terms, round(min(LIGHTEST - float(distance) - floor, HEAVIEST), 2))
