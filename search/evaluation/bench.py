"""Where experiments run: indexes and vectors that are made once and kept."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from kg.progress import Progress
from search.digests import digest
from search.documents import Document, Hit
from search.encoders.model import Vectors
from search.engine import Engine
from search.explorer import Explorer
from search.index.catalog import Catalog
from search.indexing import Indexer
from search.results import MOST_KEYS
from search.scattering import Method
from search.theses.resources import Resources


@dataclass(frozen=True)
class Bench:
    folder: Path
    resources: Resources
    encoder: str | None
    progress: Progress

    def explorer(self, documents: Sequence[Document], method: Method, linked: bool = False) -> Explorer:
        """The chat's engine over just the titles and texts. Each document's id there is its position here."""
        models = self.resources.models
        encoder = models.for_indexing(self.encoder, None)[1]
        graph = self.resources.graph if linked else None
        own = self._path(encoder.fingerprint, graph.version if graph else "", *(each.content for each in documents))
        own.mkdir(exist_ok=True)
        with FileLock(own / "lock"):
            if not (file := own / "documents.jsonl").exists():
                rows = ({"id": str(at), "title": each.title, "text": each.text} for at, each in enumerate(documents))
                (own / "draft").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
                (own / "draft").replace(file)
            catalog = Catalog(own / "index")
            Indexer(catalog, models, self.encoder, graph).add([file], "file", self.progress)
        return Engine(catalog, models, self.resources.graph_folder if linked else None, MOST_KEYS, method).explorer(
            None
        )

    def vectors(self, key: Sequence[str], make: Callable[[], Vectors]) -> Vectors:
        """The key names all that they depend on."""
        if not (file := self._path(*key).with_suffix(".npy")).exists():
            np.save(draft := file.with_suffix(".draft.npy"), make())
            draft.replace(file)
        return np.asarray(np.load(file))

    def tokens(self, key: Sequence[str], make: Callable[[], dict[str, list[str]]]) -> dict[str, list[str]]:
        if not (file := self._path(*key).with_suffix(".json")).exists():
            (draft := file.with_suffix(".draft")).write_text(json.dumps(make()), encoding="utf-8")
            draft.replace(file)
        return dict(json.loads(file.read_bytes()))

    def _path(self, *key: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{digest(*key):016x}"


def positions(explorer: Explorer) -> dict[int, int]:
    """By key, where each document stood in the list that was indexed."""
    return {key: int(each.id) for key, each in explorer.corpus.headings(explorer.corpus.keys.tolist()).items()}


def hits_at(explorer: Explorer, wanted: Sequence[int]) -> tuple[Hit, ...]:
    keys = {at: key for key, at in positions(explorer).items()}
    return tuple(Hit(keys[at], rank) for rank, at in enumerate(wanted, start=1) if at in keys)
