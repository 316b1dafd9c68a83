"""List what there is to read under a path, each with a stamp that changes when it does."""

import os
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from search.digests import digest
from search.readers import spelled
from search.readers.faults import Fault
from search.readers.reading import Options
from search.readers.selection import DAY, SLACK_LISTS, is_passed_over, select

SETTLING_SECONDS = 2  # some file systems count time this coarsely, so a file this fresh could change unnoticed


@dataclass(frozen=True)
class Listed:
    """A file, or the folder of a Slack channel."""

    address: str
    size: int = 0
    stamp: int = 0  # 0 where it must be read to know
    likeness: int = 0  # of what moving it leaves alone
    mounted: bool = False  # it lies on another device than the folder that was added


def listing(root: Path, options: Options) -> Iterator[Listed | Fault]:
    device = root.stat().st_dev
    if not root.is_dir():
        yield _listed(root, [root], device)
        return
    days = sorted(filter(DAY.fullmatch, (each.name for each in root.iterdir())))
    if days and any((root.parent / name).exists() for name in SLACK_LISTS):  # one channel, which is asked for by name
        yield _listed(root, [root / day for day in days], device)
        return
    names: list[str] = []
    yield from _walk(root, root, "", names)

    def open_file(name: str) -> BinaryIO:
        return (root / name).open("rb")

    for choice in select(names, open_file, options):
        path = root / choice.name
        if choice.objection:
            yield Fault(spelled(str(path)), choice.objection, effect="unread" if choice.doubtful else "skipped")
        else:
            yield _listed(path, [path / day for day in choice.days] or [path], device)


def _walk(root: Path, folder: Path, prefix: str, names: list[str]) -> Iterator[Fault]:
    try:
        with os.scandir(folder) as entries:
            found = {each.name: each for each in entries}
    except OSError as error:
        yield Fault(spelled(str(folder)), f"cannot be read ({error.strerror})")
        return
    if "pyvenv.cfg" in found and prefix:  # a virtual environment, whatever it is called
        return
    for name, entry in found.items():
        if is_passed_over(name):
            continue
        if entry.is_symlink():  # what it leads to is read under its own name, or is not the folder's to give
            if not Path(os.path.realpath(entry)).is_relative_to(root):
                reason = "a link that leaves the folder; add its target to include it"
                yield Fault(spelled(entry.path), reason, effect="skipped")
        elif entry.is_dir():
            yield from _walk(root, Path(entry), f"{prefix}{name}/", names)
        else:
            names.append(prefix + name)


def _listed(path: Path, files: list[Path], device: int) -> Listed | Fault:
    try:
        facts = [file.stat() for file in files]
    except OSError as error:
        return Fault(spelled(str(path)), f"cannot be read ({error.strerror})")
    if not all(stat.S_ISREG(each.st_mode) for each in facts):
        return Fault(spelled(str(path)), "not a regular file", effect="skipped")
    likeness = digest(*(f"{each.st_size} {each.st_mtime_ns}" for each in facts))
    fresh = any(abs(time.time() - each.st_mtime) < SETTLING_SECONDS for each in facts)
    stamp = 0 if fresh else digest(str(likeness), *(str(each.st_ctime_ns) for each in facts))
    return Listed(str(path), sum(each.st_size for each in facts), stamp, likeness, facts[0].st_dev != device)
