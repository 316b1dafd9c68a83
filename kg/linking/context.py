"""How much the entities already found in a text vouch for another."""

from collections.abc import Iterable

from kg.catalogue import Catalogue
from kg.codes import Nature

# Thousands of things are in, or from, an entity this prominent, so a link to or from it proves little.
HUB = 1000
# Such a link counts for this much, and so does a place for the people, firms and teams that happen to be there.
WEAK_SUPPORT = 1 / 3
# More support than this adds nothing, or the best-connected sense would always win.
FULL_SUPPORT = 3.0
# Against a prior of ln(prominence), each supporter is worth being about seven times as prominent.
SUPPORT_WEIGHT = 2.0


class Context:
    def __init__(self, catalogue: Catalogue, rows: Iterable[int]) -> None:
        self._catalogue = catalogue
        self._near = {row: frozenset(catalogue.neighbours[row]) for row in set(rows)}
        self._support: dict[int, float] = {}

    def support(self, row: int) -> float:
        """The number of other entities in the text that are next to this one in the graph, hubs counting for less."""
        if row not in self._support:
            # Neighbour lists are cut short, so a link may show from one end only.
            beside = self._near.keys() & self._catalogue.neighbours[row]
            beside.update(other for other, near in self._near.items() if row in near)
            self._support[row] = min(FULL_SUPPORT, sum(self._weight(row, other) for other in beside))
        return self._support[row]

    def _weight(self, row: int, other: int) -> float:
        prominence, natures = self._catalogue.prominence, self._catalogue.natures
        whereabouts = natures[other] == Nature.PLACE and natures[row] != Nature.PLACE
        return WEAK_SUPPORT if whereabouts or max(prominence[row], prominence[other]) >= HUB else 1.0
