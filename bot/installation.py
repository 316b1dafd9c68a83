"""Open an installation's stores from its settings. Each command opens, and so imports, only what it uses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from bot.settings import Settings

if TYPE_CHECKING:
    from bot.access import Audiences
    from bot.dialog.manager import DialogManager
    from bot.sessions.database import Database
    from bot.sessions.store import SessionStore
    from search.encoders.cache import ModelCache
    from search.engine import Engine
    from search.enrichment import Enricher
    from search.index.catalog import Catalog
    from search.indexing import Indexer
    from search.scattering import Method
    from search.theses.resources import Resources

PARTS = {"retriever", "representation", "clusterer", "summariser", "compress"}  # settings that override a method's own


@dataclass(frozen=True)
class Installation:
    settings: Settings
    graph_folder: Path
    announce: Callable[[str], None]  # tells the user why a command is about to take a while

    @classmethod
    def open(cls, settings: Settings, announce: Callable[[str], None] = lambda _: None) -> "Installation":
        return cls(settings, settings.home / "graph", announce)

    def demo(self) -> "Installation":
        """A home of its own, whatever the settings say. It shares the graph, which it only reads."""
        own = {"home": self.home / "demo", "database_url": None, "index_url": None}
        return replace(self, settings=self.settings.model_copy(update=own))

    @property
    def home(self) -> Path:
        """It holds documents and conversations, so only its owner may enter."""
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.settings.home

    def catalog(self) -> "Catalog":
        from search.index.catalog import Catalog

        return Catalog(self.settings.index_url or self.home / "index", self.home)

    def models(self) -> "ModelCache":
        from search.encoders.cache import ModelCache

        return ModelCache(self.settings.cache, self.announce)

    def engine(self) -> "Engine":
        from search.engine import Engine

        return Engine(self.catalog(), self.models(), self.graph_folder, self.settings.max_hits, self.method())

    def enricher(self) -> "Enricher":
        from search.enrichment import Enricher
        from search.enrichment.glove import Glove
        from search.enrichment.wordnet import WordNet

        settings = self.settings
        wordnet = WordNet(settings.cache, settings.wordnet_url, self.announce)
        glove = Glove(settings.word_vectors, settings.cache) if settings.word_vectors else None
        return Enricher(wordnet, glove) if settings.enrich else Enricher(enabled=False)

    def method(self) -> "Method":
        from search.scattering import Method

        settings, enricher = self.settings, self.enricher()
        parts = settings.model_dump(include=PARTS, exclude_defaults=True)
        if settings.method == "default" and not parts:
            return Method(enricher)
        from search.theses.systems import SYSTEMS, assemble

        return assemble(replace(SYSTEMS[settings.method], **parts), enricher, self.resources())

    def resources(self) -> "Resources":
        from search.theses.resources import Resources

        trained = self.settings.home / "trained"
        return Resources(trained, self.graph_folder, self.models(), self.settings.word_vectors, self.announce)

    @cached_property
    def database(self) -> "Database":
        from bot.sessions.database import Database

        return Database(self.settings.database_url or self.home / "sessions.db")

    def sessions(self) -> "SessionStore":
        from bot.sessions.store import SessionStore

        return SessionStore(self.database)

    def audiences(self) -> "Audiences":
        from bot.access import Audiences

        return Audiences(self.database)

    def dialog(self) -> "DialogManager":
        from bot.dialog.manager import MESSAGES_A_MINUTE, DialogManager
        from bot.rates import Rate
        from bot.review.rules import Rulebook

        return DialogManager(self.engine(), self.sessions(), Rulebook(self.database).current, Rate(MESSAGES_A_MINUTE))

    @contextmanager
    def indexer(self) -> Iterator["Indexer"]:
        """Writers take turns. The lock lies beside a local index, so that homes which share one share it too."""
        from kg.graph import Graph
        from search.indexing import Indexer

        catalog = self.catalog()
        lock = FileLock((catalog.folder or self.home) / "write.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self.announce("Another command is writing to the index. Waiting for it to finish.")
            lock.acquire()
        try:
            yield Indexer(catalog, self.models(), self.settings.encoder, Graph.open(self.graph_folder))
        finally:
            lock.release()
