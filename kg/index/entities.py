"""Which nodes are entities, and each one's label, nature and prominence."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from kg import iris
from kg.codes import Nature
from kg.index.nodes import Nodes, each
from kg.index.output import Array, run_starts, write_numbers, write_strings
from kg.sources import Role
from kg.words import split_qualifier

# Chains of redirects longer than this are loops.
REDIRECT_HOPS = 5
# Prominence is incoming links plus these. Where few entities have an abstract they are the notable ones; where all do
# the bonus cancels out. Editors make redirects to what readers look for. Facts about an entity say the least.
ABSTRACT_BONUS = 20
REDIRECT_BONUS = 1
FACTS_PER_LINK = 4

# Later entries win, so a band is a work and not an organisation.
NATURES = {
    Nature.PLACE: ("Place", "Settlement", "City", "Village", "Town", "Country", "ArchitecturalStructure"),
    Nature.ORGANISATION: ("Organisation", "Company"),
    Nature.PERSON: ("Person",),
    Nature.WORK: ("Work", "Film", "Album", "Single", "Book", "Band", "FictionalCharacter", "RaceHorse", "Ship"),
    Nature.UNKNOWN: ("Software", "Website", "Newspaper"),
}
_WORK_QUALIFIER = re.compile(r"\b(?:album|band|book|character|[cC]omics|EP|film|game|musical|novel|play|series|song)\b")
_RAISED_INITIAL = re.compile(r"[IE][A-Z][a-z]{2}")  # Wikipedia's titles cannot start in lower case: IPod, EBay


@dataclass(frozen=True)
class Entities:
    """Entities in order of id. A position here is a row."""

    nodes: Array
    row_of: Array  # for each node its row, or that of its redirect's target; else -1
    redirects: Array  # the nodes that redirect to an entity
    labels: pa.Array
    natures: Array
    prominence: Array

    def __len__(self) -> int:
        return len(self.nodes)

    def write(self, nodes: Nodes, folder: Path) -> None:
        write_numbers(folder, "entity.id", nodes.ids[self.nodes], "int64")
        write_strings(folder, "entity.iri", nodes.iris.take(self.nodes))
        write_strings(folder, "entity.label", self.labels)
        write_numbers(folder, "entity.nature", self.natures, "uint8")
        write_numbers(folder, "entity.prominence", self.prominence, "int32")
        write_numbers(folder, "entity.ranking", np.argsort(-self.prominence, kind="stable"), "int32")
        write_numbers(folder, "redirect.id", nodes.ids[self.redirects], "int64")
        write_numbers(folder, "redirect.row", self.row_of[self.redirects], "int32")


def find_entities(nodes: Nodes) -> Entities:
    target = _redirect_targets(nodes)
    article = np.fromiter(map(iris.is_article, each(nodes.iris)), bool, len(nodes))
    term = _terms(nodes) & ~article
    chosen = (article | term) & (target == np.arange(len(nodes)))
    chosen[nodes.edges(iris.DISAMBIGUATES)[0]] = False
    members = np.flatnonzero(chosen)
    row_of = np.where(chosen, np.cumsum(chosen) - 1, -1).astype(np.int32)[target]
    redirects = np.flatnonzero(~chosen & (row_of >= 0))
    labels = _labels(nodes, members)
    natures = _natures(nodes, members, labels)
    natures[term[members]] = Nature.TERM
    return Entities(members, row_of, redirects, labels, natures, _prominence(nodes, row_of, len(members)))


def _redirect_targets(nodes: Nodes) -> Array:
    step = np.arange(len(nodes))
    pages, targets = nodes.edges(iris.REDIRECTS)
    step[pages] = targets
    target = step
    for _ in range(REDIRECT_HOPS):
        target = step[target]
    return np.where(step[target] == target, target, np.arange(len(nodes)))


def _terms(nodes: Nodes) -> Array:
    """What a team's vocabulary names or declares, other than its properties and itself."""
    term = np.zeros(len(nodes), bool)
    term[nodes.text_owners[nodes.text_is_teams & (nodes.text_roles < Role.ABSTRACT)]] = True
    typed, classes = nodes.edges(iris.TYPE)
    term[typed[nodes.among(classes, *iris.CONCEPTS)]] = True
    term[typed[nodes.among(classes, *iris.PROPERTIES, *iris.SCHEMES)]] = False
    term[nodes.predicates] = False
    term &= nodes.in_vocabulary
    candidates = np.flatnonzero(term)
    term[candidates] = [not iri.startswith((iris.OWL, iris.SKOS, iris.DBO)) for iri in each(nodes.iris, candidates)]
    return term


def _labels(nodes: Nodes, members: Array) -> pa.Array:
    order = np.lexsort((nodes.text_roles, nodes.text_owners))
    order = order[run_starts(nodes.text_owners[order]) & (nodes.text_roles[order] <= Role.ALTERNATIVE)]
    # A synonym that a team gives to one of DBpedia's entities does not rename it.
    synonym = nodes.text_roles[order] == Role.ALTERNATIVE
    best = np.full(len(nodes), -1)
    best[nodes.text_owners[order[~synonym]]] = order[~synonym]
    stated = nodes.texts.take(pa.array(best[members], mask=best[members] < 0))
    pairs = zip(each(stated), each(nodes.iris, members), strict=True)
    return pa.array((_label(label, iri) for label, iri in pairs), pa.large_string(), size=len(members))


def _label(stated: str | None, iri: str) -> str:
    label = stated or iris.local_name(iri) or iri
    return label[0].lower() + label[1:] if _RAISED_INITIAL.match(label) and iri.startswith(iris.DBR) else label


def _natures(nodes: Nodes, members: Array, labels: pa.Array) -> Array:
    natures = np.zeros(len(nodes), np.uint8)
    typed, classes = nodes.edges(iris.TYPE)
    children, parents = nodes.edges(iris.SUBCLASS)
    for nature, roots in NATURES.items():
        family = nodes.among(np.arange(len(nodes)), *(iris.DBO + root for root in roots))
        while (found := children[family[parents] & ~family[children]]).size:
            family[found] = True
        natures[typed[family[classes]]] = nature
    natures = natures[members]
    works = (_WORK_QUALIFIER.search(split_qualifier(label)[1]) is not None for label in each(labels))
    natures[np.fromiter(works, bool, len(members))] = Nature.WORK
    return natures


def _prominence(nodes: Nodes, row_of: Array, size: int) -> Array:
    subjects, objects = row_of[nodes.subjects].astype(np.int64), row_of[nodes.objects]
    linked = (subjects >= 0) & (objects >= 0) & (subjects != objects)
    pairs = np.sort(subjects[linked] * size + objects[linked])
    sources, targets = np.divmod(pairs[run_starts(pairs)], max(size, 1))
    prominence = np.bincount(targets, minlength=size) + np.bincount(sources, minlength=size) // FACTS_PER_LINK
    prominence += REDIRECT_BONUS * (np.bincount(row_of[row_of >= 0], minlength=size) - 1)
    described = row_of[nodes.text_owners[nodes.text_roles == Role.ABSTRACT]]
    prominence[described[described >= 0]] += ABSTRACT_BONUS
    return prominence
