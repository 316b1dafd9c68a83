"""The entities that some words could name, and how much support each needs, judged by the words alone."""

import math
import re
from typing import NamedTuple

from kg.codes import Naming, Nature
from kg.lexicon import Lexicon, Sense
from kg.linking.context import HUB
from kg.words import fold, initials, split, word_list

# A sense's prior is ln(prominence), plus this for a title or redirect: that is Wikipedia's own choice of main sense.
MAIN_SENSE_PRIOR = 1.5
# A team's own term outranks anything in DBpedia.
TERM_PRIOR = 100.0
# The prominence from which a name needs no support from the rest of the text. Chance matches are the more likely the
# shorter the name is and the further from the title.
SURE_PHRASE = 3
SURE_WORD = 15
SURE_SHORTENED = 100
SURE_TWO_LETTERS = 300
# ... provided that its prior is this far ahead of the next sense's.
SURE_LEAD = 1.0
# One word that is also a personal name needs this much prominence for each person who bears it.
PROMINENCE_PER_BEARER = 15
# Redirects of one word shorter than this are mostly clippings (Univ, Subs) that mean something else in the next text.
SHORT_REDIRECT = 6
# Senses weighed against the likeliest; each costs a look at its neighbours.
RIVALS = 6
# Words that spread over more text than this are cells of a table, not a name.
MAX_CHARACTERS = 200
# The support that a name needs: none, one neighbour in the text, or two for a name that is easily something else.
SURE, LIKELY, DOUBTFUL = 0, 1, 2

_DERIVED = (Naming.SHORTENED, Naming.SURNAME)
_BREAKS = re.compile(r"[^\w\s\-‐‑–'’&+#\u0300-\u036f]|\n\s*\n|\s[-–']|[-–]\s|\t| {2}")
_INITIAL_STOP = re.compile(r"\b(\w|St|Mr|Dr|Mt|Jr|Inc|Co|vs?)\.")
_SOFT_WRAP = re.compile(r" *\r?\n *(?=\w)")


class Candidate(NamedTuple):
    sense: Sense
    prior: float
    needs: int


class Reading(NamedTuple):
    """What some words could mean, best first."""

    candidates: tuple[Candidate, ...]
    common: bool  # every word is an everyday one, so only the capitals make it a name
    term: bool  # the best is a team's own


class _Surface(NamedTuple):
    words: list[str]
    folded: list[str]
    letters: str  # the words run together
    common: bool

    @property
    def is_acronym(self) -> bool:
        return len(self.letters) > 1 and self.letters.isupper() and all(len(word) == 1 for word in self.words[1:])


def prior(sense: Sense) -> float:
    """Prominence stops counting at a hub's, or no context could turn a country into its team."""
    bonus = TERM_PRIOR if is_term(sense) else MAIN_SENSE_PRIOR * (sense.naming not in _DERIVED)
    return math.log1p(min(sense.prominence, HUB)) + bonus


def is_term(sense: Sense) -> bool:
    return sense.naming == Naming.VOCABULARY or sense.nature == Nature.TERM


def is_plain(sense: Sense) -> bool:
    """Keys drop punctuation, so `.uk` and `Apple //` would otherwise pass for words."""
    return is_term(sense) or (sense.name[0].isalnum() and (sense.name[-1].isalnum() or sense.name[-1] in ".)!?+#'"))


def read(lexicon: Lexicon, text: str) -> Reading | None:
    """The senses that fit the words as they are written; None if none does."""
    if len(text) > MAX_CHARACTERS:
        return None
    words = split(text)[1::2]
    folded = list(map(fold, words))
    surface = _Surface(words, folded, "".join(words), all(lexicon.use(word).common for word in folded))
    breaks = set(_BREAKS.findall(_SOFT_WRAP.sub(" ", _INITIAL_STOP.sub(r"\1", text)))) if len(words) > 1 else set()
    senses = [
        sense
        for sense in lexicon.senses(" ".join(folded) + " ")
        if breaks.issubset(sense.name) and is_plain(sense) and _fits(lexicon, sense, surface)
    ]
    if not senses:
        return None
    best, *others = sorted(senses, key=prior, reverse=True)
    leads = not others or is_term(best) or prior(best) - prior(others[0]) >= SURE_LEAD
    candidates = (
        Candidate(
            sense, prior(sense), max(_needs(lexicon, sense, surface), SURE if leads and sense is best else LIKELY)
        )
        for sense in (best, *(other for other in others[:RIVALS] if other.prominence > 1))
    )
    return Reading(tuple(candidates), surface.common, is_term(best))


