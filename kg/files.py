"""Finding the RDF files among the paths that a user names."""

import bz2
import gzip
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import RdfFormat

from kg.errors import GraphError

FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".ttl": RdfFormat.TURTLE,
    ".nq": RdfFormat.N_QUADS,
    ".tql": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
DECOMPRESSORS: dict[str, Callable[[BinaryIO], BufferedIOBase]] = {
    ".bz2": bz2.BZ2File,
    ".bzip2": bz2.BZ2File,
    ".gz": lambda raw: gzip.GzipFile(fileobj=raw),
}
# Excerpts kept beside the real data are not part of it.
_SIDE_FOLDER = re.compile(r"(?:.*[-_ .])?(?:samples?|examples?|tests?|fixtures?)", re.IGNORECASE)


@dataclass(frozen=True)
class RdfFile:
    path: Path
    named: bool  # by the user, rather than found in a folder

    @property
    def format(self) -> RdfFormat:
        return FORMATS[uncompressed(self.path).suffix.lower()]

    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def discover(paths: Sequence[Path], graph: Path) -> tuple[list[RdfFile], dict[Path, str]]:
    """The files to load, and the reason for each thing in a folder that is passed over."""
    files: dict[Path, RdfFile] = {}
    skipped: dict[Path, str] = {}
    for path in (path.resolve() for path in paths):
        if path.is_dir():
            for found in _walk(path, graph.resolve(), skipped):
                files.setdefault(found, RdfFile(found, named=False))
        elif not path.is_file():
            raise GraphError(f"There is no file or folder {path}; check the path.")
        elif _is_rdf(path):
            files[path] = RdfFile(path, named=True)
        else:
            raise GraphError(f"{path.name} is not an RDF file; name one that ends in {', '.join(FORMATS)}.")
    return list(files.values()), skipped


def _is_rdf(path: Path) -> bool:
    return uncompressed(path).suffix.lower() in FORMATS


def _walk(folder: Path, graph: Path, skipped: dict[Path, str]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path == graph:
            continue
        if path.is_file() and _is_rdf(path):
            yield path
        elif not path.is_dir():
            skipped[path] = "not an RDF file"
        elif path.is_symlink():
            skipped[path] = "a link to a folder; name it to load it"
        elif _SIDE_FOLDER.fullmatch(path.name):
            skipped[path] = "a folder of samples; name it to load it"
        else:
            yield from _walk(path, graph, skipped)
