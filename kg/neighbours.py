"""An entity's neighbours, each with the reason in plain words."""

from dataclasses import dataclass
from enum import StrEnum

from kg import iris
from kg.graph import Entity, Graph
from kg.relations import RAW_RANK, wording


class Bearing(StrEnum):
    """Where a neighbour stands to the entity."""

    BROADER = "broader"
    NARROWER = "narrower"
    RELATED = "related"
    MENTIONED = "mentioned"  # only a link between their articles or infoboxes


@dataclass(frozen=True)
class Neighbour:
    entity: Entity
    reason: str  # from the neighbour's side: "makes iPod"
    bearing: Bearing


def neighbours(graph: Graph, id: int, limit: int = 10) -> list[Neighbour]:
    """The most telling neighbours in either direction: stated relations before page links."""
    catalogue = graph.catalogue
    row = catalogue.row(id)
    if row is None:
        return []
    name, found = graph.at(row).name, []
    edges = list(zip(catalogue.neighbours[row], catalogue.relations(row), strict=True))
    for other, (predicate, is_subject) in edges[: max(limit, 0)]:
        words = wording(graph.store, predicate)
        bearing = _bearing(predicate, is_subject)
        reason = words.as_subject if is_subject else words.as_object
        if words.rank >= RAW_RANK:  # an infobox's own key, such as `domestCup`, makes no sentence
            reason, bearing = "is connected with {}", Bearing.MENTIONED
        found.append(Neighbour(graph.at(other), reason.replace("{}", name), bearing))
    return found


def _bearing(predicate: str, is_subject: bool) -> Bearing:
    if predicate in (*iris.BROADER, iris.TYPE):
        return Bearing.NARROWER if is_subject else Bearing.BROADER
    if predicate in iris.NARROWER:
        return Bearing.BROADER if is_subject else Bearing.NARROWER
    return Bearing.MENTIONED if predicate == iris.PAGE_LINK else Bearing.RELATED
