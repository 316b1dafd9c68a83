"""One version's entities and the links between them, addressed by row."""

from collections.abc import Sequence
from pathlib import Path

from kg.columns import Runs, Strings, int32s, int64s, octets, position_of


class Adjacency:
    """For each row, some other rows."""

    def __init__(self, folder: Path, runs: str, rows: str) -> None:
        self.runs = Runs(folder, runs)
        self._rows = int32s(folder, rows)

    def __getitem__(self, row: int) -> Sequence[int]:
        run = self.runs[row]
        return self._rows[run.start : run.stop]


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.ids = int64s(folder, "entity.id")
        self.iris = Strings(folder, "entity.iri")
        self.labels = Strings(folder, "entity.label")
        self.natures = octets(folder, "entity.nature")
        self.prominence = int32s(folder, "entity.prominence")
        self.ranking = int32s(folder, "entity.ranking")
        self.neighbours = Adjacency(folder, "entity.neighbours", "neighbour.row")
        self.broader = Adjacency(folder, "entity.broader", "broader.row")
        self.narrower = Adjacency(folder, "entity.narrower", "narrower.row")
        self._relations = int32s(folder, "neighbour.relation")
        self._predicates = Strings(folder, "relation.iri")
        self._redirect_ids = int64s(folder, "redirect.id")
        self._redirect_rows = int32s(folder, "redirect.row")

    def row(self, id: int) -> int | None:
        """An entity's row. A redirect's id gives its target's, so ids stored before a page moved still work."""
        row = position_of(self.ids, id)
        if row is None and (redirect := position_of(self._redirect_ids, id)) is not None:
            return self._redirect_rows[redirect]
        return row

    def relations(self, row: int) -> list[tuple[str, bool]]:
        """For each of the row's neighbours, the predicate and whether the neighbour is its subject."""
        relations = (self._relations[position] for position in self.neighbours.runs[row])
        return [(self._predicates[relation // 2], bool(relation % 2)) for relation in relations]
