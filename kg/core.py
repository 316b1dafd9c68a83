"""Cutting DBpedia down to its best-linked entities, in memory that does not grow with the dumps."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import NamedNode, Quad

from kg import iris
from kg.parsing import Batch

# Meant to keep, with redirects, facts and abstracts, about five million triples: those load in 1 GB of memory.
CORE_ENTITIES = 300_000
# Links are counted on disk, one slice of the ids at a time.
SLICES = 64
# Being pointed at says more than pointing: anyone can list a birthplace.
INCOMING_WEIGHT = 3

_ALIASES = (iris.REDIRECTS, iris.DISAMBIGUATES)


class Core:
    """The articles to keep. Whatever is not a DBpedia resource (an ontology, a team's concepts) always stays."""

    def __init__(self, ids: NDArray[np.int64]) -> None:
        self._ids = frozenset(ids.tolist())
        self.digest = hashlib.sha256(np.sort(ids).tobytes()).hexdigest()

    @classmethod
    def choose(cls, batches: Iterable[Batch], size: int, scratch: Path) -> "Core":
        best, best_votes = np.empty(0, np.int64), np.empty(0, np.int64)
        with ExitStack() as stack:
            slices = [stack.enter_context(TemporaryFile(dir=scratch)) for _ in range(SLICES)]
            for batch in batches:
                votes = np.array(_votes(batch.triples), np.int64)
                for number, file in enumerate(slices):
                    file.write(votes[votes % SLICES == number].tobytes())
            for file in slices:
                file.seek(0)
                ids, counts = np.unique(np.frombuffer(file.read(), np.int64), return_counts=True)
                ids, counts = np.concatenate([best, ids]), np.concatenate([best_votes, counts])
                top = np.lexsort((ids, -counts))[:size]
                best, best_votes = ids[top], counts[top]
        return cls(best)

    def trim(self, batch: Batch) -> Batch:
        return replace(batch, triples=[triple for triple in batch.triples if self._keeps(triple)])

    def _keeps(self, triple: Quad) -> bool:
        if triple.predicate.value in _ALIASES:
            return self._holds(triple.object)  # the alias's name is read from its IRI
        if isinstance(triple.subject, NamedNode) and not triple.subject.value.startswith(iris.DBR):
            return True
        return self._holds(triple.subject) and self._holds(triple.object)

    def _holds(self, node: object) -> bool:
        if isinstance(node, NamedNode) and node.value.startswith(iris.DBR):
            return iris.entity_id(node.value) in self._ids
        return True


def _votes(triples: list[Quad]) -> list[int]:
    votes = []
    for triple in triples:
        subject, predicate, target = triple.subject, triple.predicate.value, triple.object
        if predicate == iris.DISAMBIGUATES:
            continue
        if isinstance(target, NamedNode) and iris.is_article(target.value):
            votes += [iris.entity_id(target.value)] * INCOMING_WEIGHT
        # Redirect pages have labels too, so a label alone earns no place.
        describes = predicate != iris.REDIRECTS and predicate not in iris.LABELS
        if describes and isinstance(subject, NamedNode) and iris.is_article(subject.value):
            votes.append(iris.entity_id(subject.value))
    return votes
