"""Find the noun phrases of a sentence, the candidates for labels.

A part-of-speech tagger would cost a sixth as much as encoding, so the function words around a run of content words
stand in for one: "the" opens a noun phrase, "to" opens a verb, and a word followed by "the" is a verb.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from math import prod
from typing import NamedTuple

from search.text.lists import word_list
from search.text.words import HAN, Word

_FILLER = word_list("filler")
_VAGUE = word_list("vague")
_BEFORE_NOUN = word_list("before_noun")
_BEFORE_VERB = word_list("before_verb")
_AFTER_VERB = word_list("after_verb")
_GERMAN = word_list("german")
_MODIFIERS = word_list("modifiers")
_NUMBERS = frozenset({"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"})
_DOMAINS = frozenset({"edu", "gov", "mil", "net", "int", "io", "co", "uk", "de", "ca", "au", "fr", "nl"})
_IN_NAMES = frozenset({"of", "from", "across"})
_PARTICLES = frozenset({"de", "del", "la", "le", "van", "von"})  # of foreign names, which they never end
_REPORTING = frozenset({"said", "says", "told", "tells", "added", "writes", "wrote"})  # their subject is no topic
_NOT_A_HEAD = ("ed", "ly", "ous", "ful", "less", "able", "ible", "ical", "est")
_NOUN_ENDINGS = ("eed", "bed", "ply", "mily", "mbly", "table", "cable", "variable", "test", "rest", "quest", "vest")
_DEMONYM = re.compile(r"[A-Z][a-z]{2,}(?:ian|ean|can|ese|ish|mic)$")  # an adjective more often than a noun

MOST_WORDS = 3  # longer runs are rarely repeated, and do not fit two to a label
MOST_NAME_WORDS = 4
LONGEST_WORD = 30


class Case(IntEnum):
    """How an occurrence is written, the most telling first."""

    LOWER = 0
    NAME = 1
    HEADLINE = 2  # capitals that say nothing about the words


class Phrase(NamedTuple):
    first: int  # positions in the sentence's words, inclusive
    last: int
    soundness: float  # how sure it is that these words are a whole noun phrase
    case: Case


def phrases(text: str, words: Sequence[Word]) -> Iterator[Phrase]:
    if not text.isascii() and any(HAN.match(word.surface) for word in words):
        yield from _chinese(words)
        return
    forms = {word.form for word in words}
    if len(forms & _GERMAN) >= 2 and forms.isdisjoint(("the", "and", "of", "to", "is")):
        yield from _german(words)
        return
    content = [word for word in words if word.term]
    headline = len(content) > 1 and sum(word.surface[0].islower() for word in content) * 4 < len(content)
    for first, last in _runs(text, words, headline):
        before = words[first - 1].form if first and _gap(text, words, first - 1).isspace() else ""
        after = words[last + 1].form if last + 1 < len(words) and _gap(text, words, last).isspace() else ""
        if text[words[first].start - 1] == "@":  # whom a message is for is not what it is about
            continue
        if before in _BEFORE_VERB and words[first].surface.islower():
            first += 1
        if after in _AFTER_VERB and words[last].surface.islower():
            last -= 1
        while last >= first and not _is_head(words[last]):
            last -= 1
        for phrase in _parts(text, words, first, last, headline):
            opened = before in _BEFORE_NOUN or phrase.case is not Case.LOWER or phrase.first > first
            speaker = phrase.case is not Case.LOWER and (before in _REPORTING or after in _REPORTING)
            yield phrase._replace(soundness=phrase.soundness * (1 if opened else 0.7) * (0.4 if speaker else 1))


def _german(words: Sequence[Word]) -> Iterator[Phrase]:
    """German writes its nouns with a capital, and its compounds as one word."""
    for at, word in enumerate(words):
        if word.term and word.surface[0].isupper() and len(word.form) > 2 and word.form not in _GERMAN:
            yield Phrase(at, at, 1.0 if at else 0.3, Case.NAME)


def _chinese(words: Sequence[Word]) -> Iterator[Phrase]:
    """Nouns, alone and in pairs."""
    nouns = {at for at, word in enumerate(words) if word.term and _is_chinese_noun(word.surface)}
    for at in sorted(nouns):
        yield Phrase(at, at, 1.0, Case.NAME)
        if at + 1 in nouns and words[at].end == words[at + 1].start:
            yield Phrase(at, at + 1, 1.0, Case.NAME)


@lru_cache(maxsize=1 << 16)
def _is_chinese_noun(word: str) -> bool:
    import rjieba  # loads its dictionary

    return len(word) > 1 and str(rjieba.tag(word)[-1][1]).startswith(("n", "eng"))


def _runs(text: str, words: Sequence[Word], headline: bool) -> Iterator[tuple[int, int]]:
    """Stretches of content words that no punctuation interrupts. Names may hold an "of" or a "from"."""
    first: int | None = None
    for position, word in enumerate(words):
        content = _is_content(word) or (not headline and _counts_in_name(words, position))
        inside = content or (first is not None and _joins_name(words, position))
        if first is not None and not (inside and _adjoins(text, words, position - 1)):
            yield first, position - 1
            first = None
        if first is None and content:
            first = position
    if first is not None:
        yield first, len(words) - 1


def _parts(text: str, words: Sequence[Word], first: int, last: int, headline: bool) -> Iterator[Phrase]:
    """A run's sub-phrases. One that cuts a name in two, or stops short of the head, is less sound."""
    named = {at: not headline and _is_name(words, at) for at in range(first, last + 1)}
    for start in range(first, last + 1):
        if not words[start].term or words[start].form[0].isdigit() or _hyphenated(text, words, start - 1):
            continue
        for end in range(start, min(start + MOST_NAME_WORDS, last + 1)):
            whole_name, part = all(named[at] for at in range(start, end + 1)), words[start : end + 1]
            if end - start >= MOST_WORDS and not whole_name and all(word.term for word in part):
                break
            if (
                not _is_head(part[-1], opening=not end)
                or _hyphenated(text, words, end)
                or not any(map(_is_telling, part))
            ):
                continue
            if part[-1].form in _DOMAINS and text[part[-1].start - 1] == ".":  # a host's name
                continue
            soundness = _own_soundness(part, [named[at] for at in range(start, end + 1)])
            soundness *= 1.0 if end == last or (named[end] and not named[end + 1]) else 0.55
            if (named[start] and named.get(start - 1)) or (named[end] and named.get(end + 1)):
                soundness *= 0.4
            opens_sentence = start == 0 and part[0].surface.istitle() and not (end and whole_name)
            case = Case.HEADLINE if headline or opens_sentence else Case.NAME if named[start] else Case.LOWER
            yield Phrase(start, end, soundness, case)


