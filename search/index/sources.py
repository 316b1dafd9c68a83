"""What the last run learnt of each file: enough to pass over one that has not changed, and to say what was skipped."""

from dataclasses import dataclass

import pyarrow as pa
from pydantic import TypeAdapter

from search.index.catalog import SOURCES, Catalog, State
from search.readers.faults import Fault


@dataclass(frozen=True)
class Source:
    stamp: int = 0
    likeness: int = 0
    mounted: bool = False
    documents: int = 0
    empty: int = 0
    faults: tuple[Fault, ...] = ()
    failed: bool = False  # none of it could be read


Sources = dict[str, dict[str, Source]]  # by collection and address

_SOURCES = TypeAdapter(dict[str, Source])
_SCHEMA = pa.schema({"collection": pa.string(), "sources": pa.large_binary()})  # as JSON


def read_sources(catalog: Catalog, state: State) -> Sources:
    rows = catalog.database.open_table(SOURCES, version=state.sources).to_arrow().to_pylist() if state.sources else ()
    return {row["collection"]: _SOURCES.validate_json(row["sources"]) for row in rows}


def write_sources(catalog: Catalog, sources: Sources) -> int:
    """Returns the version to publish."""
    rows = [{"collection": name, "sources": _SOURCES.dump_json(own)} for name, own in sources.items() if own]
    return int(catalog.database.create_table(SOURCES, pa.Table.from_pylist(rows, _SCHEMA), mode="overwrite").version)
