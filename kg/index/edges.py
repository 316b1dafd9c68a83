"""Each entity's most telling neighbours, and the broader and narrower links between concepts."""

from pathlib import Path

import numpy as np

from kg import iris
from kg.index.entities import Entities
from kg.index.nodes import Nodes, each
from kg.index.output import Array, ranks, run_starts, write_numbers, write_runs, write_strings
from kg.relations import rank_of

# Enough to fill a reply after those with no documents are dropped; it also bounds hubs.
NEIGHBOURS = 64
# A neighbour's score is log2 of its prominence, which counts against it beyond this: everything is next to a country.
PROMINENCE_PEAK = 300
# ... plus this for each further relation between the two (up to two), and for an entity's own statements,
AGREEMENT_BONUS = 1.5
OUTGOING_BONUS = 1.0
# ... less this each time the neighbours before it by the same relation double, so that no one relation fills the list.
REPEAT_PENALTY = 1.5
# ... and less this times its relation's rank. Page links come after every stated relation.
RANK_PENALTY = 1.5
PAGE_LINK_PENALTY = 100.0


def write_edges(nodes: Nodes, entities: Entities, folder: Path) -> None:
    subjects, objects = entities.row_of[nodes.subjects], entities.row_of[nodes.objects]
    usable = (subjects >= 0) & (objects >= 0) & (subjects != objects)
    usable &= ~nodes.among(nodes.predicates, iris.REDIRECTS, iris.DISAMBIGUATES)
    subjects, predicates, objects = subjects[usable], nodes.predicates[usable], objects[usable]
    # An individual stands to its class in a team's ontology as a concept does to a broader one.
    up, down = nodes.among(predicates, *iris.BROADER, iris.TYPE), nodes.among(predicates, *iris.NARROWER)
    narrow, broad = np.concatenate([subjects[up], objects[down]]), np.concatenate([objects[up], subjects[down]])
    _write_pairs(folder, "broader", narrow, broad, len(entities))
    _write_pairs(folder, "narrower", broad, narrow, len(entities))

    used, numbers = np.unique(predicates, return_inverse=True)
    write_strings(folder, "relation.iri", nodes.iris.take(used))
    penalties = np.array([_penalty(iri) for iri in each(nodes.iris, used)], np.float32)
    # A relation is its predicate's number doubled, plus one if the neighbour is the subject.
    relations = np.concatenate([2 * numbers, 2 * numbers + 1], dtype=np.int32)
    owners, others = np.concatenate([subjects, objects]), np.concatenate([objects, subjects])
    worth = -np.abs(np.log2((1 + entities.prominence) / PROMINENCE_PEAK)).astype(np.float32)
    scores = worth[others] - penalties[relations // 2]
    # Among the thousands that point at a hub, the best-looking few are as likely to be mistakes.
    scores[len(subjects) :] -= np.log2(np.maximum(entities.prominence[objects] / PROMINENCE_PEAK, 1))
    best = _best(owners, others, relations, scores)
    write_runs(folder, "entity.neighbours", owners[best], len(entities))
    write_numbers(folder, "neighbour.row", others[best], "int32")
    write_numbers(folder, "neighbour.relation", relations[best], "int32")


def _penalty(predicate: str) -> float:
    return PAGE_LINK_PENALTY if predicate == iris.PAGE_LINK else RANK_PENALTY * rank_of(predicate)


def _best(owners: Array, others: Array, relations: Array, scores: Array) -> Array:
    """Positions of each owner's best edges, one for each neighbour, by owner and then best first."""
    order = np.lexsort((relations, -scores, others, owners)).astype(np.int32)
    first = run_starts(owners[order], others[order])
    further = np.diff(np.flatnonzero(first), append=len(order)) - 1
    order = order[first]
    scores[order] += OUTGOING_BONUS * (relations[order] % 2 == 0)
    scores[order] += AGREEMENT_BONUS * np.minimum(further, 2)
    order = order[np.lexsort((-scores[order], relations[order], owners[order]))]
    scores[order] -= REPEAT_PENALTY * np.log2(1 + ranks(run_starts(owners[order], relations[order])))
    order = order[np.lexsort((-scores[order], owners[order]))]
    best: Array = order[ranks(run_starts(owners[order])) < NEIGHBOURS]
    return best


def _write_pairs(folder: Path, name: str, owners: Array, others: Array, size: int) -> None:
    order = np.lexsort((others, owners))
    order = order[run_starts(owners[order], others[order])]
    write_runs(folder, f"entity.{name}", owners[order], size)
    write_numbers(folder, f"{name}.row", others[order], "int32")
