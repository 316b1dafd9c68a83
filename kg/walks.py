"""Sequences for RDF2Vec (Ristoski and Paulheim 2016): random walks, and walks over Weisfeiler-Lehman labels."""

import random
from collections.abc import Iterator
from functools import cache

from kg.forest import edges
from kg.graph import Graph
from kg.iris import entity_id


class Walker:
    """Walks along outgoing edges. A walk reads entity, relation, entity, and so on."""

    def __init__(self, graph: Graph, seed: int = 0) -> None:
        self._graph, self._random = graph, random.Random(seed)
        self._edges = cache(self._read)
        self.label = cache(self._label)

    def walks(self, root: str, count: int, hops: int, relabellings: int = 0) -> Iterator[list[str]]:
        """Up to `count` distinct walks, each also with the vertices after the root named by their subtrees."""
        for walk in dict.fromkeys(self._walk(root, hops) for _ in range(count)):
            for depth in range(relabellings + 1 if walk else 0):
                yield [root, *(part for relation, tail in walk for part in (relation, self.label(tail, depth)))]

    def _walk(self, vertex: str, hops: int) -> tuple[tuple[str, str], ...]:
        steps: list[tuple[str, str]] = []
        while len(steps) < hops and (onward := self._edges(vertex)):
            steps.append(self._random.choice(onward))
            vertex = steps[-1][1]
        return tuple(steps)

    def _label(self, vertex: str, depth: int) -> str:
        """Vertices get one label exactly when their subtrees of this depth agree. A leaf keeps its name."""
        if not depth or not (onward := self._edges(vertex)):
            return vertex
        subtree = sorted(f"{relation} {self.label(tail, depth - 1)}" for relation, tail in onward)
        return f"subtree:{entity_id(' '.join(subtree)):x}"

    def _read(self, vertex: str) -> list[tuple[str, str]]:
        return [(each.relation, each.tail) for each in edges(self._graph, vertex) if not each.literal]
