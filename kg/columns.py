"""Memory-mapped columns: opening one reads nothing, and any thread may index it."""

import mmap
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path


def _mapped(path: Path) -> memoryview:
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b"")


def int64s(folder: Path, name: str) -> memoryview:
    return _mapped(folder / f"{name}.int64").cast("q")


def int32s(folder: Path, name: str) -> memoryview:
    return _mapped(folder / f"{name}.int32").cast("i")


def octets(folder: Path, name: str) -> memoryview:
    return _mapped(folder / f"{name}.uint8")


def position_of(ids: Sequence[int], id: int) -> int | None:
    """Where an id is in a sorted column."""
    position = bisect_left(ids, id)
    return position if position < len(ids) and ids[position] == id else None


class Runs:
    """For each row, a run of positions in other columns."""

    def __init__(self, folder: Path, name: str) -> None:
        self._starts = int64s(folder, f"{name}.starts")

    def __getitem__(self, row: int) -> range:
        return range(self._starts[row], self._starts[row + 1])


class Strings:
    def __init__(self, folder: Path, name: str) -> None:
        self._starts = int64s(folder, f"{name}.starts")
        self._bytes = octets(folder, name)

    def __getitem__(self, row: int) -> str:
        return str(self._bytes[self._starts[row] : self._starts[row + 1]], "utf-8")
