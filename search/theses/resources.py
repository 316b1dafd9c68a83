"""What the theses' parts draw on: the graph, trained models and research packages, or an error that says what to do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kg.graph import Graph, published
from search.encoders.cache import ModelCache
from search.errors import SearchError

ENCODERS = ("rdf-bert", "contrastive")  # the trained models that are sentence-transformers folders


def require(package: str) -> None:
    if find_spec(package) is None:
        raise SearchError(f'This needs {package}. In Rescatter\'s folder, run: pip install ".[research]"')


@dataclass(frozen=True)
class Resources:
    folder: Path  # of trained models, each under the name that `rescatter train` takes
    graph_folder: Path
    models: ModelCache
    word_vectors: Path | None = None
    announce: Callable[[str], None] = lambda _: None

    @cached_property
    def graph(self) -> Graph:
        if (graph := Graph.open(self.graph_folder)) is None:
            raise SearchError("This needs a knowledge graph, and none is loaded. Get DBpedia with: rescatter kg fetch")
        return graph

    @property
    def has_graph(self) -> bool:
        return bool(published(self.graph_folder))

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def trained(self, name: str) -> Path:
        if not self.has(name):
            raise SearchError(f"The model {name} has not been trained. Run: rescatter train {name}")
        return self.folder / name

    def encoder(self, name: str) -> str:
        """A trained encoder's folder, or else the name as it is."""
        return str(self.trained(name)) if name in ENCODERS else name

    def load(self, name: str) -> Any:
        """A gensim model."""
        require("gensim")
        from gensim.utils import SaveLoad

        return SaveLoad.load(str(self.trained(name)))

    def save(self, name: str, model: Any) -> Path:
        """In one file that appears whole. A model of documents holds their words, so the folder is private."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (draft := self.folder / f"{name}.draft").open("wb") as file:
            model.save(file)
        return draft.replace(self.folder / name)
