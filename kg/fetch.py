"""Downloading DBpedia's official dumps: sizes first, then with resume and checksums."""

import bz2
import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock

from kg.core import CORE_ENTITIES
from kg.errors import GraphError
from kg.progress import Progress, silent

__all__ = ["BASE", "CORE_ENTITIES", "Dump", "Plan", "download", "plan"]

# The last release with one fixed layout, published checksums and abstracts of the same date as its facts.
RELEASE = "2016-10"
BASE = f"https://downloads.dbpedia.org/{RELEASE}/"
ENGLISH = "core-i18n/en/"
KINDS = ("labels", "redirects", "disambiguations", "instance_types", "mappingbased_objects", "short_abstracts")
PATHS = (f"dbpedia_{RELEASE}.nt", *(f"{ENGLISH}{kind}_en.ttl.bz2" for kind in KINDS))
CHECKSUM_LISTS = ("_checksums.md5", f"{ENGLISH}_checksums.md5")
# Seconds of silence after which a connection counts as stalled.
TIMEOUT = 30.0
# Connections in a row that get no further before the download gives up.
ATTEMPTS = 3
BLOCK = 1 << 20
STAGE = "Downloading"

_CHECKSUM = re.compile(r"^([0-9a-f]{32})\s+\*?(?:\S*/)?(\S+)\s*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Dump:
    name: str
    url: str
    size: int | None  # bytes; None if the server does not say
    md5: str | None  # None if the server publishes none; then the size and bzip2's own checks are relied on


@dataclass(frozen=True)
class Plan:
    files: list[Dump]
    date: str = RELEASE

    @property
    def size(self) -> int:
        return sum(file.size or 0 for file in self.files)


class _MissingError(GraphError):
    pass


class _InterruptedError(GraphError):
    pass


def plan(base: str | None = None, timeout: float = TIMEOUT) -> Plan:
    """Ask the server what there is to download. `base` is the release's folder, on DBpedia's host or a mirror."""
    base = (base or BASE).rstrip("/") + "/"
    if not base.lower().startswith(("http://", "https://")):
        raise GraphError(f"{base} is not a web address; give one that starts with https://, or use `kg load`.")
    checksums: dict[str, str] = {}
    for path in CHECKSUM_LISTS:
        try:
            with _request(base + path, timeout) as response:
                listing = response.read(16 * BLOCK).decode(errors="replace")
        except _MissingError:
            continue
        checksums |= {name: md5.lower() for md5, name in _CHECKSUM.findall(listing)}
    files = []
    for path in PATHS:
        name = path.rpartition("/")[2]
        with _request(base + path, timeout, method="HEAD") as response:
            length = response.headers.get("Content-Length", "")
        files.append(Dump(name, base + path, int(length) if length.isdigit() else None, checksums.get(name)))
    return Plan(files)


def download(plan: Plan, folder: Path, progress: Progress = silent, timeout: float = TIMEOUT) -> list[Path]:
    """Fetch the files into `folder`, carrying on from any earlier attempt. Only checked files get their own names."""
    total = plan.size if all(file.size is not None for file in plan.files) else None
    done = 0

    def report(count: int) -> None:
        progress(STAGE, done + count, total)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".download.lock"):
            for file in plan.files:
                if not _is_intact(folder / file.name, file):
                    _fetch(file, folder, timeout, report)
                done += (folder / file.name).stat().st_size
                report(0)
    except OSError as error:
        raise GraphError(f"Cannot download into {folder} ({error}); check permissions and free space.") from error
    return [folder / file.name for file in plan.files]


def _fetch(file: Dump, folder: Path, timeout: float, report: Callable[[int], None]) -> None:
    part = folder / f"{file.name}.part"
    # What an earlier run left may be the damaged half, so a resumed file that fails gets one fresh try.
    for _ in range(2 if part.exists() else 1):
        part.touch()
        _complete(file, part, timeout, report)
        if _is_intact(part, file):
            part.replace(folder / file.name)
            return
        part.unlink()
    raise GraphError(f"{file.name} failed its integrity check and was deleted; try again, or use another base address.")


def _complete(file: Dump, part: Path, timeout: float, report: Callable[[int], None]) -> None:
    furthest, failures = part.stat().st_size, 0
    while file.size is None or part.stat().st_size < file.size:
        try:
            _append(file, part, timeout, report)
            return
        except _InterruptedError:
            failures = 0 if part.stat().st_size > furthest else failures + 1
            furthest = max(furthest, part.stat().st_size)
            if failures == ATTEMPTS:
                raise


def _append(file: Dump, part: Path, timeout: float, report: Callable[[int], None]) -> None:
    # Without a size there is no telling a finished part from an unfinished one, so it starts again.
    have = part.stat().st_size if file.size else 0
    with part.open("ab", buffering=0) as output:
        for position, block in _blocks(file.url, have, timeout):
            if position < output.tell():  # the server ignored the range
                output.truncate(position)
                output.seek(position)
            output.write(block)
            report(output.tell())
            if file.size is not None and output.tell() > file.size:
                return
    if part.stat().st_size < (file.size or 0):
        raise _InterruptedError(f"{file.url} ended early; run the command again to carry on from there.")


def _blocks(url: str, start: int, timeout: float) -> Iterator[tuple[int, bytes]]:
    """The body from `start`, or from its beginning if the server will not resume, with each block's position."""
    with _request(url, timeout, headers={"Range": f"bytes={start}-"} if start else {}) as response:
        position = start if response.status == HTTPStatus.PARTIAL_CONTENT else 0
        while block := response.read1(BLOCK):
            yield position, block
            position += len(block)


@contextmanager
def _request(
    url: str, timeout: float, method: str = "GET", headers: dict[str, str] | None = None
) -> Iterator[HTTPResponse]:
    try:
        with urlopen(Request(url, headers=headers or {}, method=method), timeout=timeout) as response:
            yield response
    except HTTPError as error:
        error.close()
        if error.code in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
            advice = f"check that the base address is the folder of DBpedia's {RELEASE} release"
            raise _MissingError(f"{url} is not there (HTTP {error.code}); {advice}.") from error
        raise _InterruptedError(f"{url} answered HTTP {error.code}; try later, or use another base address.") from error
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", None) or error
        advice = "check the address and the network, then run the command again to carry on"
        raise _InterruptedError(f"Could not get {url} ({reason}); {advice}.") from error


def _is_intact(path: Path, file: Dump) -> bool:
    if not path.is_file() or file.size not in (None, path.stat().st_size):
        return False
    with path.open("rb") as content:
        if file.md5:
            return hashlib.file_digest(content, lambda: hashlib.md5(usedforsecurity=False)).hexdigest() == file.md5
        try:
            stream = bz2.BZ2File(content) if file.name.endswith(".bz2") else None
            while stream and stream.read(BLOCK):
                pass
        except (OSError, EOFError):
            return False
    return True
