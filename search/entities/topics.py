"""Entities worth offering: those of a query, those that mark a set of documents, and their neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg.graph import Entity, Graph
from kg.neighbours import Bearing, neighbours
from search.entities.senses import is_proper
from search.index.collection import Mask
from search.index.corpus import Corpus
from search.queries import Named

BESIDE, TELLING, RELATED = 5, 6, 8
SEEDS = 4  # entities of the current documents whose neighbours are offered, after the query's own
EACH_SEED = 3
NEIGHBOURS_SEEN = 64
PAGE_LINK_WORTH = 0.4  # against 1 for a stated relation


@dataclass(frozen=True)
class Topic:
    entity: int
    iri: str
    name: str
    documents: int
    reason: str = ""


class Topics:
    def __init__(self, graph: Graph, corpus: Corpus) -> None:
        self._graph, self._corpus = graph, corpus

    def beside(self, named: Sequence[Named], found: Mask) -> list[Topic]:
        """What a query names, then the neighbours that its hits mention most, each with its count of hits."""
        own = self._meant(named, found)
        near = np.unique(np.concatenate([np.empty(0, np.int64), *map(self._graph.neighbour_ids, own)]))
        counts = self._corpus.mentions.counts(near, found)
        order = np.argsort(-(counts**2) / np.maximum(self._corpus.mentions.counts(near), 1), kind="stable")
        offered = list(dict.fromkeys([*own, *near[order[counts[order] > 1]].tolist()]))[:BESIDE]
        return self._topics(offered, found)

    def telling(self, documents: Mask, among: Mask | None = None, limit: int = TELLING) -> list[Topic]:
        """The entities that many of these documents mention and few others do."""
        entities, counts = self._corpus.mentions.within(documents)
        scores = (counts - 0.5) * counts / self._corpus.mentions.counts(entities, among)
        return self._topics(entities[np.argsort(-scores, kind="stable")[:limit]].tolist(), documents)

    def related(self, named: Sequence[Named], current: Mask) -> list[Topic]:
        """Neighbours that have documents, the query's first. Each counts its documents in the whole corpus."""
        own = self._meant(named, current) or [each.senses[0] for each in named]
        seeds = dict.fromkeys([*own, *(each.entity for each in self.telling(current, limit=SEEDS))])
        offered: dict[int, Topic] = {}
        for seed in seeds:
            fresh = [each for each in self._near(seed, current) if each.entity not in (*own, *offered)]
            offered |= {each.entity: each for each in fresh[: RELATED - 2 if own == [seed] else EACH_SEED]}
        return list(offered.values())[:RELATED]

    def _near(self, seed: int, current: Mask) -> list[Topic]:
        """The graph's order, tilted towards neighbours that share documents with the current ones."""
        near = neighbours(self._graph, seed, NEIGHBOURS_SEEN)
        ids = np.array([each.entity.id for each in near], dtype=np.int64)
        everywhere, here = self._corpus.mentions.counts(ids), self._corpus.mentions.counts(ids, current)
        stated = np.array([each.bearing != Bearing.MENTIONED for each in near], dtype=bool)
        scores = (
            (0.1 + here / (everywhere + 1)) * np.where(stated, 1, PAGE_LINK_WORTH) / np.log(np.arange(len(near)) + 4)
        )
        order = np.argsort(-scores, kind="stable")
        worthy = (everywhere > 0) & (stated | (here > 0) | ~current.any())
        return [_topic(near[at].entity, int(everywhere[at]), near[at].reason) for at in order[worthy[order]]]

    def _meant(self, named: Sequence[Named], documents: Mask) -> list[int]:
        """The senses that the documents mention. With no documents, a proper name's likeliest."""
        senses = np.array([sense for each in named for sense in each.senses], dtype=np.int64)
        if documents.any():
            return list(senses[self._corpus.mentions.counts(senses, documents) > 0].tolist())
        return [each.senses[0] for each in named if len(named) == 1 or is_proper(self._graph, each.senses[0])]

    def _topics(self, ids: Sequence[int], within: Mask) -> list[Topic]:
        counts = self._corpus.mentions.counts(np.array(ids, dtype=np.int64), within).tolist()
        found = zip(map(self._graph.entity, ids), counts, strict=True)
        return [_topic(entity, count) for entity, count in found if entity]


def _topic(entity: Entity, documents: int, reason: str = "") -> Topic:
    return Topic(entity.id, entity.iri, entity.label, documents, reason)
