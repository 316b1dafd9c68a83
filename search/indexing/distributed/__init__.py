"""Indexing on a Ray cluster. Workers get bytes and give back rows: they need no shared folder and no credentials.

Only the driver writes, each batch once and in order. So a task that is run again after its worker died can neither
lose nor double a document.
"""

import logging
import os
import socket
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError, RayTaskError

from kg.graph import Graph
from search.encoders.int8 import Int8Encoder
from search.encoders.model import Encoder, Vectors
from search.errors import SearchError
from search.index.rows import Filed
from search.index.stages import Rows
from search.index.workshop import Reader
from search.indexing.distributed import tasks
from search.parcels import pack
from search.readers.folders import Listed
from search.readers.isolation import Parser
from search.readers.reading import Item, Options

RETRIES = 10  # of a task whose worker or node died
GPU_SHARE = 0.5  # two batches to a GPU, so that one is tokenised while the other is computed
LARGEST_SENT, SENT_AHEAD = 32 << 20, 256 << 20  # bytes of one file, and of all that wait to be taken


@contextmanager
def connected(address: str) -> Iterator["RayWorkshop"]:
    _knock(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError, ImportError) as error:
        raise SearchError(
            f"Ray at {address} cannot be joined ({_cause(error)}). Run this on one of its nodes, or use ray://HOST:10001."
        ) from error
    try:
        yield RayWorkshop()
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, SearchError):
            raise error.cause from None
        cause = _cause(error.cause if isinstance(error, RayTaskError) else error)
        raise SearchError(
            f"Ray could not finish ({cause}). Check that each node has Rescatter, and run it again to carry on."
        ) from error
    finally:
        ray.shutdown()


class RayWorkshop:
    def __init__(self) -> None:
        resources = ray.cluster_resources()
        self.cores, self.gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
        self.ahead, self.has_gpus = 2 * max(self.cores, 1), self.gpus > 0
        self._parcels: dict[Path, tasks.Parcel] = {}
        self._read, self._analyse, self._encode = map(_remote, (tasks.read, tasks.analyse, tasks.encode))
        self._encode_on_gpu, self._release = _remote(tasks.encode, num_gpus=GPU_SHARE), tasks.release()

    def describe(self) -> str:
        """Has a worker answer, which shows that Rescatter is installed there."""
        return f"{self.cores} CPUs and {self.gpus} GPUs, with Rescatter {ray.get(_remote(tasks.release).remote())}"

    def reader(self, due: Sequence[tuple[Listed, Options]]) -> Reader:
        return _SpreadReader(self._read, due, 2 * self.ahead)

    def prepare(
        self, documents: Mapping[int, Filed], encoder: Encoder, graph: Graph | None, known: dict[int, Vectors]
    ) -> Future[Rows]:
        int8, folder = isinstance(encoder, Int8Encoder), encoder.model.folder
        model = self._parcel(folder, (each for each in folder.rglob("*") if not int8 or each.parent == folder))
        tables = graph and self._parcel(graph.folder, graph.linking_files())
        rows = self._analyse.remote(documents, model, tables, self._release)
        encode = self._encode_on_gpu if self.has_gpus and not int8 else self._encode
        future: Future[Rows] = encode.remote(rows, model, int8, known).future()
        return future

    def _parcel(self, folder: Path, files: Iterable[Path]) -> tasks.Parcel:
        if folder not in self._parcels:
            name, pieces = blake2b(digest_size=12), []
            for piece in pack(folder, files):
                name.update(piece[1])
                pieces.append(ray.put(piece))
            self._parcels[folder] = tasks.Parcel(name.hexdigest(), tuple(pieces))
        return self._parcels[folder]


class _SpreadReader:
    """Files are parsed on the cluster ahead of need. Sites, Slack channels and large files are streamed here."""

    def __init__(self, task: Any, due: Sequence[tuple[Listed, Options]], most: int) -> None:
        self._task, self._most, self._here = task, most, Parser()
        self._waiting = deque(each for each in due if 0 < each[0].size <= LARGEST_SENT)
        self._sent: dict[str, tuple[int, Any]] = {}

    def read(self, address: str, options: Options) -> Iterator[Item]:
        self._send()
        if address not in self._sent or (result := ray.get(self._sent.pop(address)[1])) is None:
            yield from self._here.read(address, options)
            return
        items, error = result
        yield from items
        if error:
            raise error

    def close(self) -> None:
        self._here.close()

    def _send(self) -> None:
        while self._waiting and len(self._sent) < self._most and sum(n for n, _ in self._sent.values()) < SENT_AHEAD:
            listed, options = self._waiting.popleft()
            with suppress(OSError):  # a folder, or a fault that reading it here will name
                data = Path(listed.address).read_bytes()
                self._sent[listed.address] = (len(data), self._task.remote(data, listed.address, options))


def _remote(function: Any, **resources: float) -> Any:
    """By default Ray ends a worker after each GPU task, and its loaded model with it."""
    options: dict[str, Any] = {"num_cpus": 1, "max_retries": RETRIES, "max_calls": 0, **resources}
    return ray.remote(**options)(function)


def _knock(address: str) -> None:
    """Ray itself would go on trying a wrong address for minutes."""
    if address == "auto":
        return
    try:
        where = urlsplit(address if "://" in address else f"//{address}")
        if not where.hostname or not where.port:
            raise ValueError("it needs a host and a port")
        socket.create_connection((where.hostname, where.port), timeout=5).close()
    except (OSError, ValueError) as error:
        raise SearchError(f"Ray cannot be reached at {address} ({error}). Give the head node's HOST:PORT.") from error


def _cause(error: BaseException) -> str:
    return " ".join(str(error).split())[:160] or type(error).__name__
