"""A text as words, and what the layout around a word says about its capital."""

import re
from bisect import bisect_right
from itertools import accumulate

from kg.words import MAX_WORDS, fold_all, split, word_list

# A line of this many words, none of them a lower-case content word, is a heading.
HEADING_WORDS = 3

_OPENING = re.compile(r"[.!?:\"“‘(\[*•|>\n]|\s[-–—']")
_JOINING = re.compile(r"[ \xa0]{1,2}|-| ?\r?\n[ >]*")
_LOWER_CASE_WORD = re.compile(r"(?<![\w'’])[a-z]{4,}")


class Tokens:
    def __init__(self, text: str) -> None:
        parts = split(text)
        ends = list(accumulate(map(len, parts)))
        self.text = text
        self.words, self.gaps = parts[1::2], parts[::2]  # gap i comes before word i, and there is one more at the end
        self.starts, self.ends = ends[::2], ends[1::2]
        self.keys = fold_all(self.words)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._headings: dict[int, bool] = {}

    def __len__(self) -> int:
        return len(self.words)

    def window(self, first: int) -> str:
        """The key of the longest name that could start at a word."""
        return " ".join(self.keys[first : first + MAX_WORDS]) + " "

    def surface(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def end(self, first: int, stop: int) -> int:
        """Where a name ends in the text: after its last word, or after the last full stop of `U.S.`."""
        dotted = (
            stop - first > 1 and len(self.words[stop - 1]) == 1 and self.gaps[stop - 1] == self.gaps[stop][:1] == "."
        )
        return self.ends[stop - 1] + (dotted and self.words[stop - 1].isalpha())

    def joined(self, word: int) -> bool:
        """Whether a word and the one before it could be parts of one name."""
        if not 0 < word < len(self.words):
            return False
        gap = self.gaps[word]
        if gap in (". ", "."):
            return len(self.words[word - 1]) == 1 or self.keys[word - 1] in word_list("abbreviations")
        return gap == " " or (_JOINING.fullmatch(gap) is not None and not ("\n" in gap and self._ends_heading(word)))

    def forced_capital(self, word: int) -> bool:
        """Whether even a common word would have a capital here."""
        return self.opens_sentence(word) or self.in_heading(word)

    def opens_sentence(self, word: int) -> bool:
        return word == 0 or _OPENING.search(self.gaps[word]) is not None

    def in_title(self, word: int) -> bool:
        return self.starts[word] < self._line_starts[1]

    def in_heading(self, word: int) -> bool:
        line = bisect_right(self._line_starts, self.starts[word]) - 1
        if line not in self._headings:
            start, stop = self._line_starts[line : line + 2]
            found = _LOWER_CASE_WORD.finditer(self.text, start, stop)
            prose = any(match[0] not in word_list("function") for match in found)
            self._headings[line] = not prose and len(self.text[start:stop].split()) >= HEADING_WORDS
        return self._headings[line]

    def _ends_heading(self, word: int) -> bool:
        return self.in_heading(word - 1) or self.in_title(word - 1)
