"""The graph's folder: immutable sources and versions, and the pointer that publishes one version.

CURRENT              the published version's id, replaced atomically
versions/ID/         a manifest and the lookup tables made from its sources
sources/ID/          one input file: its Oxigraph store and the rows that the tables are made from
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from kg.errors import GraphError

if sys.platform != "win32":
    import fcntl

LOAD_LOCK = "load.lock"
FORMAT = 1
POINTER = "CURRENT"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Source:
    """One loaded file."""

    id: str
    path: str
    digest: str  # of the file's bytes
    core: str  # digest of the entities that it was cut down to; empty if it was kept whole
    triples: int
    bad_lines: int
    date: str | None
    vocabulary: str | None  # the name to credit; None for DBpedia's own files
    imports: list[str]


@dataclass(frozen=True)
class Manifest:
    version: str
    sources: list[Source]
    entities: int
    names: int

    @property
    def triples(self) -> int:
        return sum(source.triples for source in self.sources)

    def write(self, folder: Path) -> None:
        text = json.dumps({"format": FORMAT, **asdict(self)}, indent=1)
        (version_folder(folder, self.version) / MANIFEST).write_text(text, encoding="utf-8")

    @classmethod
    def read(cls, folder: Path, version: str) -> "Manifest":
        try:
            fields = json.loads((version_folder(folder, version) / MANIFEST).read_bytes())
            if fields["format"] > FORMAT:
                raise GraphError(f"The knowledge graph in {folder} is from a newer release; upgrade Rescatter.")
            sources = [Source(**source) for source in fields["sources"]]
            return cls(version, sources, fields["entities"], fields["names"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(folder) from error


def damaged(folder: Path) -> GraphError:
    return GraphError(f"The knowledge graph in {folder} cannot be read; delete that folder and load it again.")


def version_folder(folder: Path, version: str) -> Path:
    return folder / "versions" / version


def source_folder(folder: Path, source: str) -> Path:
    return folder / "sources" / source


def new_id() -> str:
    return os.urandom(8).hex()


def published(folder: Path) -> str | None:
    """The current version's id, or None if nothing has been loaded. One small read."""
    try:
        return (folder / POINTER).read_text(encoding="ascii").strip() or None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise damaged(folder) from error


def publish(folder: Path, manifest: Manifest) -> None:
    """Make a finished version the current one, once all of it is on disk."""
    manifest.write(folder)
    pointer = folder / f"{POINTER}.new"
    pointer.write_text(manifest.version, encoding="ascii")
    parts = [version_folder(folder, manifest.version), *(source_folder(folder, s.id) for s in manifest.sources)]
    for path in [*(path for part in parts for path in part.iterdir() if path.is_file()), pointer]:
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    pointer.replace(folder / POINTER)


def lease(folder: Path, version: str) -> BinaryIO | None:
    """Keep a version from being swept while the returned file is open. None if it is gone already."""
    path = version_folder(folder, version) / MANIFEST
    try:
        file = path.open("rb")
    except OSError:
        return None
    if sys.platform != "win32":  # Windows refuses to delete an open file, which has the same effect
        fcntl.flock(file, fcntl.LOCK_SH)
    if path.exists():
        return file
    file.close()
    return None


def sweep(folder: Path) -> None:
    """Delete what no reader uses: old versions, and whatever interrupted loads left. Needs the load lock."""
    current = published(folder)
    needed = {source.id for source in Manifest.read(folder, current).sources} if current else set()
    for version in _children(folder / "versions"):
        if version.name == current:
            continue
        if _retire(version):
            shutil.rmtree(version, ignore_errors=True)
        else:
            needed |= {source.id for source in Manifest.read(folder, version.name).sources}
    for source in _children(folder / "sources"):
        if source.name not in needed:
            shutil.rmtree(source, ignore_errors=True)


def _children(parent: Path) -> Iterator[Path]:
    """Only folders named by `new_id`, so that a graph put in a folder of the user's never deletes their files."""
    return parent.glob("[0-9a-f]" * len(new_id()))


def _retire(version: Path) -> bool:
    manifest = version / MANIFEST
    try:
        with suppress(FileNotFoundError):
            if sys.platform == "win32":
                manifest.unlink()
            else:
                with manifest.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    manifest.unlink()
    except (BlockingIOError, PermissionError):
        return False
    return True
