"""The published state of the index.

LanceDB is atomic only within a table. So one more table, of one row, names the version of every other table that
readers should see, and replacing that row publishes them all at once.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import lancedb
import pyarrow as pa
from lancedb.table import Table
from pydantic import TypeAdapter

from search.encoders.model import EncoderId
from search.errors import SearchError
from search.index.schema import TableName

FORMAT = 1


@dataclass(frozen=True)
class CollectionState:
    prefix: str  # of its tables' names
    versions: dict[TableName, int]
    documents: int
    passages: int
    roots: tuple[str, ...]  # the paths that were added
    graph: str | None  # the version of the graph that its mentions came from


@dataclass(frozen=True)
class State:
    format: int = FORMAT
    publication: int = 0
    encoder: EncoderId | None = None
    collections: dict[str, CollectionState] = field(default_factory=dict)


_STATE = TypeAdapter(State)


class Catalog:
    def __init__(self, location: Path | str) -> None:
        remote = "://" in str(location) and not str(location).startswith("file://")
        self.folder = None if remote else Path(str(location).removeprefix("file://")).expanduser()
        if self.folder:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = lancedb.connect(self.folder or location)
        self._table: Table | None = None
        self._seen = (0, State())

    def state(self) -> State:
        """The latest published state; cheap when nothing has changed."""
        if self._table is None:
            if "catalog" not in self.table_names():
                return State()
            self._table = self.database.open_table("catalog")
        self._table.checkout_latest()
        if (version := self._table.version) != self._seen[0]:
            self._seen = (version, _parse(self._table.to_arrow()["state"][0].as_py()))
        return self._seen[1]

    def publish(self, state: State) -> None:
        row = pa.table({"state": [_STATE.dump_json(state).decode()]})
        self.database.create_table("catalog", row, mode="overwrite")

    def table_names(self) -> list[str]:
        return list(self.database.list_tables().tables)

    def open(self, collection: CollectionState, name: TableName) -> Table:
        return self.database.open_table(f"{collection.prefix}_{name}", version=collection.versions[name])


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
