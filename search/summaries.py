"""Summarise each group in sentences quoted from its documents."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from search.documents import Quote
from search.encoders.model import Vectors, unit
from search.index.rows import Ints, runs
from search.profiles import BOILERPLATE_WORTH, Profiles, contrasted, membership, tally, tf_idf

CENTRAL_DOCUMENTS = 25  # sentences come from those nearest a group's centre (Borse 2017)
QUERY_BONUS = 0.3  # for a sentence that holds all the query's words
REPEAT = 0.7  # sentences with a higher cosine say the same thing
SAME_DOCUMENT = 0.7  # a second document tells more about a group than a second sentence of the first
CONTRAST = 0.5  # of the other groups' mean is taken from a group's, so that its summary tells it from them
TYPICAL = 1.0  # the logarithm of what a sentence gains for each unit of its document's typicality
POOR = 0.3  # a sentence with less than this share of its group's best quality is worse than none
SHORT_WORDS = 14  # content words; a longer sentence must earn its length


class Summariser(Protocol):
    def __call__(self, profiles: Profiles, groups: Ints, query: Sequence[int], length: int) -> list[tuple[Quote, ...]]:
        """Up to `length` sentences for each group, none of them twice."""


def cover_centroid(profiles: Profiles, groups: Ints, query: Sequence[int], length: int) -> list[tuple[Quote, ...]]:
    """Greedily add the sentence that brings a summary closest to its group's TF-IDF centroid."""
    sentences = Sentences(profiles, central(profiles.vectors, groups), query)
    targets = unit(contrasted(profiles, groups, CONTRAST))
    merit = sentences.quality * (1 + QUERY_BONUS * sentences.relevance)
    merit *= np.minimum(1, SHORT_WORDS / sentences.lengths) ** 0.25
    merit *= np.exp(TYPICAL * typicality(profiles.vectors, groups)[sentences.rows])
    summaries = []
    for group, target in enumerate(targets):
        own = np.flatnonzero(groups[sentences.rows] == group)
        own = own[sentences.quality[own] >= POOR * sentences.quality[own].max(initial=0)]
        fits = (sentences.weights @ target)[own]
        overlaps = np.zeros(len(own))
        chosen: list[int] = []
        fit, square = 0.0, 0.0  # of the summary so far: its dot product with the target, and with itself
        while len(chosen) < length and merit[own].any():
            cosines = (fit + fits) / np.sqrt(square + 2 * overlaps + 1)
            gains = np.maximum(cosines - 0.8 * fit / np.sqrt(square or 1), 1e-6)
            best = int((gains * merit[own]).argmax())
            chosen.append(own[best])
            fit, square = fit + fits[best], square + 2 * overlaps[best] + 1
            likeness = sentences.likeness(own[best])
            overlaps += likeness[own]
            merit[likeness >= REPEAT] = 0
            merit[sentences.rows == sentences.rows[own[best]]] *= SAME_DOCUMENT
        summaries.append(tuple(map(sentences.quote, chosen)))
    return summaries


class Sentences:
    """The stored candidate sentences of some rows."""

    def __init__(self, profiles: Profiles, rows: Ints, query: Sequence[int]) -> None:
        stored = profiles.passages.sentences
        wanted = np.flatnonzero(np.isin(profiles.owners, rows)[stored.owners])
        self._profiles, self._values = profiles, stored.values[wanted]
        self.rows = profiles.owners[stored.owners[wanted]]
        self.quality = self._values["quality"].astype(np.float64)
        self.lengths = self._values["count"].astype(np.int64)
        firsts = profiles.sentence_starts[wanted]
        self.quality[profiles.boilerplate[wanted]] *= BOILERPLATE_WORTH
        self.quality[
            np.isin(profiles.fingerprints[wanted], np.array(list(profiles.corpus.rules.sentences), np.int64))
        ] = 0
        counts = tally(profiles.columns[runs(firsts, self.lengths)], np.cumsum([0, *self.lengths]), len(profiles.terms))
        self.weights = tf_idf(counts, profiles.rarity)
        asked = profiles.rarity * profiles.among(query)
        self.relevance: NDArray[np.floating] = counts.sign() @ asked / max(asked.sum(), 1e-9)  # share of the query held

    def likeness(self, sentence: int) -> NDArray[np.float32]:
        span = slice(*self.weights.indptr[sentence : sentence + 2])
        dense = np.zeros(self.weights.shape[1], dtype=np.float32)
        dense[self.weights.indices[span]] = self.weights.data[span]
        return np.asarray(self.weights @ dense)

    def quote(self, sentence: int) -> Quote:
        return self._profiles.quote(self.rows[sentence], self._values[sentence]["start"], self._values[sentence]["end"])


def typicality(points: Vectors, groups: Ints) -> Vectors:
    """Each row's cosine with its group's centre, once what the groups share is taken out."""
    centred = unit(points - points.mean(axis=0)) if groups.any() else points
    return np.asarray(np.einsum("ij,ij->i", centred, unit(membership(groups) @ centred)[groups]))


def central(points: Vectors, groups: Ints) -> Ints:
    """The rows nearest each group's centre."""
    order = np.argsort(-typicality(points, groups), kind="stable")
    return np.concatenate([order[groups[order] == group][:CENTRAL_DOCUMENTS] for group in range(groups.max() + 1)])
