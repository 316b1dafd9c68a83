"""How much the entities already found in a text vouch for another."""

from collections.abc import Iterable

from kg.catalogue import Catalogue

# Thousands of things are in, or from, an entity this prominent, so being its neighbour proves little.
HUB = 1000
HUB_SUPPORT = 0.34
# More support than this adds nothing, or the best-connected sense would always win.
FULL_SUPPORT = 3.0


class Context:
    def __init__(self, catalogue: Catalogue, rows: Iterable[int]) -> None:
        self._catalogue = catalogue
        self._rows = set(rows)
        self._near: dict[int, list[int]] | None = None

    def support(self, row: int) -> float:
        """The number of other entities in the text that are next to this one in the graph, hubs counting for less."""
        beside = self._rows.intersection(self._catalogue.neighbours[row])
        beside.update(self._vouchers().get(row, ()))
        prominence = self._catalogue.prominence
        return min(FULL_SUPPORT, sum(HUB_SUPPORT if prominence[other] >= HUB else 1.0 for other in beside))

    def _vouchers(self) -> dict[int, list[int]]:
        """Neighbour lists are cut short, so a link may show from one end only."""
        if self._near is None:
            self._near = {}
            for row in self._rows:
                for other in self._catalogue.neighbours[row]:
                    self._near.setdefault(other, []).append(row)
        return self._near
