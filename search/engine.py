"""The engine: what a conversation may ask of the documents and the graph."""

import threading
from collections.abc import Container
from pathlib import Path

from kg.graph import Graph, published
from search.encoders.cache import ModelCache
from search.encoders.model import Encoder, EncoderId
from search.explorer import Explorer
from search.index.catalog import Catalog
from search.index.corpus import Corpus
from search.index.reader import IndexReader
from search.rules import NO_RULES, Rules
from search.scattering import Method


class Engine:
    """Holds what is costly to open, follows new publications of the index and the graph, and serves many threads."""

    def __init__(
        self,
        catalog: Catalog,
        models: ModelCache,
        graph_folder: Path | None,
        most_hits: int,
        method: Method | None = None,
    ) -> None:
        self._index = IndexReader(catalog)
        self._models, self._graph_folder = models, graph_folder
        self._most_hits, self._method = most_hits, method or Method()
        self._lock = threading.Lock()
        self._encoders: dict[EncoderId, Encoder] = {}
        self._graph: Graph | None = None

    def explorer(self, allowed: Container[str] | None, rules: Rules = NO_RULES) -> Explorer:
        """A view for one turn of one asker, who may see the allowed collections (None allows all)."""
        corpus = self._index.corpus(allowed, rules)
        return Explorer(
            corpus, self._current_graph(), lambda: self._encoder(corpus.encoder), self._most_hits, self._method
        )

    def documents(self, allowed: Container[str] | None, publication: int | None) -> Corpus:
        """To show a reply, which no rule changes. A publication that is at hand already is not looked for."""
        return self._index.corpus(allowed, None, publication)

    def warm(self, allowed: Container[str] | None) -> None:
        """Open all that a search needs, so that the first asker does not wait for it."""
        self.explorer(allowed).search("time")

    def _encoder(self, recorded: EncoderId | None) -> Encoder:
        assert recorded, "only an index with documents has queries to encode"
        with self._lock:
            if recorded not in self._encoders:
                self._encoders = {recorded: self._models.for_queries(recorded)}
            return self._encoders[recorded]

    def _current_graph(self) -> Graph | None:
        with self._lock:
            if self._graph_folder and published(self._graph_folder) != (self._graph and self._graph.version):
                self._graph = Graph.open(self._graph_folder)
            return self._graph
