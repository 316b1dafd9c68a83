"""The one tokeniser: documents, queries and names all become words here."""

import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from search.digests import digest
from search.text.lists import word_list

STOP_WORDS = word_list("stop")

_UNSPACED = r"\p{Han}\p{Hiragana}"  # Chinese is cut by a dictionary, and hiragana a character at a time
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_WORD = regex.compile(
    rf"{_LETTER}+(?:(?:['’](?=\p{{L}})|(?<=\d)[.,](?=\d)){_LETTER}+)*(?:(?<=\b\p{{L}})(?:\+\+|#)(?!\w))?|\p{{Hiragana}}",
    regex.V1,
)
HAN = regex.compile(r"\p{Han}+")
_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_LONGEST_STEM = 40  # longer runs of letters are encoded data; their start is enough to find them
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


class Word(NamedTuple):
    start: int
    end: int
    surface: str
    form: str  # without case, Latin accents or a possessive ending
    stem: str
    term: int  # the stem's digest, or 0 for a stop word

    @property
    def bare_end(self) -> int:
        """Where the word ends without its possessive."""
        return self.end - 2 if self.surface.endswith(("'s", "’s")) else self.end


def words(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    found = [Word(match.start(), match.end(), *_inflect(match[0])) for match in _WORD.finditer(text, start, end)]
    if text.isascii() or not (runs := list(HAN.finditer(text, start, end))):
        return found
    import rjieba  # loads its dictionary

    cut = ((run.start(), *token) for run in runs for token in rjieba.tokenize(run[0]))
    return sorted(found + [Word(at + first, at + last, *_inflect(surface)) for at, surface, first, last in cut])


def terms(text: str) -> tuple[int, ...]:
    """The content words of a text, in order."""
    return tuple(word.term for word in words(text) if word.term)


def forms(text: str) -> list[str]:
    if text.isascii():  # spares working out where each word is, which is most of the cost
        return [_inflect(surface)[1] for surface in _WORD.findall(text)]
    return [word.form for word in words(text)]


@lru_cache(maxsize=1 << 17)
def _inflect(surface: str) -> tuple[str, str, str, int]:
    folded = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", surface).casefold())
    form = unicodedata.normalize("NFC", folded).replace("’", "'").replace(",", "").replace(" ", "").removesuffix("'s")
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(form[:_LONGEST_STEM])
    return surface, form, stem, 0 if form in STOP_WORDS else digest(stem)
