"""Entities as short documents, for searching by meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kg import cards
from kg.codes import Nature
from kg.graph import Entity, Graph
from kg.neighbours import neighbours
from kg.relations import RAW_RANK, Wording
from kg.words import split_qualifier

# Two sentences of this many clauses, each with this many values, still read as prose.
CLAUSES = 2
VALUES = 3
# With no facts of its own, an entity is described by this many of its neighbours.
NEIGHBOURS = 6


@dataclass(frozen=True)
class Description:
    iri: str
    label: str
    text: str


def describe(graph: Graph, limit: int | None = None) -> Iterator[Description]:
    """Up to `limit` entities, the most prominent first. Those of which nothing is known but a name are left out."""
    texts = ((entity, description(graph, entity)) for entity in graph.ranked())
    described = (Description(entity.iri, entity.label, text) for entity, text in texts if text)
    return islice(described, None if limit is None else max(limit, 0))


def description(graph: Graph, entity: Entity) -> str:
    """The abstract, or sentences made from the entity's kind and facts; empty if there are none."""
    statements = graph.store.about(entity.iri)
    if abstract := cards.abstract(statements):
        return abstract
    kind = cards.kind(graph, entity, statements)
    sentences = [f"{entity.name} is {_article(kind)} {kind}"] if kind else []
    facts = [fact for fact in cards.facts(graph, entity, statements) if fact[0].rank < RAW_RANK]
    clauses = [_clause(words, values) for words, values in facts[: 2 * CLAUSES]]
    for start in range(0, len(clauses), CLAUSES):
        subject = "It" if sentences and entity.nature != Nature.PERSON else entity.name
        sentences.append(f"{subject} {', and '.join(clauses[start : start + CLAUSES])}")
    if len(clauses) <= CLAUSES and (near := neighbours(graph, entity.id, NEIGHBOURS)):
        said = " ".join(sentences).lower()
        if names := [each.entity.name for each in near if each.entity.name.lower() not in said]:
            subject = "It" if sentences and entity.nature != Nature.PERSON else entity.name
            sentences.append(f"{subject} is connected with {_listing(names)}")
    return " ".join(sentence.removesuffix(".") + "." for sentence in sentences)


def _clause(words: Wording, values: list[str]) -> str:
    return words.as_subject.replace("{}", _listing([split_qualifier(value)[0] for value in values[:VALUES]]))


def _listing(names: list[str]) -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def _article(noun: str) -> str:
    noun = noun.lower()
    return "an" if noun.startswith(tuple("aeiou")) and not noun.startswith(("uni", "eu", "us")) else "a"
