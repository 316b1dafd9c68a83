"""Which of an asker's documents mention which entities."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from search.index.rows import Ints, ints, runs


class Mentions:
    """One row for each entity of each document, in entity order. Documents are their positions in the corpus."""

    def __init__(self, table: pa.Table, positions: Ints) -> None:
        order = np.argsort(ints(table["entity"]), kind="stable")
        self.entities, self.positions = ints(table["entity"])[order], positions[order]
        self._names = table["name"].combine_chunks().dictionary_encode().take(order)

    def documents(self, entities: int | Ints) -> Ints:
        """A document comes once for each of the entities that it mentions."""
        return self.positions[runs(*self._spans(np.atleast_1d(entities)))]

    def counts(self, entities: Ints, within: NDArray[np.bool_] | None = None) -> Ints:
        starts, lengths = self._spans(entities)
        if within is None:
            return lengths
        inside = within[self.positions[runs(starts, lengths)]]
        return np.bincount(np.repeat(np.arange(len(entities)), lengths)[inside], minlength=len(entities))

    def among(self, entities: Ints) -> list[int]:
        """Those that some document mentions."""
        return list(entities[self.counts(entities) > 0].tolist())

    def within(self, documents: NDArray[np.bool_]) -> tuple[Ints, Ints]:
        """The entities of some documents, and how many of the documents mention each."""
        return np.unique(self.entities[documents[self.positions]], return_counts=True)

    def containing(self, text: str, documents: NDArray[np.bool_], fewest: int) -> list[int]:
        """The entities that at least so many of the documents call by a name with this text in it, commonest first."""
        rows = np.flatnonzero(documents[self.positions])
        held = pc.match_substring(self._names.take(rows).dictionary_decode(), text, ignore_case=True).to_numpy(
            zero_copy_only=False
        )
        return [
            entity for entity, count in Counter(self.entities[rows[held]].tolist()).most_common() if count >= fewest
        ]

    def by_document(self, documents: NDArray[np.bool_]) -> list[tuple[int, int]]:
        """Each position and entity."""
        rows = documents[self.positions]
        return list(zip(self.positions[rows].tolist(), self.entities[rows].tolist(), strict=True))

    def names(self, entity: int) -> list[str]:
        """What documents call the entity when they first mention it, the commonest first."""
        (start,), (length,) = self._spans(np.array([entity]))
        counts = Counter(self._names[start : start + length].to_pylist())
        return sorted(counts, key=lambda name: (-counts[name], name))

    def _spans(self, entities: Ints) -> tuple[Ints, Ints]:
        starts = np.searchsorted(self.entities, entities)
        return starts, np.searchsorted(self.entities, entities, side="right") - starts
