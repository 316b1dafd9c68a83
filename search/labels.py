"""Name each group with one or two phrases that its documents share and the other groups lack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import ne

import numpy as np
from numpy.typing import NDArray

from search.documents import Quote
from search.index.rows import Ints
from search.profiles import BOILERPLATE_WORTH, Profiles, factorise, membership, tally
from search.text.phrases import Case

Label = tuple[Quote, ...]

CANDIDATES = 40
LENGTH_BONUS = np.array([0, 1.0, 1.7, 1.8, 1.6])  # by words: longer phrases are rarer, and say more
ENOUGH_COVERED = 0.8  # a phrase in this share of a group's documents names it alone
SECOND_PHRASE = 0.35  # a second phrase must score this share of the first
PLURAL_VOTES = 3
ROOT_LETTERS = 5
MOST_LABEL_WORDS = 5
MOST_LABEL_CHARACTERS = 48


@dataclass(frozen=True)
class _Candidate:
    phrase: int
    score: float
    share: float  # of the group's documents that hold it
    terms: frozenset[int]
    length: int


class Labeller:
    """`given` holds terms that the user knows already. No phrase consists of those alone."""

    def __init__(self, profiles: Profiles, groups: Ints, given: Sequence[int]) -> None:
        self._profiles, self._groups, self._given = profiles, groups, frozenset(given)
        self._given_columns = profiles.among(given)
        phrases = profiles.passages.phrases
        self._occurrences = phrases.values
        self._rows = profiles.owners[phrases.owners]
        distinct, self._phrases = factorise(self._occurrences["id"])
        held = tally(self._phrases, np.searchsorted(self._rows, np.arange(len(profiles) + 1)), len(distinct))
        held.data[:] = 1
        self._holders = membership(groups) @ held
        self._all_holders = np.bincount(held.indices, minlength=len(distinct))
        self._soundness = np.bincount(self._phrases, self._occurrences["soundness"] * _worth(profiles)) / np.bincount(
            self._phrases
        )
        example = np.empty(len(distinct), dtype=np.int64)
        example[self._phrases] = np.arange(len(self._phrases))
        self._first_terms = (
            profiles.passages.terms.offsets[phrases.owners[example]] + self._occurrences["first"][example]
        )
        self._lengths = self._occurrences["count"][example].astype(np.int64)
        self._characters = self._occurrences["length"][example]
        self._strengths = term_strengths(profiles, groups)

    def labels(self) -> list[Label]:
        """The group with the best claim chooses first. A group with nothing to call its own has an empty label."""
        candidates = [self._candidates(group) for group in range(len(self._strengths))]
        order = sorted(range(len(candidates)), key=lambda group: -max((c.score for c in candidates[group]), default=0))
        chosen: list[list[_Candidate]] = [[] for _ in candidates]
        for _ in range(2):
            for group in order:
                taken = [candidate for label in chosen for candidate in label]
                fresh = (each for each in candidates[group] if not any(self._twins(each, other) for other in taken))
                if best := next(_extensions(chosen[group], fresh, self._roots), None):
                    chosen[group].append(best)
        return [tuple(self._quote(each.phrase, group) for each in label) for group, label in enumerate(chosen)]

    def telling(self, group: int, count: int) -> list[tuple[Quote, int]]:
        """A group's best phrases, each with the number of its documents that hold it."""
        chosen: list[_Candidate] = []
        for candidate in self._candidates(group):
            if len(chosen) < count and not any(self._twins(candidate, other) for other in chosen):
                chosen.append(candidate)
        return [(self._quote(each.phrase, group), int(self._holders[group, each.phrase])) for each in chosen]

    def _candidates(self, group: int) -> list[_Candidate]:
        span = slice(*self._holders.indptr[group : group + 2])
        phrases, holders = self._holders.indices[span], self._holders.data[span]
        if (shared := holders > 1).sum() >= CANDIDATES:
            phrases, holders = phrases[shared], holders[shared]
        size = int((self._groups == group).sum())
        lengths = self._lengths[phrases]
        places = self._first_terms[phrases, None] + np.minimum(np.arange(len(LENGTH_BONUS) - 1), lengths[:, None] - 1)
        columns = self._profiles.columns[places]
        given = self._given_columns[columns]
        strengths = np.where(given, 0, self._strengths[group][columns])
        strength = (strengths.max(axis=1, initial=0) + strengths.sum(axis=1) / np.maximum((~given).sum(axis=1), 1)) / 2
        own = holders / self._all_holders[phrases]
        scores = (
            np.sqrt((holders - 0.7) / size * own) * (0.1 + strength) * self._soundness[phrases] * LENGTH_BONUS[lengths]
        )
        scores[given.all(axis=1)] = 0
        return [
            _Candidate(
                int(phrases[at]),
                float(scores[at]),
                float(holders[at] / size),
                frozenset(self._profiles.terms[columns[at]].tolist()),
                int(self._characters[phrases[at]]),
            )
            for at in np.lexsort((phrases, -scores))[:CANDIDATES]
            if scores[at] > 0
        ]

    def _twins(self, one: _Candidate, other: _Candidate) -> bool:
        ours, theirs = one.terms - self._given, other.terms - self._given
        return ours <= theirs or theirs <= ours

    def _roots(self, terms: Iterable[int]) -> set[str]:
        """Word beginnings, which show kinship that stems miss: economy and economic."""
        return {word[:ROOT_LETTERS] for word in self._profiles.corpus.vocabulary.spellings(list(terms))}

    def _quote(self, phrase: int, group: int) -> Quote:
        """An occurrence in the phrase's usual spelling."""
        at = np.flatnonzero(self._phrases == phrase)
        at = at[self._groups[self._rows[at]] == group]
        found = self._occurrences[at]
        _, spelling = np.unique(found["length"].astype(np.int64) * len(Case) + found["case"], return_inverse=True)
        # A group holds many, so of a common noun's spellings the longer, its plural, is favoured.
        plural = (found["case"] == Case.LOWER) & (found["length"] == found["length"].min() + 1)
        weights = np.where(found["case"] == Case.HEADLINE, 0.01, np.where(plural, PLURAL_VOTES, 1))
        votes = np.bincount(spelling, found["soundness"] * weights)
        best = at[votes[spelling].argmax()]
        start = int(self._occurrences[best]["start"])
        return self._profiles.quote(self._rows[best], start, start + int(self._occurrences[best]["length"]))


