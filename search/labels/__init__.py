"""Name each group with up to three phrases that its documents share and the other groups lack."""

from collections.abc import Iterable, Sequence
from operator import ne

from search.documents import Quote
from search.index.rows import Ints
from search.labels.candidates import Candidate, Candidates
from search.profiles import Profiles

Label = tuple[Quote, ...]

# A label takes a second phrase, and then a third, while it leaves more than this share of its group unnamed.
UNNAMED = (0.2, 0.35)
FURTHER_PHRASE = 0.25  # it must score this share of the first, or half of that to join a single word
ROOT_LETTERS = 5
MOST_LABEL_WORDS = 6
MOST_LABEL_CHARACTERS = 46


def worded(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


class Labeller:
    """`given` holds terms that the user knows already. No phrase consists of those alone."""

    def __init__(self, profiles: Profiles, groups: Ints, given: Sequence[int]) -> None:
        self._candidates, self._given = Candidates(profiles, groups, given), frozenset(given)
        self._vocabulary, self._count = profiles.corpus.vocabulary, int(groups.max()) + 1

    def labels(self) -> list[Label]:
        """The group with the best claim chooses first. A group with nothing to call its own has an empty label."""
        candidates = [self._candidates.of(group) for group in range(self._count)]
        order = sorted(range(self._count), key=lambda group: -max((c.score for c in candidates[group]), default=0))
        chosen: list[list[Candidate]] = [[] for _ in candidates]
        for length in range(len(UNNAMED) + 1):
            for group in (group for group in order if len(chosen[group]) == length):
                taken = [candidate for label in chosen for candidate in label]
                joining = (each for each in candidates[group] if self._may_join(each, chosen[group]))
                fresh = (each for each in joining if not any(self._twins(each, other) for other in taken))
                if self._lacking(chosen[group]) and (best := next(fresh, None)):
                    chosen[group].append(best)
        return [tuple(map(self._candidates.quote, label)) for label in chosen]

    def telling(self, group: int, count: int) -> list[tuple[Quote, int]]:
        """A group's best phrases, each with the number of its documents that hold it."""
        chosen: list[Candidate] = []
        for candidate in self._candidates.of(group):
            if len(chosen) < count and not any(self._twins(candidate, other) for other in chosen):
                chosen.append(candidate)
        return [(self._candidates.quote(each), int(self._candidates.holding([each]).sum())) for each in chosen]

    def _lacking(self, label: Sequence[Candidate]) -> bool:
        """One word is too little, however many documents hold it."""
        if _words(label) < 2:
            return True
        return bool(1 - self._candidates.holding(label).mean() > UNNAMED[len(label) - 1])

    def _may_join(self, candidate: Candidate, label: Sequence[Candidate]) -> bool:
        whole = (*label, candidate)
        least = FURTHER_PHRASE / (1 if _words(label) > 1 else 2)
        return not label or (
            candidate.score >= least * label[0].score
            and _words(whole) <= MOST_LABEL_WORDS
            and sum(each.length for each in whole) <= MOST_LABEL_CHARACTERS
            and not _akin(self._roots([candidate]), self._roots(label))
        )

    def _twins(self, one: Candidate, other: Candidate) -> bool:
        ours, theirs = one.terms - self._given, other.terms - self._given
        return ours <= theirs or theirs <= ours

    def _roots(self, phrases: Iterable[Candidate]) -> set[str]:
        """Word beginnings, which show kinship that stems miss: economy and economic."""
        spellings = self._vocabulary.spellings([term for each in phrases for term in each.terms])
        return {word[:ROOT_LETTERS] for word in spellings}


def _words(label: Sequence[Candidate]) -> int:
    return sum(len(each.terms) for each in label)


def _akin(ours: set[str], theirs: set[str]) -> bool:
    """Whether two roots are the same, or differ in a letter inside: tire and tyre."""
    pairs = ((one, other) for one in ours for other in theirs if len(one) == len(other) and one[0] == other[0])
    return any(
        one == other or (len(one) > 3 and sum(map(ne, one, other)) == 1 and one[-1] == other[-1])
        for one, other in pairs
    )
