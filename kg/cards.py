"""What the graph knows about one entity, in plain words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kg import iris
from kg.codes import Nature
from kg.graph import Entity, Graph
from kg.relations import Wording, schema_label, wording
from kg.triples import Statement
from kg.words import is_english

DBPEDIA_CREDIT = "DBpedia, CC BY-SA"
# A card fits one screen.
MAX_FACTS = 8
MAX_VALUES = 5
# Longer literals are prose or leftover markup, not facts.
MAX_LITERAL = 80

_NOT_FACTS = frozenset({iris.TYPE, *iris.TITLES, *iris.ABSTRACTS, *iris.BROADER, *iris.NARROWER})
_HOUSEKEEPING = re.compile(
    r"wikiPage|[/#](?:(?:alt|hidden)Label|inScheme|topConceptOf|name|title|\w*[cC]aption|\w*[iI]mage\w*|logo\w*)$"
)


class Fact(NamedTuple):
    relation: str
    values: list[str]


@dataclass(frozen=True)
class Card:
    entity: Entity
    abstract: str | None
    kind: str | None
    facts: list[Fact]
    credit: str


def card(graph: Graph, id: int) -> Card | None:
    """None if the graph has no such entity."""
    entity = graph.entity(id)
    if entity is None:
        return None
    statements = graph.store.about(entity.iri)
    stated = [Fact(words.heading, values) for words, values in facts(graph, entity, statements)]
    return Card(entity, abstract(statements), kind(graph, entity, statements), stated, _credit(entity, statements))


def abstract(statements: Iterable[Statement]) -> str | None:
    """English before other languages, and a definition or short abstract before a long one."""
    found = [
        (not is_english(target.language), iris.ABSTRACTS.index(predicate), " ".join(target.value.split()))
        for predicate, target, source in statements
        if predicate in iris.ABSTRACTS and isinstance(target, Literal) and target.value.strip()
        if source.vocabulary or is_english(target.language)
    ]
    return min(found)[2] if found else None


def kind(graph: Graph, entity: Entity, statements: Iterable[Statement]) -> str | None:
    """The most specific class; or, with none, the title's qualifier if that is a common noun."""
    classes = {
        target.value
        for predicate, target, _ in statements
        if predicate == iris.TYPE and isinstance(target, NamedNode)
        if target.value.startswith(iris.DBO) or graph.find(target.value)
    }
    if classes:
        return schema_label(graph.store, max(sorted(classes), key=lambda iri: len(_ancestors(graph, iri))))
    return entity.qualifier if entity.qualifier.islower() else None


def _ancestors(graph: Graph, iri: str) -> set[str]:
    found, waiting = {iri}, [iri]
    while waiting:
        statements = graph.store.schema(waiting.pop())
        parents = {t.value for predicate, t, _ in statements if predicate == iris.SUBCLASS and isinstance(t, NamedNode)}
        waiting += parents - found
        found |= parents
    return found


def facts(graph: Graph, entity: Entity, statements: Sequence[Statement]) -> list[tuple[Wording, list[str]]]:
    """The most telling relations, each with its most prominent values."""
    wordings: dict[str, Wording] = {}
    values: dict[str, dict[str, int]] = {}
    for predicate, value, prominence in _values(graph, entity, statements):
        words = wording(graph.store, predicate)
        heading = words.heading.replace(" ", "").lower().removesuffix("s")  # raw infobox keys run their words together
        wordings[heading] = min(words, wordings.get(heading, words), key=lambda each: each.rank)
        values.setdefault(heading, {})[value] = prominence
    chosen = sorted(wordings, key=lambda heading: (wordings[heading].rank, heading))[:MAX_FACTS]
    ranked = {each: sorted(values[each].items(), key=lambda pair: (-pair[1], pair[0])) for each in chosen}
    return [(wordings[each], [value for value, _ in ranked[each][:MAX_VALUES]]) for each in chosen]


def _values(graph: Graph, entity: Entity, statements: Sequence[Statement]) -> Iterator[tuple[str, str, int]]:
    # The hierarchy comes from the tables, which know it whichever end states it.
    classes = {target.value for predicate, target, _ in statements if predicate == iris.TYPE}
    for predicate, ids in ((iris.BROADER[0], graph.broader_ids), (iris.NARROWER[0], graph.narrower_ids)):
        for other in filter(None, map(graph.entity, ids(entity.id).tolist())):
            if other.iri not in classes:
                yield predicate, other.label, other.prominence
    for predicate, target, source in statements:
        if predicate in _NOT_FACTS or _HOUSEKEEPING.search(predicate):
            continue
        if predicate.startswith(iris.DBP) and not predicate.removeprefix(iris.DBP).isalpha():
            continue  # a numbered slot of some infobox
        if isinstance(target, NamedNode):
            if (found := graph.find(target.value)) and found != entity:
                yield predicate, found.label, found.prominence
        elif source.vocabulary or predicate.startswith(iris.DBO):
            text = " ".join(target.value.split())
            if is_english(target.language) and 0 < len(text) <= MAX_LITERAL:
                yield predicate, text, 0


def _credit(entity: Entity, statements: Iterable[Statement]) -> str:
    names = {source.vocabulary or DBPEDIA_CREDIT for *_, source in statements}
    return "; ".join(sorted(names if entity.nature == Nature.TERM else names | {DBPEDIA_CREDIT}))
