"""Find the files to read under a path."""

import os
from collections.abc import Iterator
from pathlib import Path

from search.readers import reader_for
from search.readers.faults import Fault

UNKNOWN_FORMAT = "not a format that can be read"
_DEPENDENCY_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})


def files_under(root: Path) -> Iterator[Path | Fault]:
    """Yield readable files in name order. Hidden files, dependency folders and links that lead out are left alone."""
    if not root.is_dir():
        yield root
        return
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=unreadable.append):
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name not in _DEPENDENCY_FOLDERS)
        for path in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if reader_for(path) is None:
                yield Fault(str(path), UNKNOWN_FORMAT)
            elif not path.is_file():
                yield Fault(str(path), "not a regular file")
            elif not path.resolve().is_relative_to(root):
                yield Fault(str(path), "a link that leaves the folder; add its target to include it")
            else:
                yield path
    for error in unreadable:
        yield Fault(str(error.filename), f"cannot be read ({error.strerror})")
