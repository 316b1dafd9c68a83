"""What a Ray worker runs: the stages of local indexing, on a copy of the encoder and graph that each node keeps."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs
import ray

from kg import layout
from kg.graph import Graph
from search.documents import Document
from search.encoders.cache import start
from search.encoders.model import Encoder, Model, Vectors
from search.errors import SearchError
from search.index.rows import Filed
from search.index.stages import Rows, analysed, encoded, linked
from search.parcels import unpacked
from search.readers.isolation import Parser
from search.readers.reading import Item, Options

MOST_TEXT = 128 << 20  # characters that one file may give here; the driver streams a larger one itself

_parser = Parser()


@dataclass(frozen=True)
class Parcel:
    """A folder in Ray's object store. Its name stands for its content."""

    name: str
    pieces: tuple[Any, ...]

    def folder(self) -> Path:
        own = os.environ.get("RESCATTER_CACHE") or platformdirs.user_cache_path("rescatter", appauthor=False)
        return unpacked(Path(own, "ray", self.name), lambda: map(ray.get, self.pieces))


def release() -> str:
    return version("rescatter")


def read(data: bytes, address: str, options: Options) -> tuple[list[Item], SearchError | None] | None:
    """A file's items, and the error that ended them; or None if they are too many to send back."""
    items, size = [], 0
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, Path(address).name)).write_bytes(data)
        try:
            for item in _parser.read(str(path), options, address):
                items.append(item)
                if (size := size + (len(item.text) if isinstance(item, Document) else 0) + 500) > MOST_TEXT:
                    return None
        except SearchError as error:
            return items, error
    return items, None


def analyse(documents: Mapping[int, Filed], model: Parcel, graph: Parcel | None, wanted: str) -> Rows:
    if release() != wanted:
        raise SearchError(f"A Ray node has Rescatter {release()}, and this machine {wanted}. Install the same on all.")
    mentions = linked(documents, _graph(graph.folder()) if graph else None)
    return replace(analysed(documents, _model(model.folder())), mentions=mentions)


def encode(rows: Rows, model: Parcel, int8: bool, known: dict[int, Vectors]) -> Rows:
    return encoded(rows, _encoder(model.folder(), int8), known)


_model = cache(Model.read)


@cache
def _graph(folder: Path) -> Graph:
    return Graph(folder, layout.Manifest.read(folder, next((folder / "versions").iterdir()).name))


@cache
def _encoder(folder: Path, int8: bool) -> Encoder:
    return start(_model(folder), int8, threads=1)