def _own_soundness(part: Sequence[Word], named: Sequence[bool]) -> float:
    """What a phrase's own words say against it."""
    first, last = part[0], part[-1]
    doubts = (
        (any(map(_looks_like_verb, part[:-1])) or any(word.form.endswith("ing") for word in part[1:-1]), 0.3),
        (last.surface.endswith("ing") or last.form in _VAGUE or (first.form in _VAGUE and not all(named)), 0.7),
        (len(first.form) == 1 or first.form in _PARTICLES, 0.4),
        (_DEMONYM.match(last.surface) is not None, 0.4),
        (last.form.isdigit() and part[-2].surface.islower(), 0.3),  # a quantity, where Apollo 11 is a name
        (len(part) > 2 and first.surface.islower() and all(named[1:]), 0.4),  # a role before a name
    )
    return prod(penalty for present, penalty in doubts if present)


def _gap(text: str, words: Sequence[Word], position: int) -> str:
    return text[words[position].end : words[position + 1].start]


def _adjoins(text: str, words: Sequence[Word], position: int) -> bool:
    gap = _gap(text, words, position)
    return words[position].bare_end == words[position].end and (
        not gap or _hyphenated(text, words, position) or (gap.isspace() and len(gap) < 6)
    )


def _hyphenated(text: str, words: Sequence[Word], position: int) -> bool:
    """Whether a word and the next are one: anti-virus, node.js, 9/11, M. Cain."""
    if not 0 <= position < len(words) - 1:
        return False
    gap, surface = _gap(text, words, position), words[position].surface
    initial = len(surface) == 1 and surface.isupper() and gap in (".", ". ")
    return (
        gap in ("-", "_")
        or (gap == "." and words[position + 1].surface.islower())
        or initial
        or (gap == "/" and words[position + 1].form.isdigit())
    )


def _is_content(word: Word) -> bool:
    return bool(word.term) and word.form not in _FILLER and len(word.form) <= LONGEST_WORD


def _is_telling(word: Word) -> bool:
    return word.form not in _VAGUE and (len(word.form) > 2 or word.surface[1:].isupper() or not word.form.isascii())


def _is_name(words: Sequence[Word], position: int) -> bool:
    word = words[position]
    if position == 0 and word.surface.istitle():
        return len(words) > 1 and words[1].surface[0].isupper()
    return not word.surface.islower() or not word.term or word.form in _PARTICLES


def _counts_in_name(words: Sequence[Word], position: int) -> bool:
    """Three Gorges Dam, Six Nations."""
    pair = words[position : position + 2]
    return 0 < position < len(words) - 1 and pair[0].form in _NUMBERS and all(word.surface.istitle() for word in pair)


def _joins_name(words: Sequence[Word], position: int) -> bool:
    return (
        words[position].form in _IN_NAMES
        and position + 1 < len(words)
        and all(_is_content(words[at]) and words[at].surface.istitle() for at in (position - 1, position + 1))
    )


def _is_head(word: Word, opening: bool = False) -> bool:
    modifier = (
        (word.surface.islower() or opening)
        and word.form.endswith(_NOT_A_HEAD)
        and not word.form.endswith(_NOUN_ENDINGS)
    )
    modifier = (
        modifier or word.form.removesuffix("s") in _MODIFIERS or word.form in _MODIFIERS or word.surface in _PARTICLES
    )
    return bool(word.term) and not modifier and not (len(word.form) == 1 and word.surface.islower())


def _looks_like_verb(word: Word) -> bool:
    """Inside a noun phrase, plurals, participles and adverbs are rare: they mark a clause."""
    plural = word.form.endswith("s") and not word.form.endswith(("ss", "us", "is", "ics"))
    return word.surface.islower() and (plural or word.form.endswith(("ed", "ly")))
