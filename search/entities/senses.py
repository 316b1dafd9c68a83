"""The things that a query's words may name, and which of them each document is about."""

from functools import lru_cache

import numpy as np

from kg import cards
from kg.codes import Nature
from kg.graph import Graph
from search.index.corpus import Corpus
from search.index.rows import Ints
from search.profiles import Profiles
from search.queries import Named
from search.text.words import terms

MOST_SENSES = 6
# Evidence that a document means a sense. Being linked to one neighbour, or using one word, may be chance.
LINKED, QUALIFIED, NEIGHBOURED, ENOUGH = 3, 2, 1, 2
MAJORITY = 0.5  # of a group's documents must mean a sense for it to name the group


def named_by(text: str, graph: Graph) -> tuple[Named, ...]:
    found = ((terms(text[each.start : each.end]), each.senses[:MOST_SENSES]) for each in graph.link_query(text))
    return tuple(Named(own, senses) for own, senses in found if own)


def is_proper(graph: Graph, entity: int) -> bool:
    """Whether the graph knows it for a person, place, organisation or work."""
    found = graph.entity(entity)
    return found is not None and found.nature not in (Nature.UNKNOWN, Nature.TERM)


class Senses:
    """The rival meanings of one name."""

    def __init__(self, graph: Graph, named: Named) -> None:
        self._graph, self._named = graph, named

    def of_documents(self, profiles: Profiles) -> Ints:
        """Each row's sense, as its place among the senses, or -1."""
        corpus, positions = profiles.corpus, profiles.positions
        votes = np.zeros((len(profiles), len(self._named.senses)))
        for column, sense in enumerate(self._named.senses):
            near = self._graph.neighbour_ids(sense)
            votes[:, column] += LINKED * _times(corpus, np.array([sense]))[positions]
            votes[:, column] += NEIGHBOURED * np.minimum(_times(corpus, near)[positions], ENOUGH)
            if qualifier := set(terms(self.name(column))) - set(self._named.terms):
                held = profiles.counts.sign() @ profiles.among(list(qualifier))
                votes[:, column] += QUALIFIED * (held == len(qualifier))
        return np.where(votes.max(axis=1) >= ENOUGH, votes.argmax(axis=1), -1)

    def of_groups(self, meant: Ints, groups: Ints) -> list[str]:
        """Each group's sense, or nothing. Where the groups have just one between them, it tells none apart."""
        names = []
        for group in range(groups.max() + 1):
            counts = np.bincount(meant[groups == group] + 1)
            best = int(counts.argmax())
            names.append(self.name(best - 1) if best and counts[best] >= MAJORITY * counts.sum() else "")
        return names if len(set(names) - {""}) > 1 else [""] * len(names)

    def name(self, place: int) -> str:
        return _distinct_name(self._graph, self._named.senses[place], self._named.terms)


def _times(corpus: Corpus, entities: Ints) -> Ints:
    """How many of the entities each document mentions."""
    return np.bincount(corpus.mentions.documents(entities), minlength=len(corpus))


@lru_cache(maxsize=256)
def _distinct_name(graph: Graph, sense: int, name: tuple[int, ...]) -> str:
    """The sense that owns the bare name is told from the others by its kind: Java (island)."""
    if (entity := graph.entity(sense)) is None:
        return ""
    kind = cards.kind(graph, entity, graph.store.about(entity.iri)) if terms(entity.label) == name else None
    return f"{entity.label} ({kind})" if kind else entity.label
