"""Linking a document: sure names first, then the rest in their light."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial

from kg.catalogue import Catalogue
from kg.codes import Naming, Nature
from kg.lexicon import CACHED, Lexicon, Sense
from kg.linking.candidates import Candidate, is_term, read
from kg.linking.context import Context
from kg.linking.spots import Setting, Spot, spot
from kg.linking.tokens import Tokens
from kg.words import initials

# Each supporting entity counts for as much as being e² (about seven) times as prominent.
SUPPORT_WEIGHT = 2.0


@dataclass(frozen=True, slots=True)
class Link:
    entity: int
    start: int
    end: int


class DocumentLinker:
    def __init__(self, catalogue: Catalogue, lexicon: Lexicon) -> None:
        self._catalogue, self._lexicon = catalogue, lexicon
        self._read = lru_cache(CACHED)(partial(read, lexicon))

    def link(self, text: str) -> list[Link]:
        tokens = Tokens(text)
        spots = list(spot(tokens, self._lexicon, self._read))
        resolver = _Resolver(tokens, spots, Context(self._catalogue, _sure_rows(spots)))
        return [
            Link(self._catalogue.ids[row], tokens.starts[found.first], tokens.ends[found.stop - 1])
            for found in spots
            if (row := resolver.resolve(found)) is not None
        ]


def _sure_rows(spots: Iterable[Spot]) -> set[int]:
    bests = (found.reading.candidates[0] for found in spots if found.reading and found.setting is Setting.FREE)
    return {best.sense.row for best in bests if best.sure}


class _Resolver:
    """One document's choices. Words mean the same wherever the document uses them in the same way."""

    def __init__(self, tokens: Tokens, spots: list[Spot], context: Context) -> None:
        self._tokens, self._context = tokens, context
        self._chosen: dict[tuple[str, bool], Sense | None] = {}
        self._short_forms: dict[str, set[int | None]] = {}  # None stands for someone whom the graph does not know
        self._people: set[int] = set()
        self._titled: set[str] = set()
        self._lower_case = set(tokens.words)
        for found in spots:
            self._learn(found)

    def resolve(self, found: Spot) -> int | None:
        word = self._tokens.words[found.first]
        if found.setting is Setting.PART:
            return None
        if found.stop - found.first > 1 or (found.reading and is_term(found.reading.candidates[0].sense)):
            sense = self._choose(found) if found.setting is Setting.FREE else None
            return sense.row if sense else None
        if found.setting is Setting.FORCED and (word.lower() in self._lower_case or word.isupper()):
            return None
        if meant := self._short_forms.get(word):
            return next(iter(meant)) if len(meant) == 1 else None
        sense = self._choose(found)
        return sense.row if sense else None

    def _learn(self, found: Spot) -> None:
        """Note the short forms that a full name licenses: `Blair` for Tony Blair, `IMF` for the fund."""
        tokens, last = self._tokens, self._tokens.words[found.stop - 1]
        if found.setting is Setting.TITLED:
            self._titled.add(last)
        elif found.setting is Setting.PART:
            if tokens.joined(found.first) and tokens.words[found.first - 1].istitle() and not self._continues(found):
                self._titled.add(last)
                self._short_forms.setdefault(last, set()).add(None)
        elif found.setting is Setting.FREE and found.stop - found.first > 1 and (sense := self._choose(found)):
            if sense.nature == Nature.PERSON:
                self._short_forms.setdefault(last, set()).add(sense.row)
            elif letters := initials(tokens.surface(found.first, found.stop)):
                self._short_forms.setdefault(letters, set()).add(sense.row)

    def _continues(self, found: Spot) -> bool:
        return self._tokens.joined(found.stop) and self._tokens.words[found.stop].istitle()

    def _choose(self, found: Spot) -> Sense | None:
        if not found.reading:
            return None
        surface = self._tokens.surface(found.first, found.stop)
        asked = surface, found.setting is Setting.FORCED
        if asked not in self._chosen:
            candidates = found.reading.candidates
            if surface in self._titled and not is_term(candidates[0].sense):
                candidates = tuple(each for each in candidates if each.sense.nature == Nature.PERSON)
            if found.reading.common and found.stop - found.first == 1 and candidates and not candidates[0].sure:
                candidates = tuple(each for each in candidates if _may_be_common(each.sense) and not asked[1])
            self._chosen[asked] = self._best(candidates)
        return self._chosen[asked]

    def _best(self, candidates: tuple[Candidate, ...]) -> Sense | None:
        if not candidates or (len(candidates) == 1 and candidates[0].sure):
            return candidates[0].sense if candidates else None
        supported = [(self._context.support(each.sense.row), each) for each in candidates]
        support, best = max(supported, key=lambda pair: SUPPORT_WEIGHT * pair[0] + pair[1].prior)
        return best.sense if best.sure or support >= 1 else None


def _may_be_common(sense: Sense) -> bool:
    return sense.nature != Nature.PERSON or sense.naming == Naming.SURNAME
