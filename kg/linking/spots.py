"""Spotting names: the longest match at each word, and what the words on either side say about it."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from kg.codes import Nature
from kg.lexicon import Lexicon
from kg.linking.candidates import Reading
from kg.linking.tokens import Tokens
from kg.words import word_list

# A common word that this many people in the graph have as their given name (Bill, Mark) may start a name.
GIVEN_NAME_BEARERS = 20

_ADDRESS_GAPS = frozenset({"@", ".", "_", "://", "\\", "=", "!", "%"})
_APOSTROPHES = ("'", "’")


class Setting(Enum):
    FREE = auto()
    FORCED = auto()  # a common word whose capital its place in the sentence explains
    TITLED = auto()  # after Mr, President and the like
    PART = auto()  # a piece of a longer name that the graph does not know


class Spot(NamedTuple):
    first: int
    stop: int
    reading: Reading | None  # None for a capitalised word that the graph does not know: it may be a surname
    setting: Setting


def spot(tokens: Tokens, lexicon: Lexicon, read: Callable[[str], Reading | None]) -> Iterator[Spot]:
    function, resume = word_list("function"), 0
    names, phrases = lexicon.keys.prefixes, lexicon.phrases.prefixes
    pairs = zip(tokens.words, map(lexicon.followers, tokens.keys), [*tokens.keys[1:], ""], strict=False)
    for first, (word, followers, following) in enumerate(pairs):
        lower = word.islower()
        if first < resume or (lower and following not in followers and "" not in followers):
            continue
        for key in reversed((phrases if lower else names)(tokens.window(first))):
            stop = first + key.count(" ")
            if (reading := read(tokens.surface(first, stop))) and _stands_apart(tokens, first, stop):
                yield Spot(first, stop, reading, _setting(tokens, lexicon, first, stop, reading))
                resume = stop
                break
        else:
            named = word[0].isupper() and (word.isupper() or tokens.keys[first] not in function)
            if named and _stands_apart(tokens, first, first + 1):
                yield Spot(first, first + 1, None, _setting(tokens, lexicon, first, first + 1, None))


def _stands_apart(tokens: Tokens, first: int, stop: int) -> bool:
    """Not a piece of an address, a file name, an identifier or a word such as O'Brien or Don't."""
    before, after = tokens.gaps[first], tokens.gaps[stop]
    if first and (before in _ADDRESS_GAPS or before in _APOSTROPHES):
        return False
    if stop == len(tokens):
        return True
    return after not in _ADDRESS_GAPS and (after not in _APOSTROPHES or tokens.keys[stop] == "s")


def _setting(tokens: Tokens, lexicon: Lexicon, first: int, stop: int, reading: Reading | None) -> Setting:
    best = reading.candidates[0].sense if reading else None
    word, single = tokens.words[first], stop - first == 1
    if word.islower() or (reading and reading.term):
        return Setting.FREE
    if best and not single and best.nature == Nature.PERSON:
        return Setting.FREE
    if single and word.isupper() and not tokens.in_heading(first):
        shouted = any(0 <= n < len(tokens) and tokens.words[n].isupper() for n in (first - 1, stop))
        return Setting.FORCED if shouted and lexicon.use(tokens.keys[first]).common else Setting.FREE
    left = tokens.joined(first) and _is_name_word(tokens, lexicon, first - 1)
    right = tokens.joined(stop) and _is_name_word(tokens, lexicon, stop)
    if right and tokens.keys[stop] not in word_list("titles"):
        return Setting.PART
    if tokens.joined(first) and tokens.keys[first - 1] in word_list("titles") and single:
        return Setting.TITLED
    if left or _completes_a_name(tokens, lexicon, first):
        return Setting.PART
    common = reading.common if reading else lexicon.use(tokens.keys[first]).common
    forced = tokens.forced_capital(first) if single else tokens.in_heading(first)
    return Setting.FORCED if common and forced else Setting.FREE


def _completes_a_name(tokens: Tokens, lexicon: Lexicon, first: int) -> bool:
    """`Bank of Kuwait` is not Kuwait, though `President of Kuwait` and `Ann Lee of Kuwait` do refer to it."""
    if first < 2 or tokens.words[first - 1] != "of" or not _is_name_word(tokens, lexicon, first - 2):
        return False
    head = tokens.keys[first - 2]
    return lexicon.use(head).common and head not in word_list("titles")


def _is_name_word(tokens: Tokens, lexicon: Lexicon, position: int) -> bool:
    word, key = tokens.words[position], tokens.keys[position]
    if not word[0].isupper() or key in word_list("calendar"):
        return False
    if len(word) == 1:
        return word not in "AI" or tokens.gaps[position + 1].startswith(".")
    if key in word_list("function"):
        return False
    use = lexicon.use(key)
    if not use.common or use.given_names >= GIVEN_NAME_BEARERS:
        return True
    # Further down, a line of capitalised words is as likely to be an address or a list of names as a heading.
    headline = (tokens.in_title(position) or word.isupper()) and tokens.in_heading(position)
    return not (headline or tokens.opens_sentence(position))
