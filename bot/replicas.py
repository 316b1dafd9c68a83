"""One home's side of a shared index: its copies of the encoder, the graph and WordNet, and the paths that it syncs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from search.enrichment import wordnet
from search.index.copies import Copies, SharedGraph, SharedModels

if TYPE_CHECKING:
    from bot.installation import Installation


class Replica:
    def __init__(self, home: "Installation", folder: Path) -> None:
        self._home, self._folder, self.catalog = home, folder, home.catalog()
        self._copies, self._added = Copies(self.catalog), folder / "added.json"
        self.graph = SharedGraph(self._copies, home.graph_folder)
        self.models = SharedModels(home.settings.cache, home.announce, self._copies, folder)

    def wordnet(self) -> Path | None:
        """The folder that stands in for the cache, once a writer has published the table."""
        own = self._folder / wordnet.FOLDER
        if own.exists() or self._copies.has(wordnet.FOLDER):
            return self._copies.fetch(wordnet.FOLDER, own).parent
        return None

    def exchange(self) -> None:
        """Catch up, and publish what this home has and the index lacks. The caller holds the write lock."""
        self.models.drop_unused()
        self.graph.pull()
        self.graph.push(self._home.graph_folder)
        if self.catalog.state().graph is None:
            self.graph.push(self._home.home / "graph")  # loaded before the index was shared
        if (words := self._home.enricher().wordnet) and not self.wordnet() and words.prepare():
            self._copies.send(wordnet.FOLDER, words.path.parent, [words.path])

    def added(self) -> list[str]:
        """The same path may mean other files on another machine, so a server syncs only what was added here."""
        return list(json.loads(self._added.read_bytes())) if self._added.exists() else []

    def remember(self, addresses: Iterable[str]) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := self._added.with_suffix(".new")).write_text(json.dumps(sorted({*self.added(), *addresses})))
        draft.replace(self._added)
