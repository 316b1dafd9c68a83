"""What replicas need besides a shared index, kept in it: the encoder, the graph and WordNet's table.

Each is a table of pieces that is written once, so the index's address and credentials are all that a replica needs.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from kg import layout
from search.encoders.cache import ModelCache
from search.encoders.model import EXPORT_FORMAT, EncoderId, Model
from search.errors import SearchError
from search.index.catalog import Catalog
from search.parcels import Piece, pack, unpacked

_PREFIX = "copy_"
_SCHEMA = pa.schema({"path": pa.string(), "data": pa.large_binary()})


class Copies:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def has(self, name: str) -> bool:
        return self.catalog.find(_PREFIX + name) is not None

    def send(self, name: str, folder: Path, files: Iterable[Path] | None = None) -> None:
        """A table appears only when all of it is written."""
        if not self.has(name):
            batches = (pa.record_batch([[path], [data]], schema=_SCHEMA) for path, data in pack(folder, files))
            pieces = pa.RecordBatchReader.from_batches(_SCHEMA, batches)
            self.catalog.database.create_table(_PREFIX + name, pieces, mode="overwrite")

    def fetch(self, name: str, folder: Path) -> Path:
        return unpacked(folder, partial(self._pieces, name))

    def drop(self, kind: str, kept: Container[str]) -> None:
        for table in self.catalog.database.list_tables().tables:
            if table.startswith(_PREFIX + kind) and table.removeprefix(_PREFIX) not in kept:
                self.catalog.database.drop_table(table)

    def _pieces(self, name: str) -> Iterator[Piece]:
        if (table := self.catalog.find(_PREFIX + name)) is None:
            raise SearchError(f"The index has no copy of {name}. If it has just been replaced, try again.")
        for at in range(table.count_rows()):  # a scan would read far ahead, into memory
            (row,) = table.take_offsets([at]).to_list()
            yield row["path"], row["data"]


class SharedModels(ModelCache):
    """Every machine runs the very files that the first writer exported, and none needs the model hub."""

    def __init__(self, cache: Path, announce: Callable[[str], None], copies: Copies, folder: Path) -> None:
        super().__init__(cache, announce)
        self._copies, self._copied = copies, folder

    def fingerprint(self, name: str) -> str:
        recorded = self._copies.catalog.state().encoder
        known = recorded and recorded.model == name and not Path(name).is_dir()
        return recorded.fingerprint if recorded and known else super().fingerprint(name)

    def recorded(self, recorded: EncoderId) -> Model:
        name = _name_of(recorded)
        if not self._copies.has(name):
            self._copies.send(name, super().recorded(recorded).folder)
        return Model.read(self._copies.fetch(name, self._copied / name))

    def drop_unused(self) -> None:
        """The caller holds the write lock."""
        state = self._copies.catalog.state()
        used = filter(None, [state.encoder, state.rebuild.encoder if state.rebuild else None])
        self._copies.drop("encoder_", set(map(_name_of, used)))


def _name_of(encoder: EncoderId) -> str:
    return f"encoder_{EXPORT_FORMAT}_{encoder.fingerprint}"


class SharedGraph:
    """A folder that follows the published graph. Loads are made in it too, under the index's write lock."""

    def __init__(self, copies: Copies, folder: Path) -> None:
        self._copies, self._catalog, self._folder = copies, copies.catalog, folder
        self._followed = folder / "FOLLOWED"  # the last version seen, so that a load is not undone before it is sent

    def pull(self) -> None:
        if not self._is_behind():
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._folder / layout.LOAD_LOCK):
            if self._is_behind() and (version := self._catalog.state().graph):
                self._copies.fetch(f"graph_{version}", layout.version_folder(self._folder, version))
                manifest = layout.Manifest.read(self._folder, version)
                for source in manifest.sources:
                    self._copies.fetch(f"graph_{source.id}", layout.source_folder(self._folder, source.id))
                layout.publish(self._folder, manifest)
                self._followed.write_text(version, encoding="ascii")
                layout.sweep(self._folder)

    def push(self, folder: Path) -> None:
        """Publish a folder's graph, sending only the parts that are new. The caller holds the write lock."""
        if (version := layout.published(folder)) is None or version == self._catalog.state().graph:
            return
        sources = layout.Manifest.read(folder, version).sources
        parts = [*(layout.source_folder(folder, each.id) for each in sources), layout.version_folder(folder, version)]
        for part in parts:
            self._copies.send(f"graph_{part.name}", part)
        state = self._catalog.state()
        self._catalog.publish(replace(state, graph=version, publication=state.publication + 1))
        self._copies.drop("graph_", {f"graph_{part.name}" for part in parts})
        self.pull()

    def _is_behind(self) -> bool:
        followed = self._followed.read_text(encoding="ascii") if self._followed.exists() else None
        return self._catalog.state().graph not in (None, followed)
