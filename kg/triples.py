"""Reading the sources' Oxigraph stores as one graph."""

from pathlib import Path
from threading import Lock

from pyoxigraph import Literal, NamedNode, Store

from kg.columns import int64s, position_of
from kg.iris import entity_id
from kg.layout import Source, damaged, source_folder

Statement = tuple[str, NamedNode | Literal, Source]


class Triples:
    def __init__(self, folder: Path, sources: list[Source]) -> None:
        self._folder = folder
        # Opening a store takes tens of milliseconds, so each is opened only when a subject is known to be in it.
        self._subjects = [(source, int64s(source_folder(folder, source.id), "subjects")) for source in sources]
        self._stores: dict[str, Store] = {}
        self._lock = Lock()
        self._schema: dict[str, list[Statement]] = {}

    def about(self, iri: str) -> list[Statement]:
        """The predicate, object and source of each statement about a subject."""
        subject, id = NamedNode(iri), entity_id(iri)
        # Oxigraph's iterators abort the process if another thread touches them, so none leaves this method.
        return [
            (quad.predicate.value, target, source)
            for source, subjects in self._subjects
            if position_of(subjects, id) is not None
            for quad in self._store(source).quads_for_pattern(subject, None, None)
            if isinstance(target := quad.object, NamedNode | Literal)
        ]

    def schema(self, iri: str) -> list[Statement]:
        """Like `about`, but remembered: for classes and properties, which are few and recur."""
        if iri not in self._schema:
            self._schema[iri] = self.about(iri)
        return self._schema[iri]

    def subjects(self, source: Source, predicate: str | None = None) -> list[str]:
        """The named subjects of one source, or those that have some predicate there, sorted."""
        wanted = NamedNode(predicate) if predicate else None
        found = {quad.subject for quad in self._store(source).quads_for_pattern(None, wanted, None)}
        return sorted(subject.value for subject in found if isinstance(subject, NamedNode))

    def _store(self, source: Source) -> Store:
        with self._lock:
            if source.id not in self._stores:
                try:
                    self._stores[source.id] = Store.read_only(str(source_folder(self._folder, source.id) / "store"))
                except (OSError, RuntimeError) as error:
                    raise damaged(self._folder) from error
            return self._stores[source.id]
