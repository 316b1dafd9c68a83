"""The whole graph as one stream of triples, breadth first (Yim 2020, algorithms 1 and 2).

The Oxigraph stores are algorithm 1's graph: they hold each vertex's edges, so only the visited set is in memory.
"""

import random
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pyoxigraph import NamedNode

from kg.codes import Nature
from kg.graph import Graph
from kg.iris import entity_id, local_name
from kg.words import is_english


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str  # an IRI, or the words of a literal
    literal: bool = False


def breadth_first(graph: Graph, seed: int = 0) -> Iterator[Triple]:
    """Every edge once. When a tree is exhausted, the walk goes on from a random vertex that it has not seen."""
    seen: set[int] = set()
    for root in _roots(graph, seed):
        queue = deque([root] if entity_id(root) not in seen else [])
        seen.add(entity_id(root))
        while queue:
            for triple in edges(graph, queue.popleft()):
                yield triple
                if not triple.literal and (tail := entity_id(triple.tail)) not in seen:
                    seen.add(tail)
                    queue.append(triple.tail)


def edges(graph: Graph, head: str) -> list[Triple]:
    """Sorted, since a store's order is its own. A vocabulary's literals count: they are most of what it says."""
    found = set()
    for relation, target, source in graph.store.about(head):
        if isinstance(target, NamedNode):
            found.add(Triple(head, relation, target.value))
        elif source.vocabulary and is_english(target.language):
            found.add(Triple(head, relation, target.value, literal=True))
    return sorted(found)


def spoken(graph: Graph, triple: Triple) -> str:
    """`Abraham Lincoln spouse Mary Todd Lincoln`."""
    tail = triple.tail if triple.literal else _name(graph, triple.tail)
    return f"{_name(graph, triple.head)} {local_name(triple.relation).lower()} {tail}"


def _name(graph: Graph, iri: str) -> str:
    entity = graph.find(iri)
    return entity.label if entity and entity.iri == iri else local_name(iri)


def _roots(graph: Graph, seed: int) -> Iterator[str]:
    """A team's own terms come first, so that a short training sees them. What is no entity is swept up last."""
    rows = np.random.default_rng(seed).permutation(graph.entities)
    foreign = np.frombuffer(graph.catalogue.natures, np.uint8)[rows] != Nature.TERM
    yield from (graph.catalogue.iris[int(row)] for row in rows[np.argsort(foreign, kind="stable")])
    for source in graph.sources:
        subjects = graph.store.subjects(source)
        random.Random(seed).shuffle(subjects)
        yield from subjects
