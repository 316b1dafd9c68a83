"""The published state of the index.

LanceDB is atomic only within a table. So one more table, of one row, names the version of every other table that
readers should see, and replacing that row publishes them all at once.
"""

import datetime
import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import lancedb
import pyarrow as pa
from lancedb.table import Table
from pydantic import TypeAdapter

from search.encoders.model import EncoderId
from search.errors import SearchError
from search.index.schema import TableName
from search.index.storage import is_shared, is_store_failure, storage_options
from search.readers.reading import Options

FORMAT = 1
CATALOG, SOURCES = "catalog", "sources"
HISTORY = datetime.timedelta(minutes=1)  # of the catalog, for a reader that is in the middle of opening it

_COLLECTION_TABLE = re.compile(r"(c[0-9a-f]{12})_\w+")


@dataclass(frozen=True)
class CollectionState:
    prefix: str  # of its tables' names
    versions: dict[TableName, int]
    documents: int
    passages: int
    graph: str | None  # the version of the graph that its mentions came from
    settled: bool  # not at a checkpoint: its tables are compacted and their indexes complete
    has_remnants: bool  # removed documents linger in its files


@dataclass(frozen=True, order=True)
class Root:
    """A path or site that was added."""

    collection: str
    address: str
    options: Options
    problem: str = ""  # why it could not be synced last time


@dataclass(frozen=True)
class Exclusion:
    """What was removed from under a root, and stays out."""

    collection: str
    address: str
    id: str | None

    def covers(self, source: str, own_id: str | None) -> bool:
        return is_under(source, self.address) and self.id in (None, own_id)


@dataclass(frozen=True)
class Rebuild:
    """The tables that a change of encoder has made so far."""

    encoder: EncoderId
    collections: dict[str, CollectionState]


@dataclass(frozen=True)
class State:
    format: int = FORMAT
    publication: int = 0
    encoder: EncoderId | None = None
    collections: dict[str, CollectionState] = field(default_factory=dict)
    roots: tuple[Root, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    sources: int = 0  # the version of that table
    rebuild: Rebuild | None = None
    graph: str | None = None  # of a shared index, the version that replicas copy


_STATE = TypeAdapter(State)


class Catalog:
    def __init__(self, location: Path | str, scratch: Path | None = None) -> None:
        address = str(location).removeprefix("file://")
        self.shared = is_shared(address)
        self.folder = None if "://" in address else Path(address).expanduser()
        if self.folder:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.scratch = self.folder or scratch  # for large temporary files: the system's own folder may be memory
        self.database = lancedb.connect(self.folder or address, storage_options=storage_options(address))
        self.guard: Callable[[], None] = lambda: None  # a writer calls it first; it raises if the lock has been lost
        self._table: Table | None = None
        self._seen = (0, State())

    def state(self) -> State:
        """The latest published state; cheap when nothing has changed."""
        if self._table is None:
            self._table = self.find(CATALOG)
        if self._table is None:
            return State()
        self._table.checkout_latest()
        if (version := self._table.version) != self._seen[0]:
            self._seen = (version, _parse(self._table.to_arrow()["state"][0].as_py()))
        return self._seen[1]

    def find(self, name: str) -> Table | None:
        try:
            return self.database.open_table(name)
        except ValueError as error:
            if is_store_failure(error) or "not found" not in str(error):
                raise
            return None

    def publish(self, state: State) -> None:
        self.guard()
        row = pa.table({"state": [_STATE.dump_json(state).decode()]})
        self.database.create_table(CATALOG, row, mode="overwrite")

    def unpublished_tables(self) -> list[str]:
        state = self.state()
        used = (*state.collections.values(), *(state.rebuild.collections.values() if state.rebuild else ()))
        names = filter(None, map(_COLLECTION_TABLE.fullmatch, self.database.list_tables().tables))
        return [name[0] for name in names if name[1] not in {each.prefix for each in used}]

    def sweep(self) -> None:
        """Drop the tables that have been replaced, or that an interrupted writer left."""
        for name in self.unpublished_tables():
            self.guard()
            self.database.drop_table(name)

    def drop_history(self) -> None:
        """Of the catalog and the sources, whose old versions hold the names of removed files."""
        if (state := self.state()).sources and (table := self.database.open_table(SOURCES)).version == state.sources:
            table.optimize(cleanup_older_than=datetime.timedelta(milliseconds=1), delete_unverified=True)
        if state.publication:
            self.database.open_table(CATALOG).optimize(cleanup_older_than=HISTORY)

    def open(self, collection: CollectionState, name: TableName) -> Table:
        return self.database.open_table(f"{collection.prefix}_{name}", version=collection.versions[name])


def is_under(address: str, root: str) -> bool:
    stem = root.rstrip("/" + os.sep)
    return address.startswith(stem) and address[len(stem) : len(stem) + 1] in ("", "/", os.sep)


def scan(table: Table, columns: Sequence[str], where: str | None = None, row_ids: bool = False) -> pa.Table:
    query = table.search().select(list(columns)).with_row_id(row_ids).limit(None)
    return (query.where(where) if where else query).to_arrow().combine_chunks()


def among(keys: Sequence[int]) -> str:
    """A filter on document keys. Only integers reach LanceDB's SQL."""
    return f"key IN ({','.join(str(int(key)) for key in keys)})"


def _parse(stored: str) -> State:
    if (found := json.loads(stored)["format"]) > FORMAT:
        raise SearchError(f"The index has format {found} and this release reads {FORMAT}. Upgrade Rescatter.")
    return _STATE.validate_json(stored)
