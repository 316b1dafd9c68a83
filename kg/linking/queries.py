"""Linking a query, where case says nothing and every plausible sense is wanted."""

import math
from dataclasses import dataclass

from kg.catalogue import Catalogue
from kg.codes import Naming, Nature
from kg.lexicon import Lexicon, Sense
from kg.linking.candidates import SURE_SHORTENED, SURE_WORD, is_plain, is_term, prior
from kg.linking.context import SUPPORT_WEIGHT, Context
from kg.linking.tokens import Tokens
from kg.words import word_list

# A sense whose prior is this far behind the best (about a fiftieth as prominent) is not what anyone meant.
SENSE_RANGE = 4.0


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    senses: tuple[int, ...]  # entity ids, best first


def link_query(text: str, catalogue: Catalogue, lexicon: Lexicon) -> list[Mention]:
    tokens = Tokens(text)
    spots: list[tuple[int, int, list[Sense]]] = []
    resume = 0
    for first in range(len(tokens)):
        if first < resume:
            continue
        for key in reversed(lexicon.keys.prefixes(tokens.window(first))):
            stop = first + key.count(" ")
            if senses := [s for s in lexicon.senses(key) if _plausible(s, tokens, lexicon, first, stop)]:
                spots.append((first, stop, sorted(senses, key=prior, reverse=True)))
                resume = stop
                break
    context = Context(catalogue, (senses[0].row for *_, senses in spots))
    mentions = []
    for first, stop, senses in spots:
        if len(spots) > 1 and len(senses) > 1:
            senses.sort(key=lambda sense: prior(sense) + SUPPORT_WEIGHT * context.support(sense.row), reverse=True)
        floor = -math.inf if is_term(senses[0]) else prior(senses[0]) - SENSE_RANGE
        ids = tuple(catalogue.ids[sense.row] for sense in senses if prior(sense) >= floor)
        mentions.append(Mention(tokens.starts[first], tokens.ends[stop - 1], ids))
    return mentions


def _plausible(sense: Sense, tokens: Tokens, lexicon: Lexicon, first: int, stop: int) -> bool:
    keys, function = tokens.keys[first:stop], word_list("function")
    surface, whole = tokens.surface(first, stop), len(keys) == len(tokens)
    common = all(lexicon.use(key).common for key in keys)
    if sense.name.isupper() and common:
        return surface.isupper() and len(surface) > 1
    if function.issuperset(keys):
        return whole and len(keys) > 1 and sense.naming == Naming.TITLE and sense.prominence >= SURE_WORD
    if is_term(sense):
        return True
    if not whole and (keys[0] in function or keys[-1] in function) and sense.naming != Naming.TITLE:
        return False
    if (not whole and len(surface) < 2) or surface.isdigit() or not is_plain(sense):
        return False
    if "-" in (tokens.gaps[first], tokens.gaps[stop]) or (sense.naming == Naming.SHORTENED and not sense.prominence):
        return False
    if not common or (whole and not surface.islower()):
        return True
    # Everyday words mean the everyday thing, or something well known; never an obscure song or village.
    if sense.naming == Naming.SURNAME:
        return sense.prominence >= SURE_SHORTENED
    if sense.nature == Nature.WORK:
        return whole and len(keys) > 1 and sense.prominence >= SURE_WORD
    return sense.prominence >= SURE_WORD or (len(keys) > 1 and sense.naming <= Naming.REDIRECT)
