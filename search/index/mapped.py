"""A large collection's passage rows, copied to local files and mapped into memory.

LanceDB takes some 25 microseconds for each cell that it reads out of order from a disk, and a request from an object
store; a turn reads 10,000 cells. The files have no names, so they go with the process however it ends.
"""

import mmap
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from search.index.rows import Ints, Ragged, find

_BYTE = np.dtype("u1")
_RAGGED = ("terms", "sentences", "phrases")


class MappedPassages:
    """It only grows, so a table that it has handed out stays valid, and a new publication adds just its new rows."""

    def __init__(self, folder: Path | None) -> None:
        names = ("start", "end", "vector", *_RAGGED)
        self._files = {name: tempfile.TemporaryFile(dir=folder) for name in names}  # noqa: SIM115
        self._lengths: dict[str, list[Ints]] = {name: [np.zeros(1, dtype=np.int64)] for name in _RAGGED}
        self._ids = np.empty(0, dtype=np.int64)
        self.intact = True  # until extending it fails part of the way

    def __len__(self) -> int:
        return len(self._ids)

    def places(self, ids: Ints) -> Ints:
        """Each id's row, or -1."""
        order = np.argsort(self._ids)
        return np.append(order, -1)[find(self._ids[order], ids)]

    def extend(self, batches: Iterable[tuple[Ints, pa.Table]]) -> None:
        """Add rows under ids that change whenever a row's content does. The copy must be intact."""
        self.intact, added = False, [self._ids]
        for ids, rows in batches:
            added.append(ids)
            for name, file in self._files.items():
                if name in _RAGGED:
                    cells = Ragged(rows[name], _BYTE)
                    self._lengths[name].append(cells.lengths)
                    file.write(cells.values.data)
                else:
                    column = rows[name].combine_chunks()
                    file.write((column.flatten() if name == "vector" else column).to_numpy().data)
                file.flush()
        self._ids, self.intact = np.concatenate(added), True

    def table(self, schema: pa.Schema) -> pa.Table:
        columns = {}
        for name, file in self._files.items():
            data = pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.tell() else b"")
            kind = schema.field(name).type
            if name in _RAGGED:
                offsets = pa.py_buffer(np.concatenate(self._lengths[name]).cumsum())
                columns[name] = pa.Array.from_buffers(kind, len(self), [None, offsets, data])
            elif name == "vector":
                values = pa.Array.from_buffers(kind.value_type, len(self) * kind.list_size, [None, data])
                columns[name] = pa.FixedSizeListArray.from_arrays(values, kind.list_size)
            else:
                columns[name] = pa.Array.from_buffers(kind, len(self), [None, data])
        return pa.table(columns)
