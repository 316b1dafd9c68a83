"""Open an installation's stores from its settings. Each command opens, and so imports, only what it uses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot.settings import Settings
from search.digests import digest
from search.index.storage import is_shared

if TYPE_CHECKING:
    from bot.access import Audiences
    from bot.dialog.manager import DialogManager
    from bot.replicas import Replica
    from bot.sessions.database import Database
    from bot.sessions.store import SessionStore
    from bot.worker import Worker
    from search.encoders.cache import ModelCache
    from search.engine import Engine
    from search.enrichment import Enricher
    from search.index.catalog import Catalog
    from search.index.workshop import Workshop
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
        shared = is_shared(settings.index_url or "")
        return cls(settings, copies_folder(settings) / "graph" if shared else settings.home / "graph", announce)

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

    def index_models(self) -> "ModelCache":
        """Where the index's own encoder comes from."""
        return self.replica.models if self.replica else self.models()

    @cached_property
    def replica(self) -> "Replica | None":
        """This home's copies of what a shared index publishes."""
        if not is_shared(self.settings.index_url or ""):
            return None
        from bot.replicas import Replica

        return Replica(self, copies_folder(self.settings))

    def engine(self) -> "Engine":
        from search.engine import Engine

        if self.replica:
            self.replica.graph.pull()
        return Engine(self.catalog(), self.index_models(), self.graph_folder, self.settings.max_hits, self.method())

    def enricher(self) -> "Enricher":
        from search.enrichment import Enricher
        from search.enrichment.glove import Glove
        from search.enrichment.wordnet import WordNet

        settings = self.settings
        wordnet = WordNet(
            (self.replica and self.replica.wordnet()) or settings.cache, settings.wordnet_url, self.announce
        )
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

        def hire() -> "Iterator[Worker]":
            from bot.worker import workers

            return workers(self)

        rules = Rulebook(self.database).current
        return DialogManager(self.engine(), self.sessions(), rules, Rate(MESSAGES_A_MINUTE), hire)

    @contextmanager
    def indexer(self, workshop: "Workshop | None" = None) -> Iterator["Indexer"]:
        """Holds the index's write lock."""
        from kg.graph import Graph
        from search.index.locks import write_lock
        from search.index.workshop import LocalWorkshop
        from search.indexing import Indexer

        catalog = self.replica.catalog if self.replica else self.catalog()
        with write_lock(catalog, self.announce):
            if self.replica:
                self.replica.exchange()
            graph = Graph.open(self.graph_folder)
            yield Indexer(catalog, self.index_models(), self.settings.encoder, graph, workshop or LocalWorkshop())


def copies_folder(settings: Settings) -> Path:
    return settings.home / "copies" / f"{digest(settings.index_url or ''):016x}"
