"""Words and names as the lookup tables spell them."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

# Longer names are titles of works and lists, which running text hardly ever repeats.
MAX_WORDS = 8

WORD = re.compile(r"([^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:\+\+|#(?!\w))?|&)")
_ASCII_WORD = re.compile(r"([A-Za-z0-9]+(?:\+\+|#(?!\w))?|&)")
_QUALIFIER = re.compile(r"(?<=\S) \(([^()]*)\)$")
# The part of a title that running text leaves out.
_FORMALITY = re.compile(
    r"^(?:FC|AFC|A\.C\.|A\.S\.) |,? (?:Inc|Corp|Corporation|(?:Motor )?Company|Co|Ltd|Limited"
    r"|plc|PLC|Group|AG|S\.A|N\.V|Party"
    r"|A?\.?F\.?C|C\.?F|R\.?F\.?C|(?:men's )?(?:national .*|cricket )team)\.?$"
)


def split(text: str) -> list[str]:
    """Gaps and words by turns, starting and ending with a gap; joined, they are the text."""
    return (_ASCII_WORD if text.isascii() else WORD).split(text)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word without its case and accents."""
    if word == "&":
        return "and"
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
    return "".join(letter for letter in letters if letter.isalnum() or letter in "+#") or word


def fold_all(words: list[str]) -> list[str]:
    joined = " ".join(words)
    return joined.lower().replace("&", "and").split() if joined.isascii() else list(map(fold, words))


def key(name: str) -> str:
    """Each folded word followed by a space, so that a key's prefixes in a trie end where words do."""
    words = split(name)[1::2]
    return " ".join(fold_all(words)) + " " if words else ""


def split_qualifier(label: str) -> tuple[str, str]:
    """`Java (island)` as `Java` and `island`."""
    found = _QUALIFIER.search(label) if label.endswith(")") else None
    return (label[: found.start()], found[1]) if found else (label, "")


def informal(name: str) -> str:
    """`Manchester United F.C.` as `Manchester United`."""
    return _FORMALITY.sub("", name)


def initials(name: str) -> str:
    """The acronym of a name of two or more capitalised words; empty for any other."""
    words = [word for word in split(name)[1::2] if word.lower() not in ("of", "the", "and", "for", "&", "s")]
    return "".join(word[0] for word in words) if len(words) > 1 and all(map(str.istitle, words)) else ""


def plural(phrase: str) -> str:
    if re.search(r"[^aeiou]y$", phrase):
        return phrase[:-1] + "ies"
    return phrase + ("es" if phrase.endswith(("s", "x", "z", "ch", "sh")) else "s")


def singulars(phrase: str) -> list[str]:
    """What a phrase could be the plural of. Spelling cannot tell `caches` from `breaches`, so both ways are given."""
    if not re.search(r"\w{2}[^siu]s$", phrase):
        return []
    if phrase.endswith("ies"):
        return [phrase[:-1], phrase[:-3] + "y"]
    return [phrase[:-1], phrase[:-2]] if phrase.endswith(("sses", "xes", "ches", "shes")) else [phrase[:-1]]


def is_english(language: str | None) -> bool:
    return language is None or language == "en" or language.startswith("en-")


def word_lines(name: str) -> list[str]:
    """The lines of a file in `wordlists/`, without its comments."""
    lines = (Path(__file__).parent / "wordlists" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in word_lines(name) for word in line.split())
