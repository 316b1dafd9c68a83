"""Follow what is published, and hand each asker their corpus."""

import threading
from collections.abc import Container

import pyarrow as pa

from search.index.catalog import Catalog, State
from search.index.collection import Collection
from search.index.corpus import Corpus
from search.rules import Rules


class IndexReader:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._lock = threading.Lock()
        self._state = State()
        self._collections: dict[str, Collection] = {}
        self._corpora: dict[tuple[str, ...], Corpus] = {}

    def corpus(self, allowed: Container[str] | None, rules: Rules) -> Corpus:
        """The latest state of the allowed collections (None allows all)."""
        with self._lock:
            if (state := self._catalog.state()).publication != self._state.publication:
                self._collections = {
                    name: each for name, each in self._collections.items() if name in state.collections
                }
                self._state, self._corpora = state, {}
            names = tuple(name for name in sorted(state.collections) if allowed is None or name in allowed)
            if names not in self._corpora or self._corpora[names].rules != rules:
                for name in names:
                    if not (earlier := self._collections.get(name)) or earlier.state != state.collections[name]:
                        self._collections[name] = Collection(self._catalog, name, state.collections[name], earlier)
                self._corpora[names] = Corpus([self._collections[name] for name in names], state, rules)
                pa.default_memory_pool().release_unused()  # sorting what was loaded took as much again
            return self._corpora[names]
