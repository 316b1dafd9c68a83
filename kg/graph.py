"""A published knowledge graph, open for reading by any number of threads and processes."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kg import layout
from kg.catalogue import Adjacency, Catalogue
from kg.codes import Naming, Nature
from kg.iris import entity_id
from kg.layout import Manifest, published
from kg.lexicon import Lexicon
from kg.linking.documents import DocumentLinker, Link
from kg.linking.queries import Mention, link_query
from kg.triples import Triples
from kg.words import informal, key, split_qualifier

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Entity", "Graph", "Link", "Mention", "entity_id", "published"]

# A country has a thousand redirects, mostly slips of the keyboard. The shortest are kept, so that `names` is quick.
MAX_NAMES = 400
MAX_KEYS = 500  # a word that starts more names than this is no organisation's own


@dataclass(frozen=True, slots=True)
class Entity:
    id: int
    iri: str
    label: str  # with its qualifier: Mercury (planet)
    prominence: int
    nature: Nature

    @property
    def name(self) -> str:
        return split_qualifier(self.label)[0]

    @property
    def qualifier(self) -> str:
        return split_qualifier(self.label)[1]


class Graph:
    """One version, which stays readable for as long as this object lives, whatever is loaded meanwhile."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        tables = layout.version_folder(folder, manifest.version)
        self.folder, self.version = folder, manifest.version
        self.sources = manifest.sources
        self.triples = manifest.triples
        self.entities = manifest.entities
        self.date = max((source.date for source in manifest.sources if source.date), default=None)
        self.catalogue = Catalogue(tables)
        self.store = Triples(folder, manifest.sources)
        self._lexicon = Lexicon(tables, self.catalogue)
        self._linker = DocumentLinker(self.catalogue, self._lexicon)

    @classmethod
    def open(cls, folder: Path) -> "Graph | None":
        """The current version, or None if nothing has been loaded."""
        while version := published(folder):
            if lease := layout.lease(folder, version):
                try:
                    graph = cls(folder.absolute(), Manifest.read(folder, version))
                except BaseException as error:
                    lease.close()
                    if isinstance(error, OSError | RuntimeError | TypeError):
                        raise layout.damaged(folder) from error
                    raise
                weakref.finalize(graph, lease.close)
                return graph
            if published(folder) == version:  # otherwise a load replaced it just now
                raise layout.damaged(folder)
        return None

    def link(self, text: str) -> list[Link]:
        """The entities that a document names, in order and without overlaps. Offsets count characters."""
        return self._linker.link(text)

    def linking_files(self) -> Iterator[Path]:
        """All that another machine needs to link documents, which leaves out the triples."""
        yield from layout.version_folder(self.folder, self.version).rglob("*")
        for source in self.sources:
            yield from layout.source_folder(self.folder, source.id).glob("subjects*")

    def link_query(self, text: str) -> list[Mention]:
        """The names in a query, in order, each with all its plausible senses."""
        return link_query(text, self.catalogue, self._lexicon)

    def namesakes(self, name: str) -> list[Entity]:
        """Organisations whose titles are the name and one word more: Jaguar Cars. People leave that word out."""
        own = key(name)
        longer = (
            each for each in islice(self._lexicon.keys.iterkeys(own), MAX_KEYS) if each.count(" ") == own.count(" ") + 1
        )
        senses = (sense for each in longer for sense in self._lexicon.senses(each)[:1])
        return [
            self.at(each.row) for each in senses if (each.naming, each.nature) == (Naming.TITLE, Nature.ORGANISATION)
        ]

    def entity(self, id: int) -> Entity | None:
        row = self.catalogue.row(id)
        return None if row is None else self.at(row)

    def find(self, iri: str) -> Entity | None:
        """The entity with this IRI, or the one that it redirects to."""
        return self.entity(entity_id(iri))

    def at(self, row: int) -> Entity:
        """The entity in a row of the catalogue. Rows, unlike ids, change with the version."""
        rows = self.catalogue
        return Entity(rows.ids[row], rows.iris[row], rows.labels[row], rows.prominence[row], Nature(rows.natures[row]))

    def ranked(self) -> Iterator[Entity]:
        """Every entity, the most prominent first."""
        return map(self.at, self.catalogue.ranking)

    def names(self, id: int) -> list[str]:
        """The label without its qualifier, then other names. Redirects may not have their true capitals."""
        row = self.catalogue.row(id)
        if row is None:
            return []
        label = self.catalogue.labels[row]
        others = (name for name in self._lexicon.names(row, MAX_NAMES) if name != label)
        name = split_qualifier(label)[0]
        short = informal(name)  # one word alone, such as Apple, is too often something else
        return list(dict.fromkeys([name, short if " " in short else name, *others]))

    def neighbour_ids(self, id: int) -> "NDArray[np.int64]":
        """A bounded number of neighbours in either direction, the most telling first."""
        return self._adjacent(self.catalogue.neighbours, id)

    def broader_ids(self, id: int) -> "NDArray[np.int64]":
        """The concepts or classes one step above."""
        return self._adjacent(self.catalogue.broader, id)

    def narrower_ids(self, id: int) -> "NDArray[np.int64]":
        """The concepts, classes or individuals one step below."""
        return self._adjacent(self.catalogue.narrower, id)

    def _adjacent(self, adjacency: Adjacency, id: int) -> "NDArray[np.int64]":
        import numpy as np  # takes longer to import than the rest of the graph takes to open

        row = self.catalogue.row(id)
        rows: Sequence[int] = () if row is None else adjacency[row]
        return np.frombuffer(self.catalogue.ids, np.int64)[np.asarray(rows, np.intp)]
