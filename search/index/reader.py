"""Follow what is published, and hand each asker their corpus."""

import threading
import time
from collections.abc import Container
from math import inf

import pyarrow as pa

from search.index.catalog import Catalog, State
from search.index.collection import Collection
from search.index.corpus import Corpus
from search.index.storage import FRESH_SECONDS
from search.rules import NO_RULES, Rules


class IndexReader:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._lock = threading.Lock()
        self._state = State()
        self._collections: dict[str, Collection] = {}
        self._corpora: dict[tuple[str, ...], Corpus] = {}
        self._looked: tuple[float, State | Exception] = (-inf, State())

    def corpus(self, allowed: Container[str] | None, rules: Rules | None, publication: int | None = None) -> Corpus:
        """The latest state of the allowed collections (None allows all), under these rules or else any."""
        with self._lock:
            state = self._state if publication == self._state.publication else self._latest()
            if state.publication != self._state.publication:
                self._collections = {
                    name: each for name, each in self._collections.items() if name in state.collections
                }
                self._state, self._corpora = state, {}
            names = tuple(name for name in sorted(state.collections) if allowed is None or name in allowed)
            if names not in self._corpora or rules not in (None, self._corpora[names].rules):
                for name in names:
                    if not (earlier := self._collections.get(name)) or earlier.state != state.collections[name]:
                        self._collections[name] = Collection(self._catalog, name, state.collections[name], earlier)
                self._corpora[names] = Corpus([self._collections[name] for name in names], state, rules or NO_RULES)
                pa.default_memory_pool().release_unused()  # sorting what was loaded took as much again
            return self._corpora[names]

    def _latest(self) -> State:
        """A failure is remembered too, or the turns that queue here would each wait for their own."""
        if not self._catalog.shared:
            return self._catalog.state()
        if (start := time.monotonic()) > self._looked[0] + FRESH_SECONDS:
            try:
                self._looked = (start, self._catalog.state())
            except Exception as error:
                self._looked = (time.monotonic(), error)
        if isinstance(found := self._looked[1], Exception):
            raise found.with_traceback(None)
        return found
