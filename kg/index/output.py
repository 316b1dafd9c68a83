"""Writing the columns that `kg.columns` maps."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]


def write_numbers(folder: Path, name: str, values: Array, dtype: str) -> None:
    values.astype(dtype, copy=False).tofile(folder / f"{name}.{dtype}")


def write_runs(folder: Path, name: str, owners: Array, rows: int) -> None:
    """Where each row's run starts, in columns that are sorted by owner."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=rows))])
    write_numbers(folder, f"{name}.starts", starts, "int64")


def write_strings(folder: Path, name: str, strings: pa.Array) -> None:
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1] if len(strings) else np.zeros(1)
    write_numbers(folder, f"{name}.starts", starts, "int64")
    (folder / f"{name}.uint8").write_bytes(data or b"")


def run_starts(*columns: Array) -> Array:
    """For sorted columns, whether each position differs from the one before."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def ranks(starts: Array) -> Array:
    """Each position's place within its run, from 0."""
    positions = np.arange(len(starts), dtype=np.int32)
    return positions - np.maximum.accumulate(np.where(starts, positions, 0))
