"""One collection's next state: its documents, the paths that it follows, and what is known of their files."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from kg.graph import Graph
from search.encoders.cache import ModelCache
from search.encoders.model import Encoder
from search.index.catalog import Catalog, is_under
from search.index.sources import read_sources, write_sources
from search.index.workshop import Workshop
from search.index.writer import CollectionWriter

CHECKPOINT_SECONDS = 60  # an interrupted run loses at most this much, or twenty times what publishing takes


class Draft:
    def __init__(
        self,
        catalog: Catalog,
        name: str,
        graph: Graph | None,
        models: ModelCache,
        wanted: str | None,
        workshop: Workshop,
    ) -> None:
        catalog.sweep()
        self.catalog, self.name, self._models, self._wanted = catalog, name, models, wanted
        self._state = state = catalog.state()
        self._identity, self.workshop = state.encoder, workshop
        self.writer = CollectionWriter(catalog, state.collections.get(name), graph, workshop)
        self.roots = {root.address: root for root in state.roots if root.collection == name}
        self.exclusions = [each for each in state.exclusions if each.collection == name]
        self._sources = read_sources(catalog, state)
        self.sources = dict(self._sources.get(name, {}))
        self.checkpoints = Checkpoints()

    @cached_property
    def encoder(self) -> Encoder:
        encoder, self._identity = self._models.for_indexing(self._wanted, self._identity, self.workshop.has_gpus)
        return encoder

    @property
    def publication(self) -> int:
        """The number that the next one will have."""
        return self._state.publication + 1

    def root_of(self, address: str) -> str | None:
        """Of the paths that were added, the nearest above it."""
        return max((root for root in self.roots if is_under(address, root)), key=len, default=None)

    def forget(self, addresses: Sequence[str]) -> None:
        def kept(address: str) -> bool:
            return not any(is_under(address, each) for each in addresses)

        self.roots = {address: root for address, root in self.roots.items() if kept(address)}
        self.sources = {address: source for address, source in self.sources.items() if kept(address)}
        self.exclusions = [each for each in self.exclusions if kept(each.address)]

    def publish(self, final: bool = True) -> None:
        """All of it at once, and only if anything has changed. A collection without documents has no tables."""
        old, name = self._state, self.name
        collections = {**old.collections, name: self.writer.finish(final)}
        new = replace(
            old,
            collections={each: state for each, state in collections.items() if state},
            encoder=self._identity if any(collections.values()) else None,
            roots=tuple(sorted([*(each for each in old.roots if each.collection != name), *self.roots.values()])),
            exclusions=(*(each for each in old.exclusions if each.collection != name), *self.exclusions),
        )
        if self.sources != self._sources.get(name, {}):
            self._sources[name] = dict(self.sources)
            new = replace(new, sources=write_sources(self.catalog, self._sources))
        if new != old:
            self._state = replace(new, publication=self.publication, rebuild=old.rebuild if new.encoder else None)
            self.catalog.publish(self._state)


class Checkpoints:
    def __init__(self) -> None:
        self._next = time.monotonic() + CHECKPOINT_SECONDS

    def reach(self, publish: Callable[[], None]) -> None:
        """Publish, if it is time to."""
        if (start := time.monotonic()) > self._next:
            publish()
            self._next = time.monotonic() + max(CHECKPOINT_SECONDS, 20 * (time.monotonic() - start))