def _fits(lexicon: Lexicon, sense: Sense, surface: _Surface) -> bool:
    words, folded, letters, common = surface
    function = word_list("function")
    if is_term(sense):  # written in any case, unless it is an acronym
        return surface.is_acronym if sense.name.isupper() and sense.name.isalpha() else not function.issuperset(folded)
    if all(word in word_list("calendar") or word.isdigit() for word in folded):
        return False
    if surface.is_acronym and sense.name.replace(".", "") == letters:
        return True
    if len(letters) < 3 or function.issuperset(folded):
        return len(words) > 1 and sense.naming == Naming.TITLE and words == sense.name.split()
    if len(words) == 1:
        if sense.name.isupper():  # some papers write Nato and Uefa
            return len(letters) > 3 and not common
        if letters.isupper() and (common or (len(letters) < SHORT_REDIRECT and sense.naming != Naming.REDIRECT)):
            return False
        return folded[0] not in word_list("titles")
    if _is_topic(sense) and " ".join(folded) + " " in lexicon.phrases:
        return True
    if folded[0] in function or folded[-1] in function:
        return sense.naming != Naming.REDIRECT and words == split(sense.name)[1::2]
    return not words[0].islower() and not words[-1].islower() and folded[0] not in ("mr", "mrs", "ms", "miss")


def _is_topic(sense: Sense) -> bool:
    titled = sense.naming in (Naming.TITLE, Naming.INFLECTED)
    return titled and sense.nature == Nature.UNKNOWN and sense.name[1:].islower()


def _needs(lexicon: Lexicon, sense: Sense, surface: _Surface) -> int:
    if is_term(sense):
        return SURE
    if surface.is_acronym and len(surface.letters) < SHORT_REDIRECT:
        return _acronym_needs(lexicon, sense, surface)
    if len(surface.words) == 1:
        return _word_needs(lexicon, sense, surface)
    if surface.common and sense.nature == Nature.WORK:
        return LIKELY
    if surface.common and sense.naming == Naming.REDIRECT and lexicon.label(sense.row)[1:].islower():
        return DOUBTFUL  # capitals, yet it leads to a common noun: Program Manager is not program management
    return SURE if sense.prominence >= (SURE_SHORTENED if sense.naming in _DERIVED else SURE_PHRASE) else LIKELY


def _acronym_needs(lexicon: Lexicon, sense: Sense, surface: _Surface) -> int:
    """Redirects may have lost their case, so one is trusted as an acronym only if it has the title's initials."""
    if len(surface.letters) == 2 and surface.letters.isalpha():
        return SURE if sense.prominence >= SURE_TWO_LETTERS else DOUBTFUL
    if not sense.name.isupper() and surface.letters != initials(lexicon.label(sense.row).title()):
        return DOUBTFUL
    needed = SURE_WORD if sense.naming == Naming.TITLE or len(surface.letters) > 3 else SURE_SHORTENED
    return SURE if sense.prominence >= needed and sense.naming not in _DERIVED else LIKELY


def _word_needs(lexicon: Lexicon, sense: Sense, surface: _Surface) -> int:
    word = surface.folded[0]
    use = lexicon.use(word)
    if sense.nature == Nature.PERSON:
        known = sense.naming not in _DERIVED and sense.prominence >= max(SURE_SHORTENED, use.given_names)
        return DOUBTFUL if surface.common or use.given_names > use.surnames + SURE_WORD else SURE if known else LIKELY
    if sense.prominence < PROMINENCE_PER_BEARER * (use.given_names + use.surnames):
        return LIKELY if sense.prominence >= SURE_SHORTENED else DOUBTFUL
    if surface.common or lexicon.use(word.removesuffix("s")).common:
        return LIKELY if sense.nature == Nature.ORGANISATION or sense.prominence >= SURE_SHORTENED else DOUBTFUL
    if sense.naming == Naming.REDIRECT and (
        len(word) < SHORT_REDIRECT or lexicon.use(fold(lexicon.label(sense.row))).common
    ):
        return DOUBTFUL
    if sense.naming in _DERIVED or sense.nature == Nature.WORK:
        return LIKELY
    return SURE if sense.prominence >= SURE_WORD else LIKELY
