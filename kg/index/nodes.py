"""Every source's rows, joined: IRIs become positions in one sorted list of nodes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from kg.index.output import Array
from kg.iris import entity_id
from kg.layout import Source
from kg.sources import SCHEMAS, table_path

# Rows turned into Python objects at a time.
SLICE = 50_000


class Nodes:
    def __init__(self, folder: Path, sources: Sequence[Source]) -> None:
        self._folder, self._sources = folder, sources
        self.ids = np.empty(0, np.int64)
        for source in sources:
            ids = pq.read_table(table_path(folder, source, "nodes"), columns=["id"])["id"].to_numpy()
            ids = np.sort(np.concatenate([self.ids, ids]))
            self.ids = ids[np.diff(ids, prepend=-1) != 0]
        self.iris = self._read_iris()
        edges = [np.stack([self._at(column) for column in batch.columns]) for _, batch in self._batches("edges")]
        self.subjects, self.predicates, self.objects = np.concatenate([np.empty((3, 0), np.int32), *edges], axis=1)
        texts = list(self._batches("texts"))
        table = pa.Table.from_batches([batch for _, batch in texts], SCHEMAS["texts"])
        self.text_owners = self._at(table["id"])
        self.text_roles: Array = table["role"].to_numpy()
        self.texts = table["text"].combine_chunks()
        teams = np.array([source.vocabulary is not None for source, _ in texts], bool)
        self.text_is_teams = np.repeat(teams, [len(batch) for _, batch in texts])
        self.in_vocabulary = np.zeros(len(self), bool)
        for _, batch in self._batches("nodes", teams_only=True):
            self.in_vocabulary[self._at(batch["id"])] = True

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, nodes: Array, *iris: str) -> Array:
        """Whether each node is one of these IRIs."""
        marked: Array = np.isin(self.ids, [entity_id(iri) for iri in iris])[nodes]
        return marked

    def edges(self, *predicates: str) -> tuple[Array, Array]:
        chosen = self.among(self.predicates, *predicates)
        return self.subjects[chosen], self.objects[chosen]

    def _at(self, ids: pa.Array) -> Array:
        wanted = ids.to_numpy()
        order = np.argsort(wanted)  # searching in order is several times kinder to the cache
        nodes = np.empty(len(wanted), np.int32)
        nodes[order] = np.searchsorted(self.ids, wanted[order])
        return nodes

    def _batches(self, table: str, teams_only: bool = False) -> Iterator[tuple[Source, pa.RecordBatch]]:
        for source in self._sources:
            if source.vocabulary is not None or not teams_only:
                with pq.ParquetFile(table_path(self._folder, source, table)) as file:
                    for group in range(file.num_row_groups):  # one for each batch of triples
                        yield from ((source, batch) for batch in file.read_row_group(group).to_batches())

    def _read_iris(self) -> pa.Array:
        seen = np.zeros(len(self), bool)
        places, parts = [np.empty(0, np.int32)], []
        for _, batch in self._batches("nodes"):
            nodes = self._at(batch["id"])
            new = ~seen[nodes]
            seen[nodes] = True
            places.append(nodes[new])
            parts.append(batch["iri"].filter(new))
        return pa.chunked_array(parts, pa.large_string()).combine_chunks().take(np.argsort(np.concatenate(places)))


def each(strings: pa.Array, rows: Array | None = None) -> Iterator[str]:
    """The strings, or those at `rows`, without ever holding them all as Python objects."""
    for start in range(0, len(strings if rows is None else rows), SLICE):
        part = strings[start : start + SLICE] if rows is None else strings.take(rows[start : start + SLICE])
        yield from part.to_pylist()
