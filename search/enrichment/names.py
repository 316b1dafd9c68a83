"""Variants from the graph: what else a query's entities are called, what falls under them, and what stands near."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from kg.codes import Nature
from kg.graph import Graph
from search.entities.senses import is_proper
from search.index.corpus import Corpus
from search.queries import Named, Query, Variant
from search.text.words import terms, words

NAME_WEIGHT, NARROWER_WEIGHT, NEIGHBOUR_WEIGHT = 0.8, 0.6, 0.3
MOST_NAMES, MOST_NARROWER, MOST_NEIGHBOURS = 4, 6, 3  # of one entity
NEIGHBOURS_SEEN = 30  # they come most telling first, and further ones are mere links between articles


def names(named: Sequence[Named], graph: Graph, corpus: Corpus) -> Iterator[Variant]:
    """First the names under which the documents mention an entity, then others that the graph has for it."""
    for each in named:
        for sense in each.senses:
            used = corpus.mentions.names(sense)
            known = _occurring(graph, sense, corpus) if sense == each.senses[0] else []
            fresh = (name for name in (*used, *known) if not set(each.terms) <= set(terms(name)))
            yield from (Variant(name, "graph", each.terms, NAME_WEIGHT, sense) for name in islice(fresh, MOST_NAMES))
    for each in named:
        for below in corpus.mentions.among(graph.narrower_ids(each.senses[0]))[:MOST_NARROWER]:
            for name in corpus.mentions.names(below)[:2]:
                yield Variant(name, "graph", each.terms, NARROWER_WEIGHT, below)


def neighbours(named: Sequence[Named], query: Query, graph: Graph, corpus: Corpus) -> Iterator[Variant]:
    """Only where the query is one name. Of a query's part, a neighbour is too far from the whole."""
    if len(named) == 1 and set(named[0].terms) == set(query.terms):
        own = named[0].senses[0]
        found = corpus.mentions.among(graph.neighbour_ids(own)[:NEIGHBOURS_SEEN])
        # Where someone was born, or something is made, is no other way to ask for them.
        kin = found if _is_place(graph, own) else (near for near in found if not _is_place(graph, near))
        for near in islice(kin, MOST_NEIGHBOURS):
            yield Variant(corpus.mentions.names(near)[0], "graph", query.terms, NEIGHBOUR_WEIGHT)


def _is_place(graph: Graph, entity: int) -> bool:
    return (found := graph.entity(entity)) is not None and found.nature == Nature.PLACE


def _occurring(graph: Graph, entity: int, corpus: Corpus) -> list[str]:
    """The entity's names whose words all occur, and that lead back to it. A redirect may be anything at all."""
    known = _spelled(graph, entity)
    flat = np.array([term for its in known for term in its], dtype=np.int64)
    missing = set(flat[corpus.vocabulary.frequency(flat) == 0].tolist())
    occurring = (name for its, name in known.items() if missing.isdisjoint(its))
    return list(islice((name for name in occurring if _means(name, entity, graph)), MOST_NAMES))


@lru_cache(maxsize=256)
def _spelled(graph: Graph, entity: int) -> dict[tuple[int, ...], str]:
    """Names by their terms. DBpedia's redirects lose their capitals, which a proper name gets back."""
    proper = is_proper(graph, entity)
    spelled: dict[tuple[int, ...], str] = {}
    for name in graph.names(entity):
        parts = words(name)
        if its := tuple(word.term for word in parts if word.term):
            raised = (word.surface.title() if word.term and word.surface.islower() else word.surface for word in parts)
            spelled.setdefault(its, " ".join(raised) if proper and name[1:].islower() else name)
    return spelled


def _means(name: str, entity: int, graph: Graph) -> bool:
    return [(each.end - each.start >= len(name) - 1, each.senses[0]) for each in graph.link_query(name)] == [
        (True, entity)
    ]
