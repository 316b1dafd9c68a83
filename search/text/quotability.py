"""How well a sentence reads alone in a summary. Each fault is one named test, with what it costs."""

import re
from collections.abc import Callable, Sequence

from search.text.lists import word_list
from search.text.words import Word

IDEAL_WORDS = range(8, 36)  # shorter sentences say little; longer ones crowd a reply
OPENING_WORDS = 5

_DANGLING = word_list("dangling")
_OTHERS = frozenset({"he", "she", "his", "her", "him", "they", "them", "their", "this", "these", "those", "also"})
_SPEAKERS = frozenset({"i", "my", "me", "i'm", "i've", "i'd", "i'll", "we", "our", "us", "you", "your", "you'd"})
_CONNECTIVE = re.compile(
    r"\W*(?:for (?:example|instance)|in (?:addition|fact|other words|contrast|turn)|as a result|on the other hand"
    r"|of course|after all|at the same time|by the way|mind you|the (?:latter|former|same|other|rest))\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b(?:(?:claims?|fig|figs|figure|table|section|step)\.? ?\d|(?:see|the|mentioned|described|shown) (?:above|below)"
    r"|the following)",
    re.IGNORECASE,
)
_CODE = re.compile(r"[{}=<>|\\_*#^~\[\]@]")


def quotability(sentence: str, words: Sequence[Word]) -> float:
    """From 0 to 1."""
    score = min(1.0, len(words) / IDEAL_WORDS.start, IDEAL_WORDS.stop / len(words))
    for fault, penalty in _FAULTS:
        if fault(sentence, words):
            score *= penalty
    return score


def _leans_on_the_last(sentence: str, words: Sequence[Word]) -> bool:
    return words[0].form in _DANGLING or _CONNECTIVE.match(sentence) is not None


def _points_at_nobody(_: str, words: Sequence[Word]) -> bool:
    """An early pronoun, with no name before it that it could stand for."""
    for at, word in enumerate(words[:OPENING_WORDS]):
        if word.form in _OTHERS or (at == 1 and word.form == "that" and not words[0].term):
            return at > 0
        if at and word.term and word.surface[0].isupper():
            break
    return False


def _refers_elsewhere(sentence: str, _: Sequence[Word]) -> bool:
    return _REFERENCE.search(sentence) is not None


def _is_personal(_: str, words: Sequence[Word]) -> bool:
    return any(word.form in _SPEAKERS and word.surface != "US" for word in words)


def _is_unattributed(sentence: str, _: Sequence[Word]) -> bool:
    return sentence[0] in '"“' and sentence.rstrip(".")[-1] in '"”'


def _starts_midway(sentence: str, _: Sequence[Word]) -> bool:
    return sentence[0].islower() or not (sentence[0].isalnum() or sentence[0] in "\"“'‘")


def _states_nothing(sentence: str, _: Sequence[Word]) -> bool:
    """A question, or one that trails off."""
    return sentence.rstrip("\"'”’)")[-1:] not in ".!。！" or "..." in sentence


def _is_unbalanced(sentence: str, _: Sequence[Word]) -> bool:
    return sentence.count('"') % 2 == 1 or sentence.count("(") != sentence.count(")")


def _shouts(sentence: str, _: Sequence[Word]) -> bool:
    return sentence.isupper()


def _holds_code(sentence: str, _: Sequence[Word]) -> bool:
    return _CODE.search(sentence) is not None


def _is_telegraphic(_: str, words: Sequence[Word]) -> bool:
    return all(word.term for word in words)


def _lists_names(sentence: str, words: Sequence[Word]) -> bool:
    """A team sheet, an address or a table of contents."""
    return sum(map(sentence.count, ",;\n")) >= 3 and 4 * sum(word.surface.islower() for word in words) < len(words)


_FAULTS: tuple[tuple[Callable[[str, Sequence[Word]], bool], float], ...] = (
    (_leans_on_the_last, 0.3),
    (_points_at_nobody, 0.55),
    (_refers_elsewhere, 0.35),
    (_is_personal, 0.6),
    (_is_unattributed, 0.55),
    (_starts_midway, 0.5),
    (_states_nothing, 0.6),
    (_is_unbalanced, 0.6),
    (_shouts, 0.7),
    (_holds_code, 0.6),
    (_is_telegraphic, 0.7),
    (_lists_names, 0.25),
)
