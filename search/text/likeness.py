"""Tell copies of a document from documents that merely resemble it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.digests import digest
from search.text.lists import word_list
from search.text.words import Word

_DECISIVE = word_list("decisive")

COPY_BITS = 4  # sketches this close share about 98% of their words


class Likeness(NamedTuple):
    marks: int  # digest of the numbers, names and negations, in order
    sketch: int  # SimHash (Charikar 2002) of the set of terms


def likeness(content: str, words: Sequence[Word]) -> Likeness:
    marks = digest(*(_mark(content, word) for word in words if _is_mark(word)))
    terms = np.array(sorted({word.term for word in words if word.term}), dtype="<i8")
    votes = np.unpackbits(terms.view(np.uint8)).reshape(-1, 64).sum(axis=0)
    return Likeness(marks, int(np.packbits(2 * votes > len(terms)).view("<i8")[0]))


def fold(likenesses: Sequence[Likeness]) -> list[int]:
    """For each document, the position of the first one that it is a copy of, or its own."""
    seen: dict[int, list[int]] = {}
    originals = []
    for position, (marks, sketch) in enumerate(likenesses):
        rivals = seen.setdefault(marks, [])
        # Copies are few and close in order; the bound keeps a collection without any marks linear.
        recent = rivals[-64:]
        original = next((at for at in recent if (likenesses[at].sketch ^ sketch).bit_count() <= COPY_BITS), position)
        if original == position:
            rivals.append(position)
        originals.append(original)
    return originals


def _is_mark(word: Word) -> bool:
    if word.form in _DECISIVE or word.form.endswith("n't") or not word.form.isalpha():
        return True
    return not word.surface.islower() and bool(word.term or word.surface.isupper() or word.form == "may")


def _mark(content: str, word: Word) -> str:
    """A number's sign, currency and unit belong to it."""
    if not word.form[0].isdigit():
        return word.form
    return content[max(0, word.start - 1) : word.end + 1].strip(" \n\t.,;:()\"'")
