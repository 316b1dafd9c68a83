"""Linking a query, where case says nothing and every plausible sense is wanted."""

from dataclasses import dataclass

from kg.catalogue import Catalogue
from kg.codes import Naming, Nature
from kg.lexicon import Lexicon, Sense
from kg.linking.candidates import SURE_WORD, is_term, prior
from kg.linking.context import Context
from kg.linking.tokens import Tokens
from kg.words import word_list

# A neighbour among a query's other names counts for this much prior.
SUPPORT_WEIGHT = 2.0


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
        ids = tuple(catalogue.ids[sense.row] for sense in senses)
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
    if not whole and len(surface) < 2:
        return False
    if not common or (whole and not surface.islower()):
        return True
    # Everyday words mean the everyday thing, or something well known; never an obscure song or village.
    if sense.nature == Nature.WORK or sense.naming == Naming.SURNAME:
        return whole and len(keys) > 1 and sense.prominence >= SURE_WORD
    return sense.prominence >= SURE_WORD or (len(keys) > 1 and sense.naming <= Naming.REDIRECT)
