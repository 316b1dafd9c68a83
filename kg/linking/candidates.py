"""The entities that some words could name, judged by the words alone."""

import math
import re
from typing import NamedTuple

from kg.codes import Naming, Nature
from kg.lexicon import Lexicon, Sense
from kg.words import key, split, word_list

# A sense's prior is ln(1 + prominence) plus this: a title or redirect is Wikipedia's own choice of the main sense.
NAMING_PRIOR: dict[int, float] = {
    Naming.VOCABULARY: 20.0,
    Naming.TITLE: 1.5,
    Naming.REDIRECT: 1.5,
    Naming.SHORTENED: 0.0,
    Naming.ACRONYM: 0.0,
    Naming.SURNAME: 0.0,
    Naming.INFLECTED: 1.5,
}
# The prominence from which a name needs no support from the rest of the text. Chance matches are the more likely the
# shorter the name is and the further from the title.
SURE_WORD = 15
SURE_PHRASE = 3
SURE_SHORTENED = 100
SURE_ACRONYM = 500
# ... provided that its prior is this far ahead of the next sense's.
SURE_LEAD = 1.0
# One word that is also a personal name needs this much prominence for each person who bears it.
PROMINENCE_PER_BEARER = 15

_BREAKS = re.compile(r"[^\w\s\-‐‑–'’&+#\u0300-\u036f]|\n\s*\n|\s[-–']|[-–]\s|\t|\s{4}")
_INITIAL_STOP = re.compile(r"\b(\w|St|Mr|Dr|Mt|Jr|Inc|Co|vs?)\.")


class Candidate(NamedTuple):
    sense: Sense
    prior: float
    sure: bool  # enough to link without support from other entities


class Reading(NamedTuple):
    """What some words could mean, best first."""

    candidates: tuple[Candidate, ...]
    common: bool  # every word is an everyday one, so only the capitals make it a name


def prior(sense: Sense) -> float:
    return math.log1p(sense.prominence) + NAMING_PRIOR[Naming.VOCABULARY if is_term(sense) else sense.naming]


def is_term(sense: Sense) -> bool:
    return sense.naming == Naming.VOCABULARY or sense.nature == Nature.TERM


def read(lexicon: Lexicon, surface: str) -> Reading | None:
    """The senses that fit the words as they are written; None if none does."""
    words, found = split(surface)[1::2], key(surface)
    folded = found.split()
    breaks = set(_BREAKS.findall(_INITIAL_STOP.sub(r"\1", surface)))
    senses = [
        sense
        for sense in lexicon.senses(found)
        if breaks.issubset(sense.name)
        and (_term_fits(sense, surface, folded) if is_term(sense) else _name_fits(lexicon, sense, words, folded))
    ]
    if not senses:
        return None
    senses.sort(key=prior, reverse=True)
    common = all(lexicon.use(word).common for word in folded)
    leads = len(senses) == 1 or is_term(senses[0]) or prior(senses[0]) - prior(senses[1]) >= SURE_LEAD
    sure = leads and _is_sure(lexicon, senses[0], words, folded, common)
    return Reading(tuple(Candidate(sense, prior(sense), sure and sense is senses[0]) for sense in senses), common)


def _term_fits(sense: Sense, surface: str, folded: list[str]) -> bool:
    """A team's term is written in any case, unless it is an acronym that spells a word."""
    if sense.name.isupper() and sense.name.isalpha():
        return surface.isupper() and len(surface) > 1
    return not word_list("function").issuperset(folded)


def _name_fits(lexicon: Lexicon, sense: Sense, words: list[str], folded: list[str]) -> bool:
    function, written = word_list("function"), "".join(words)
    if written.isupper() and all(len(word) == 1 for word in words[1:]) and len(written) > 1:
        acronym = sense.name.replace(".", "") == written
        if acronym or len(words) > 1 or len(written) < 5 or lexicon.use(folded[0]).common:
            return acronym or (sense.naming == Naming.REDIRECT and len(written) > 2 and _abbreviates(lexicon, folded))
    if len(written) < 3 or written.isdigit() or function.issuperset(folded):
        return False
    if not word_list("calendar").isdisjoint(folded) and all(w in word_list("calendar") or w.isdigit() for w in folded):
        return False
    if len(words) == 1:
        if sense.name.isupper() and (len(written) < 4 or lexicon.use(folded[0]).common):
            return False
        return folded[0] not in word_list("titles") and sense.naming != Naming.INFLECTED
    if _is_topic(sense) and " ".join(folded) + " " in lexicon.phrases:
        return True
    if folded[0] in function or folded[-1] in function:
        return split(sense.name)[1::2] == words and sense.naming != Naming.REDIRECT
    return not words[0].islower() and not words[-1].islower() and folded[0] not in ("mr", "mrs", "ms", "miss")


def _abbreviates(lexicon: Lexicon, folded: list[str]) -> bool:
    """Redirects may have lost their case, so one in capitals counts only if it spells no word or name."""
    use = lexicon.use("".join(folded))
    return not (use.common or use.given_names or use.surnames or "".join(folded) in word_list("calendar"))


def _is_topic(sense: Sense) -> bool:
    return (
        sense.nature == Nature.UNKNOWN and sense.naming in (Naming.TITLE, Naming.INFLECTED) and sense.name[1:].islower()
    )


def _is_sure(lexicon: Lexicon, sense: Sense, words: list[str], folded: list[str], common: bool) -> bool:
    if is_term(sense):
        return True
    if sense.naming == Naming.ACRONYM:
        return sense.prominence >= SURE_ACRONYM
    if sense.naming == Naming.SURNAME or (sense.nature == Nature.WORK and (common or len(words) == 1)):
        return False
    if len(words) > 1:
        return sense.prominence >= (SURE_SHORTENED if sense.naming == Naming.SHORTENED else SURE_PHRASE)
    use = lexicon.use(folded[0])
    needed = SURE_SHORTENED if sense.naming == Naming.SHORTENED else SURE_WORD
    if sense.nature != Nature.PERSON:
        needed = max(needed, PROMINENCE_PER_BEARER * (use.given_names + use.surnames))
    return sense.prominence >= needed and (not common or (sense.name.isupper() and words[0].isupper()))
