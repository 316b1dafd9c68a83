"""Linking a document: sure names first, then the rest in their light."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from kg.catalogue import Catalogue
from kg.codes import Nature
from kg.lexicon import CACHED, Lexicon, Sense
from kg.linking.candidates import DOUBTFUL, SURE, Candidate, read
from kg.linking.context import SUPPORT_WEIGHT, Context
from kg.linking.spots import Setting, Spot, spot
from kg.linking.tokens import Tokens
from kg.words import initials, word_list

# This many different words of team sport make a text one about sport; fewer turn up in any text as figures of speech.
SPORT_WORDS = 4
# Only a text's most frequent entities vouch for others: a whole book would vouch for anything, and slowly.
ANCHORS = 100

_LOCATIVES = frozenset({"in", "at", "near", "from", "across", "around", "outside"})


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
            Link(self._catalogue.ids[row], tokens.starts[found.first], tokens.end(found.first, found.stop))
            for found in spots
            if (row := resolver.resolve(found)) is not None
        ]


def _sure_rows(spots: Iterable[Spot]) -> list[int]:
    bests = (found.reading.candidates[0] for found in spots if found.reading and found.setting is Setting.FREE)
    counts = Counter(best.sense.row for best in bests if best.needs == SURE)
    return [row for row, _ in counts.most_common(ANCHORS)]


class _Resolver:
    """One document's choices. The same words mean the same thing throughout."""

    def __init__(self, tokens: Tokens, spots: list[Spot], context: Context) -> None:
        self._tokens, self._context = tokens, context
        self._chosen: dict[str, Sense | None] = {}
        self._short_forms: dict[str, set[int | None]] = {}  # None stands for a name that the graph does not know
        self._surnames: set[str] = set()
        self._free_words = {tokens.words[found.first] for found in spots if found.setting is Setting.FREE}
        self._about_sport = len(word_list("sport").intersection(tokens.keys)) >= SPORT_WORDS
        for found in spots:
            self._learn(found)

    def resolve(self, found: Spot) -> int | None:
        word, single = self._tokens.words[found.first], found.stop - found.first == 1
        if found.setting is Setting.PART:
            return None
        if found.setting is Setting.FORCED:
            # Its capital says nothing here, so the document must use it as a name somewhere else.
            named = word in self._free_words or word in self._short_forms
            if not single or not named or word.isupper():
                return None
        if single and (meant := self._short_forms.get(word)) and not (found.reading and found.reading.term):
            return next(iter(meant)) if len(meant) == 1 else None
        sense = self._choose(found)
        return sense.row if sense and not self._stands_for_a_team(found, sense) else None

    def _stands_for_a_team(self, found: Spot, sense: Sense) -> bool:
        """In sport a place's name means its team, unless something is `in` the place."""
        located = found.first > 0 and self._tokens.keys[found.first - 1] in _LOCATIVES
        return self._about_sport and sense.nature == Nature.PLACE and not located

    def _learn(self, found: Spot) -> None:
        """Note the short forms that a full name licenses: `Blair` for Tony Blair, `IMF` for the fund."""
        tokens, last = self._tokens, self._tokens.words[found.stop - 1]
        if found.setting is Setting.TITLED:
            self._surnames.add(last)
        elif found.setting is Setting.PART:
            ends = not (tokens.joined(found.stop) and tokens.words[found.stop].istitle())
            if ends and tokens.joined(found.first) and tokens.words[found.first - 1].istitle():
                self._short_forms.setdefault(last, set()).add(None)
        elif found.setting is Setting.FREE and found.stop - found.first > 1 and not last.islower():
            sense = self._choose(found)
            surface = tokens.surface(found.first, found.stop)
            short = last if not sense or sense.nature == Nature.PERSON else initials(surface)
            if len(short) > 1:
                self._short_forms.setdefault(short, set()).add(sense.row if sense else None)

    def _choose(self, found: Spot) -> Sense | None:
        if not found.reading:
            return None
        surface = self._tokens.surface(found.first, found.stop)
        if surface not in self._chosen:
            candidates: Sequence[Candidate] = found.reading.candidates
            if surface in self._surnames and not found.reading.term:
                candidates = [each for each in candidates if each.sense.nature == Nature.PERSON]
            self._chosen[surface] = self._best(candidates)
        return self._chosen[surface]

    def _best(self, candidates: Sequence[Candidate]) -> Sense | None:
        if len(candidates) == 1 and candidates[0].needs == SURE:
            return candidates[0].sense
        support = self._context.support
        best = max(candidates, key=lambda each: each.prior + SUPPORT_WEIGHT * support(each.sense.row), default=None)
        if best is None:
            return None
        if candidates[0].needs == SURE:  # the text has to make a strong case against it
            return best.sense if support(best.sense.row) >= DOUBTFUL else candidates[0].sense
        return best.sense if support(best.sense.row) >= best.needs else None
