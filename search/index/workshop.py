"""Where the stages of indexing run: on this machine, unless a cluster is named."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

from kg.graph import Graph
from search.encoders.model import Encoder, Vectors
from search.index.rows import Filed
from search.index.stages import Rows, analysed, encoded, linked
from search.readers.folders import Listed
from search.readers.isolation import Parser
from search.readers.reading import Item, Options


class Reader(Protocol):
    def read(self, address: str, options: Options) -> Iterator[Item]: ...

    def close(self) -> None: ...


class Workshop(Protocol):
    @property
    def ahead(self) -> int:
        """How many batches it should have in hand."""

    @property
    def has_gpus(self) -> bool:
        """On other machines."""

    def reader(self, due: Sequence[tuple[Listed, Options]]) -> Reader:
        """For these sources, which will be asked for in this order."""

    def prepare(
        self, documents: Mapping[int, Filed], encoder: Encoder, graph: Graph | None, known: dict[int, Vectors]
    ) -> Future[Rows]: ...


class LocalWorkshop:
    """One batch is encoded while it is linked and the next is analysed."""

    ahead, has_gpus = 1, False

    def __init__(self) -> None:
        self._encoding = ThreadPoolExecutor(1)

    def reader(self, due: Sequence[tuple[Listed, Options]]) -> Reader:
        return Parser()

    def prepare(
        self, documents: Mapping[int, Filed], encoder: Encoder, graph: Graph | None, known: dict[int, Vectors]
    ) -> Future[Rows]:
        rows = self._encoding.submit(encoded, analysed(documents, encoder.model), encoder, known)
        mentions = linked(documents, graph)
        return self._encoding.submit(lambda: replace(rows.result(), mentions=mentions))
