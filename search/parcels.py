"""A folder that never changes, as a stream of pieces: how models and graphs reach other machines."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from filelock import FileLock

from search.errors import SearchError

Piece = tuple[str, bytes]  # a file's path inside the folder, and its next bytes

PIECE_BYTES = 8 << 20


def pack(folder: Path, files: Iterable[Path] | None = None) -> Iterator[Piece]:
    for path in sorted(each for each in files or folder.rglob("*") if each.is_file()):
        with path.open("rb") as file:
            for _ in range(0, path.stat().st_size or 1, PIECE_BYTES):
                yield path.relative_to(folder).as_posix(), file.read(PIECE_BYTES)


def unpacked(folder: Path, pieces: Callable[[], Iterable[Piece]]) -> Path:
    """The folder, made from the pieces unless it is there. It appears whole, and once however many ask."""
    if folder.exists():
        return folder
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = folder.parent / "unpacking"
    with FileLock(folder.parent / "unpacking.lock"):
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            for name, data in pieces():
                if not (path := (draft / name).resolve()).is_relative_to(draft.resolve()):
                    raise SearchError(f"The published copy of {folder.name} is damaged. Publish it again.")
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            draft.rename(folder)
    return folder
