"""Reading the sources' Oxigraph stores as one graph."""

from pathlib import Path
from threading import Lock

from pyoxigraph import Literal, NamedNode, Store

from kg.layout import Source, damaged, source_folder


class Triples:
    def __init__(self, folder: Path, sources: list[Source]) -> None:
        self._folder, self._sources = folder, sources
        self._stores: dict[str, Store] = {}
        self._lock = Lock()

    def about(self, iri: str) -> list[tuple[str, NamedNode | Literal, Source]]:
        """The predicate, object and source of each statement about a subject."""
        subject = NamedNode(iri)
        # Oxigraph's iterators abort the process if another thread touches them, so none leaves this method.
        return [
            (quad.predicate.value, target, source)
            for source in self._sources
            for quad in self._store(source).quads_for_pattern(subject, None, None)
            if isinstance(target := quad.object, NamedNode | Literal)
        ]

    def _store(self, source: Source) -> Store:
        with self._lock:
            if source.id not in self._stores:
                try:
                    self._stores[source.id] = Store.read_only(str(source_folder(self._folder, source.id) / "store"))
                except (OSError, RuntimeError) as error:
                    raise damaged(self._folder) from error
            return self._stores[source.id]