def term_strengths(profiles: Profiles, groups: Ints) -> NDArray[np.float32]:
    """For each group and term, how much more weight it has there than elsewhere, from 0 to 1."""
    sums = (membership(groups) @ profiles.weights).toarray()
    sizes = np.bincount(groups).astype(np.float32)[:, None]
    excess = np.maximum(sums / sizes - (sums.sum(axis=0) - sums) / np.maximum(len(groups) - sizes, 1), 0)
    return np.asarray(excess / np.maximum(excess.max(axis=1, keepdims=True, initial=0), 1e-9), dtype=np.float32)


def _worth(profiles: Profiles) -> NDArray[np.float64]:
    """Of each stored phrase, by the sentence that it is in."""
    sentences, phrases = profiles.passages.sentences, profiles.passages.phrases
    if not profiles.boilerplate.any():
        return np.ones(len(phrases.values))
    starts, places = (
        profiles.passages.terms.offsets[each.owners] + each.values["first"] for each in (sentences, phrases)
    )
    return np.where(profiles.boilerplate[np.searchsorted(starts, places, side="right") - 1], BOILERPLATE_WORTH, 1)


def _akin(ours: set[str], theirs: set[str]) -> bool:
    """Whether two roots are the same, or differ in a letter inside: tire and tyre."""
    pairs = ((one, other) for one in ours for other in theirs if len(one) == len(other) and one[0] == other[0])
    return any(
        one == other or (len(one) > 3 and sum(map(ne, one, other)) == 1 and one[-1] == other[-1])
        for one, other in pairs
    )


def _extensions(
    label: Sequence[_Candidate], candidates: Iterator[_Candidate], roots: Callable[[Iterable[int]], set[str]]
) -> Iterator[_Candidate]:
    """The candidates that may join a label."""
    if not label:
        yield from candidates
        return
    first = label[0]
    if first.share >= ENOUGH_COVERED and len(first.terms) > 1:
        return
    for each in candidates:
        short = (
            len(first.terms) + len(each.terms) <= MOST_LABEL_WORDS
            and first.length + each.length <= MOST_LABEL_CHARACTERS
        )
        if short and each.score >= SECOND_PHRASE * first.score and not _akin(roots(each.terms), roots(first.terms)):
            yield each
