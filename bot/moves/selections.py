"""The ways people pick from a numbered list: `1, 3 and 4`, `2-4`, `the first two`, `the ipod one`."""

import re
from collections.abc import Sequence

from search.text.words import terms

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORDS = {word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split(), start=1)}

_CARDINAL = rf"(?:0|[1-9]\d{{0,5}}|{_CARDINALS.replace(' ', '|')})"
_ORDINAL = rf"(?:[1-9]\d?(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')}|last)"
_NOUN = r"(?:groups?|clusters?|documents?|docs?|numbers?)"
_ITEM = re.compile(
    rf"(?:the )?(?:(?P<end>first|top|last) (?P<count>{_CARDINAL})(?: {_NOUN})?"
    rf"|(?P<ordinal>{_ORDINAL})(?: (?:ones?|{_NOUN}))?"
    rf"|(?:{_NOUN} )?[#\[]?(?P<low>{_CARDINAL})\]?(?:(?: ?- ?|\.\.| to | through )(?P<high>{_CARDINAL}))?)"
    r"(?:$| ?[,;] ?(?:and )?| ?[+&] ?| and | )"
)
_BY_NAME = re.compile(r"the (.+) (?:ones?|groups?)|the (?:ones?|groups?) (?:about|on|with) (.+)")
_LONGEST_RANGE = 2_000


def numbers(text: str, size: int) -> tuple[int, ...] | None:
    """The numbers that all of a lower-case text names in a list of this size, or None if it is anything else."""
    found: list[int] = []
    position = 0
    while position < len(text):
        if not (item := _ITEM.match(text, position)):
            return None
        position = item.end()
        if item["end"]:
            count = min(value(item["count"]), _LONGEST_RANGE)
            found += range(size - count + 1, size + 1) if item["end"] == "last" else range(1, count + 1)
        elif item["ordinal"]:
            found.append(size if item["ordinal"] == "last" else value(item["ordinal"]))
        else:
            low, high = sorted((value(item["low"]), value(item["high"] or item["low"])))
            found += range(low, high + 1) if high - low < _LONGEST_RANGE else (low, high)
    return tuple(dict.fromkeys(found)) or None


def named(text: str, labels: Sequence[str]) -> list[tuple[int, ...]] | None:
    """For each name in `the ipod and tv ones`, the groups whose labels fit. None unless every name fits one."""
    if not (match := _BY_NAME.fullmatch(text)):
        return None
    whole = match[1] or match[2]
    for names in ([whole], re.split(r", | and ", whole)):
        if all(fits := [_fitting(name, labels) for name in names]):
            return fits
    return None


def value(word: str) -> int:
    return _WORDS.get(word) or int(word.rstrip("stndrh"))


def _fitting(name: str, labels: Sequence[str]) -> tuple[int, ...]:
    wanted = set(terms(name))
    return tuple(number for number, label in enumerate(labels, start=1) if wanted and wanted <= set(terms(label)))
