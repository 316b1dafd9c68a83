"""Keep the index up to date with the files, folders and sites that were added."""

import time
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kg.graph import Graph
from search.encoders.cache import ModelCache
from search.errors import SearchError
from search.index.catalog import Catalog, Exclusion, Root, is_under
from search.index.storage import FRESH_SECONDS
from search.index.workshop import LocalWorkshop, Workshop
from search.indexing.drafts import Draft
from search.indexing.rebuilding import rebuild
from search.indexing.reports import Progress, Report
from search.indexing.updating import Update
from search.readers.isolation import is_site
from search.readers.reading import Options

__all__ = ["Indexer", "Progress", "Report"]

TURN_SECONDS = 1  # for turns that began on the tables that are about to be dropped


@dataclass(frozen=True)
class Indexer:
    """The caller holds the index's write lock."""

    catalog: Catalog
    models: ModelCache
    encoder: str | None  # None takes the index's own, or for a new index the default
    graph: Graph | None
    workshop: Workshop = field(default_factory=LocalWorkshop)

    def add(
        self,
        paths: Sequence[Path | str],
        collection: str,
        progress: Progress = lambda *_: None,
        options: Options | None = None,
    ) -> Report:
        """A path that was added before keeps its options, unless new ones are given."""
        addresses = [address_of(path) for path in paths]
        for path, address in zip(paths, addresses, strict=True):
            if not is_site(address) and not Path(address).exists():
                raise SearchError(f"There is no file or folder at {path}. Check the path.")
        draft = self._draft(collection, progress)
        for address in addresses:
            known = draft.roots.get(address) or Root(collection, address, Options())
            draft.roots[address] = replace(known, options=options or known.options)
        draft.exclusions = [each for each in draft.exclusions if each.address not in addresses or each.id]
        covered = [root for root in draft.roots if any(is_under(root, address) for address in addresses)]
        return Update(draft, progress).run(covered)

    def sync(
        self,
        collection: str,
        progress: Progress = lambda *_: None,
        sites: bool = True,
        only: Container[str] | None = None,
    ) -> Report:
        draft = self._draft(collection, progress)
        roots = (root for root in draft.roots if only is None or root in only)
        return Update(draft, progress).run([root for root in roots if sites or not is_site(root)])

    def remove(self, paths: Sequence[Path | str], collection: str, ids: Sequence[str] = ()) -> int | None:
        """Take out for good what came from these paths, or only its records with these ids; with neither, everything.

        Returns the number of documents, or None if nothing of the collection's was there.
        """
        draft = self._open(collection)
        addresses, before = [address_of(path) for path in paths] or list(draft.roots), len(draft.roots)
        wanted = [Exclusion(collection, address, own) for address in addresses for own in (*ids,) or (None,)]
        stored = draft.writer.stored(("key", "source", "id")).to_pydict().values()
        keys = [key for key, *named in zip(*stored, strict=True) if any(each.covers(*named) for each in wanted)]
        if not ids:
            draft.forget(addresses)
        if not keys and len(draft.roots) == before:
            return None
        draft.exclusions += (each for each in wanted if draft.root_of(each.address))
        draft.writer.remove(keys)
        draft.publish()
        return len(keys)

    def clean(self) -> None:
        """Copy each collection that has lost documents to new tables, and drop the old ones with their versions."""
        stale = [name for name, each in self.catalog.state().collections.items() if each.has_remnants]
        for name in stale:
            draft = self._open(name)
            draft.writer.move()
            draft.publish()
        if self.catalog.unpublished_tables():
            time.sleep(TURN_SECONDS + FRESH_SECONDS * self.catalog.shared)
        self.catalog.sweep()
        self.catalog.drop_history()

    def relink(self) -> int:
        """Link the stored documents to the current graph, and count them."""
        collections = self.catalog.state().collections
        for name in collections:
            self._open(name).publish()
        return sum(state.documents for state in collections.values())

    def collections(self) -> list[str]:
        """With those that have a source but as yet no document."""
        state = self.catalog.state()
        return sorted({*state.collections, *(root.collection for root in state.roots)})

    def _draft(self, collection: str, progress: Progress) -> Draft:
        recorded = self.catalog.state().encoder
        if self.encoder and recorded and self.models.fingerprint(self.encoder) != recorded.fingerprint:
            encoder, identity = self.models.for_indexing(self.encoder, None, self.workshop.has_gpus)
            rebuild(self.catalog, self.graph, encoder, identity, self.workshop, progress)
        return self._open(collection)

    def _open(self, collection: str) -> Draft:
        return Draft(self.catalog, collection, self.graph, self.models, self.encoder, self.workshop)


def address_of(path: Path | str) -> str:
    return str(path) if is_site(str(path)) else str(Path(path).expanduser().resolve())
