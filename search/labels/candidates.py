"""Score the stored phrases of a result as names for each of its groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from search.documents import Quote
from search.encoders.model import unit
from search.index.rows import Ints
from search.profiles import BOILERPLATE_WORTH, Profiles, contrasted, membership
from search.text.phrases import Case

CANDIDATES = 40
LENGTH_BONUS = np.array([0, 1.0, 1.7, 1.8, 1.6])  # by words: longer phrases are rarer, and say more
QUERY_BONUS = 1.8  # a phrase around the query says which thing of that name is meant: Jaguar Cars, Zodiac Killer
SOUNDNESS_POWER = 1.5
LEAST_STRENGTH = 0.3  # added to that of a phrase's terms, which runs from 0 to 1
MEANING = 3.0  # the logarithm of what a phrase gains for each unit of cosine with its group's subject
COMPLETE, COMPLETING_SCORE = 0.85, 0.3  # see _completed
PLURAL_VOTES = 3


class Candidate(NamedTuple):
    group: int
    phrase: int
    score: float
    terms: frozenset[int]
    length: int  # in characters


class Candidates:
    def __init__(self, profiles: Profiles, groups: Ints, given: Sequence[int]) -> None:
        self._profiles, self._groups, self._given = profiles, groups, profiles.among(given)
        stored = profiles.passages.phrases
        self._occurrences, self._rows = stored.values, profiles.owners[stored.owners]
        distinct, self._phrases = profiles.phrases
        places = profiles.passages.terms.offsets[stored.owners] + self._occurrences["first"]
        sentences = profiles.sentence_of_terms[places]
        # Replies repeat their subject line, which is one person's wording however long the thread.
        votes = np.where(profiles.passages.sentences.values["start"] == 0, profiles.title_repeats**-0.75, 1)
        self._held = profiles.phrase_counts(votes[sentences])
        self._holders = membership(groups) @ self._held
        self._all_holders = self._holders.sum(axis=0)
        worth = self._occurrences["soundness"] * np.where(profiles.boilerplate, BOILERPLATE_WORTH, 1)[sentences]
        self._soundness = np.bincount(self._phrases, worth) / np.bincount(self._phrases)
        self._examples = np.empty(len(distinct), dtype=np.int64)
        self._examples[self._phrases] = np.arange(len(self._phrases))
        self._places = places
        excess = contrasted(profiles, groups, 1)
        self._strengths = excess / np.maximum(excess.max(axis=1, keepdims=True, initial=0), 1e-9)

    def of(self, group: int) -> list[Candidate]:
        """The best first."""
        span = slice(*self._holders.indptr[group : group + 2])
        phrases, holders = self._holders.indices[span], self._holders.data[span]
        if (shared := holders > 1).sum() >= CANDIDATES:
            phrases, holders = phrases[shared], holders[shared]
        examples = self._occurrences[self._examples[phrases]]
        lengths, steps = examples["count"].astype(np.int64), np.arange(len(LENGTH_BONUS) - 1)
        places = self._places[self._examples[phrases], None] + np.minimum(steps, lengths[:, None] - 1)
        columns = self._profiles.columns[places]
        given = self._given[columns]
        strengths = np.where(given, 0, self._strengths[group][columns])
        strength = (strengths.max(axis=1, initial=0) + strengths.sum(axis=1) / np.maximum((~given).sum(axis=1), 1)) / 2
        share = np.maximum(holders - 0.7, 0.1) / (self._groups == group).sum()
        scores = np.sqrt(share * holders / self._all_holders[phrases]) * (LEAST_STRENGTH + strength)
        scores *= self._soundness[phrases] ** SOUNDNESS_POWER * LENGTH_BONUS[lengths]
        scores *= np.where(given.any(axis=1), QUERY_BONUS, 1) * ~given.all(axis=1)
        best = np.lexsort((phrases, -scores))[: min(CANDIDATES, np.count_nonzero(scores))]
        terms = self._profiles.terms[columns[best]]
        scores = scores[best] * self._aptness(group, terms, (steps < lengths[best, None]) & ~given[best])
        scores = _completed(scores, terms, holders[best])
        found = zip(
            phrases[best].tolist(), scores.tolist(), terms.tolist(), examples["length"][best].tolist(), strict=True
        )
        ranked = sorted(found, key=lambda each: -each[1])
        return [Candidate(group, phrase, score, frozenset(own), length) for phrase, score, own, length in ranked]

    def holding(self, candidates: Sequence[Candidate]) -> NDArray[np.bool_]:
        """Which documents of their group hold any of them."""
        held = np.zeros(len(self._groups), dtype=bool)
        for each in candidates:
            held[self._held.indices[slice(*self._held.indptr[each.phrase : each.phrase + 2])]] = True
        return np.asarray(held[self._groups == candidates[0].group])

    def quote(self, candidate: Candidate) -> Quote:
        """An occurrence in the phrase's usual spelling."""
        at = np.flatnonzero(self._phrases == candidate.phrase)
        at = at[self._groups[self._rows[at]] == candidate.group]
        found = self._occurrences[at]
        _, spelling = np.unique(found["length"].astype(np.int64) * len(Case) + found["case"], return_inverse=True)
        # A group holds many, so of a common noun's spellings the longer, its plural, is favoured.
        plural = (found["case"] == Case.LOWER) & (found["length"] == found["length"].min() + 1)
        weights = np.where(found["case"] == Case.HEADLINE, 0.01, np.where(plural, PLURAL_VOTES, 1))
        votes = np.bincount(spelling, found["soundness"] * weights)
        best = at[votes[spelling].argmax()]
        start = int(self._occurrences[best]["start"])
        return self._profiles.quote(self._rows[best], start, start + int(self._occurrences[best]["length"]))

    def _aptness(self, group: int, terms: Ints, counted: NDArray[np.bool_]) -> NDArray[np.float32]:
        """How far each phrase's words call the group's subject to mind. A frequent first name or idiom does not."""
        meanings = unit(np.einsum("ijk,ij->ik", self._profiles.corpus.word_vectors.of(terms), counted))
        if not (known := meanings.any(axis=1)).any():
            return np.ones(len(terms), dtype=np.float32)
        inside, vectors = self._groups == group, self._profiles.vectors
        weights = inside / inside.sum() - (0 if inside.all() else 1 / len(inside))
        fits = meanings @ unit(weights.astype(np.float32) @ vectors)
        return np.asarray(np.exp(MEANING * (np.where(known, fits, np.median(fits[known])) - fits[known].max())))


def _completed(scores: NDArray[np.floating], terms: Ints, holders: NDArray[np.floating]) -> NDArray[np.floating]:
    """A phrase that is nearly always part of a longer, fair one gives it its place: York City to New York City."""
    within = (terms[:, None, :, None] == terms[None, :, None, :]).any(axis=3).all(axis=2)
    yields = (
        within & ~within.T & (holders >= COMPLETE * holders[:, None]) & (scores >= COMPLETING_SCORE * scores[:, None])
    )
    return np.asarray(np.maximum(scores, 1.001 * (yields * scores[:, None]).max(axis=0, initial=0)))
