"""The things that a query's words may name, and which of them each document is about."""

from collections.abc import Container, Sequence
from functools import lru_cache

import numpy as np

from kg import cards
from kg.codes import Nature
from kg.graph import Entity, Graph
from search.index.corpus import Corpus
from search.index.rows import Ints
from search.profiles import Profiles, pooled
from search.queries import Named, Query
from search.text.words import terms

MOST_SENSES = 8
# Evidence that a document means a sense. Being linked to one neighbour, or using one word, may be chance.
LINKED, QUALIFIED, NEIGHBOURED, ENOUGH = 3, 2, 1, 2
FEWEST, PROMINENT = 3, 0.5  # a sense earns a group by its documents, or by its share of the best-known one's prominence
COMMONLY_SAID = 0.25  # of the documents must have the other word of an organisation's name for it to be no chance
USUAL = 0.85  # of the documents with any sense
MAJORITY = 0.5  # of a group's documents must mean a sense for it to name the group


def named_by(text: str, graph: Graph, blocked: Container[int] = ()) -> tuple[Named, ...]:
    found = (
        Named(
            terms(text[each.start : each.end]),
            tuple(sense for sense in each.senses if sense not in blocked)[:MOST_SENSES],
        )
        for each in graph.link_query(text)
    )
    return tuple(each for each in found if each.terms and each.senses)


def is_proper(graph: Graph, entity: int) -> bool:
    """Whether the graph knows it for a person, place, organisation or work."""
    found = graph.entity(entity)
    return found is not None and found.nature not in (Nature.UNKNOWN, Nature.TERM)


class Senses:
    """The rival meanings of a query that is one name, and which of them each document of a result has."""

    def __init__(self, graph: Graph, query: Query, profiles: Profiles) -> None:
        self._graph, self._query, self._profiles = graph, query, profiles
        own = [each.senses for each in query.named if len(each.terms) == len(query.terms)]
        self._entities = self._candidates(own[0]) if own else []
        self.meant = self._vote() if len(self._entities) > 1 else np.full(len(profiles), -1)  # a place among them
        counts = np.bincount(self.meant + 1, minlength=2)[1:]
        # Where nearly all have one of the name's own senses, that goes without saying, and groups are named by topic.
        if own and counts.max() >= USUAL * counts.sum() and counts.argmax() < len(own[0]):
            self.meant[self.meant == counts.argmax()] = -1

    def separated(self, groups: Ints, most: int) -> Ints:
        """Move each document to a group of its own sense, which is made if it is missing and worth a line."""
        before, groups, usual = groups, groups.copy(), self._of_groups(groups)
        top = max((each.prominence for each in self._entities), default=0)
        for sense in np.unique(self.meant[self.meant >= 0]).tolist():
            strays = (self.meant == sense) & (usual[groups] != sense)
            if len(homes := np.flatnonzero(usual == sense)):
                centroids = pooled(self._profiles.vectors, groups)[homes]
                groups[strays] = homes[(self._profiles.vectors[strays] @ centroids.T).argmax(axis=1)]
            elif len(usual) < most and (strays.sum() >= FEWEST or self._entities[sense].prominence >= PROMINENT * top):
                groups[strays], usual = len(usual), np.append(usual, sense)
        return np.unique(groups, return_inverse=True)[1] if len(np.unique(groups)) > 1 else before

    def names(self, groups: Ints) -> list[str]:
        """Each group's sense, or nothing."""
        return ["" if sense < 0 else self._name(sense) for sense in self._of_groups(groups).tolist()]

    def _candidates(self, own: Sequence[int]) -> list[Entity]:
        """The name's own senses, then unrelated things that have it in their names: Mercury Records, not West Java."""
        corpus, found = self._profiles.corpus, list(filter(None, map(self._graph.entity, own)))
        linked = corpus.mentions.containing(self._query.text, corpus.mask(self._profiles.positions), FEWEST)
        top = max((each.prominence for each in found), default=0)
        known = (each for each in _namesakes(self._graph, self._query.text) if each.prominence > top)
        for entity in (
            *map(self._graph.entity, linked),
            *(each for each in known if each.id not in corpus.rules.entities),
        ):
            if len(found) < MOST_SENSES and entity and entity not in found and self._is_rival(entity, found):
                found.append(entity)
        return found

    def _is_rival(self, entity: Entity, others: Sequence[Entity]) -> bool:
        near = self._graph.neighbour_ids
        akin = any(entity.id in near(other.id) or other.id in near(entity.id) for other in others)
        return not akin and bool(entity.nature) and set(self._query.terms) <= set(terms(entity.name))

    def _vote(self) -> Ints:
        profiles = self._profiles
        votes = np.zeros((len(profiles), len(self._entities)))
        for column, entity in enumerate(self._entities):
            near = _times(profiles.corpus, self._graph.neighbour_ids(entity.id))[profiles.positions]
            votes[:, column] = LINKED * _times(profiles.corpus, np.array([entity.id]))[profiles.positions]
            votes[:, column] += NEIGHBOURED * np.minimum(near, ENOUGH)
            if qualifier := set(terms(entity.qualifier)) or self._rest_of_name(entity):
                held = profiles.counts.sign() @ profiles.among(list(qualifier))
                said = held == len(qualifier)
                votes[:, column] += said * (QUALIFIED if entity.qualifier or said.mean() >= COMMONLY_SAID else 0)
        return np.where(votes.max(axis=1) >= ENOUGH, votes.argmax(axis=1), -1)

    def _rest_of_name(self, entity: Entity) -> set[int]:
        """An organisation's other word often says what it is."""
        return set(terms(entity.name)) - set(self._query.terms) if entity.nature == Nature.ORGANISATION else set()

    def _of_groups(self, groups: Ints) -> Ints:
        counts = np.zeros((groups.max() + 1, len(self._entities) + 1))
        np.add.at(counts, (groups, self.meant + 1), 1)
        return np.where(counts.max(axis=1) >= MAJORITY * counts.sum(axis=1), counts.argmax(axis=1) - 1, -1)

    def _name(self, sense: int) -> str:
        """The sense that owns the bare name is told from the others by its kind: Java (island)."""
        entity = self._entities[sense]
        if terms(entity.label) != self._query.terms:
            return entity.label
        kind = cards.kind(self._graph, entity, self._graph.store.about(entity.iri))
        return f"{entity.label} ({kind})" if kind else ""


@lru_cache(maxsize=256)
def _namesakes(graph: Graph, name: str) -> list[Entity]:
    """Every gather of a search asks again."""
    return graph.namesakes(name)


def _times(corpus: Corpus, entities: Ints) -> Ints:
    """How many of the entities each document mentions."""
    return np.bincount(corpus.mentions.documents(entities), minlength=len(corpus))
