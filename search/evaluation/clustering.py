"""Group a labelled file, the number of groups given, and score the groups against the labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from search.documents import Document
from search.encoders.model import Vectors
from search.enrichment import Enricher
from search.evaluation.bench import Bench, hits_at, positions
from search.evaluation.datasets import Record, sample
from search.evaluation.partitions import agreement, f_measure, purity
from search.evaluation.points import Training, points
from search.evaluation.reports import Row, Scores
from search.explorer import Explorer
from search.grouping import Grouper
from search.index.rows import Ints
from search.queries import Query
from search.results import Result
from search.scattering import Method
from search.theses.clusterers import Classic, clusterer


class Broader(Record):
    label: str
    broader: str


@dataclass(frozen=True)
class Experiment:
    bench: Bench
    documents: Sequence[Document]
    classes: Sequence[str]
    seeds: Sequence[int]  # one for each run
    share: float = 1  # of the documents, drawn anew for each run
    training: Training = field(default_factory=Training)
    broader: Mapping[str, str] | None = None  # each class's broader class

    def rows(self, representation: str, clusterers: Sequence[str]) -> Iterator[Row]:
        texts = [each.content for each in self.documents]
        vectors = None if representation == "default" else points(self.bench, representation, texts, self.training)
        for name in clusterers:
            names = {"representation": representation, "clusterer": name}
            yield Row({**names, "documents": len(texts)}, [self._run(vectors, name, seed) for seed in self.seeds])

    def _run(self, vectors: Vectors | None, name: str, seed: int) -> Scores:
        chosen = sample(range(len(self.classes)), max(ceil(self.share * len(self.classes)), 2), seed)
        classes = [self.classes[at] for at in chosen]
        count, partition = len(set(classes)), clusterer(name, seed)
        if vectors is None:
            method = Method(Enricher(), Grouper(plain=None if name == "default" else partition, seed=seed))
            levels = [_as_in_the_chat(self.bench.explorer(self.documents, method), chosen, count)]
        elif isinstance(partition, Classic):
            levels = partition.levels(vectors[chosen], count)
        else:
            levels = [partition(vectors[chosen], count)]
        scores = agreement(classes, levels[-1])
        if len(levels) > 1:
            scores["f_all_levels"] = f_measure(classes, levels)
        if self.broader:
            broad = purity([self.broader.get(each, each) for each in classes], levels[-1])
            scores["mean_of_purities"] = (scores["purity"] + broad) / 2
        return scores


def _as_in_the_chat(explorer: Explorer, chosen: Sequence[int], count: int) -> Ints:
    """What the move `20 groups` does."""
    result = explorer.regroup(Result(Query(""), hits=hits_at(explorer, chosen)), count)
    places = positions(explorer)
    groups = {places[key]: number for number, group in enumerate(result.groups) for key in group.members}
    return np.array([groups.get(at, 0) for at in chosen])
