"""How much of a reference text another text has: ROUGE (Lin 2004) and the cosine of word counts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from search.text.words import words


class Overlap(NamedTuple):
    recall: float
    f: float


def compared(summary: str, reference: str) -> dict[str, float]:
    """Over stems, with the stop words in."""
    ours, theirs = ([word.stem for word in words(text)] for text in (summary, reference))
    rouges = {
        "rouge1": overlap(ours, theirs),
        "rouge2": overlap(pairwise(ours), pairwise(theirs)),
        "rougeL": _scored(_longest_common(ours, theirs), len(ours), len(theirs)),
    }
    scores = {f"{name}_{kind}": value for name, each in rouges.items() for kind, value in each._asdict().items()}
    return scores | {"cosine": _cosine(Counter(ours), Counter(theirs))}


def overlap(found: Iterable[Hashable], wanted: Iterable[Hashable]) -> Overlap:
    ours, theirs = Counter(found), Counter(wanted)
    return _scored((ours & theirs).total(), ours.total(), theirs.total())


def _scored(shared: int, found: int, wanted: int) -> Overlap:
    return Overlap(shared / wanted, 2 * shared / (found + wanted)) if shared else Overlap(0, 0)


def _longest_common(ours: Sequence[str], theirs: Sequence[str]) -> int:
    lengths = [0] * (len(theirs) + 1)
    for word in ours:
        above, lengths = lengths, [0]
        for at, other in enumerate(theirs):
            lengths.append(above[at] + 1 if word == other else max(above[at + 1], lengths[-1]))
    return lengths[-1]


def _cosine(ours: Counter[str], theirs: Counter[str]) -> float:
    product = sum(count * theirs[word] for word, count in ours.items())
    return product / hypot(*ours.values()) / hypot(*theirs.values()) if product else 0
