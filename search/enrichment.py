"""Widen a query with the other names of the entities that it mentions."""

import numpy as np

from kg.graph import Graph
from search.index.corpus import Corpus
from search.queries import Query, Variant
from search.text.words import terms

NAME_WEIGHT = 0.7
MOST_VARIANTS = 12


def enrich(query: Query, corpus: Corpus, graph: Graph | None) -> Query:
    if graph is None:
        return query
    variants: dict[tuple[int, ...], Variant] = {}
    entities = []
    for mention in graph.link_query(query.loose):
        entities.append(mention.senses[0])
        own = terms(query.loose[mention.start : mention.end])
        for name in graph.names(mention.senses[0]):
            its = terms(name)
            new = own and its and not set(own) <= set(its) and not set(its) <= set(query.terms)
            if new and corpus.vocabulary.frequency(np.array(its)).all():
                variants.setdefault(its, Variant(name, "graph", own, NAME_WEIGHT))
    return Query(query.text, tuple(variants.values())[:MOST_VARIANTS], tuple(entities))
