"""Predicates in plain words."""

from dataclasses import dataclass
from functools import cache

from pyoxigraph import Literal

from kg import iris
from kg.triples import Triples
from kg.words import is_english, word_lines

# An ontology's other properties come after the listed ones, and raw infobox keys (`leader2name`) well after those.
UNLISTED_RANK = 1.5
RAW_RANK = 4.0

_VERB_ENDINGS = frozenset({"by", "of", "in", "for", "to", "on", "with", "at", "from", "as"})
_STANDARD = (iris.SKOS, iris.RDFS, iris.RDF, iris.OWL, iris.DBO, iris.DBP)


@dataclass(frozen=True)
class Wording:
    """A relation's heading, and what each end does to the other, whose name replaces `{}`."""

    heading: str
    as_subject: str
    as_object: str
    rank: float


def rank_of(predicate: str) -> float:
    """How little a relation tells. Those that are listed run from 0 up to 1."""
    if found := listed_wording(predicate):
        return found.rank
    return RAW_RANK if predicate.startswith(iris.DBP) else UNLISTED_RANK


def listed_wording(predicate: str) -> Wording | None:
    name = predicate.rpartition("/")[2].rpartition("#")[2].lower()
    return _listed().get(name) if predicate.startswith(_STANDARD) else None


def wording(triples: Triples, predicate: str) -> Wording:
    if found := listed_wording(predicate):
        return found
    label = schema_label(triples, predicate).replace("{}", "")
    words = label.split() or ["relation"]
    rank = rank_of(predicate)
    if words[0] == "has" and len(words) > 1:
        label = " ".join(words[1:])
    elif words[-1] in _VERB_ENDINGS or (words[0] == "is" and len(words) > 1):
        verb = label if words[0].endswith("s") else f"is {label}"
        return Wording(label.removeprefix("is "), f"{verb} {{}}", f"{{}} {verb} it", rank)
    return Wording(label, f"has {{}} as {label}", f"{label} of {{}}", rank)


def schema_label(triples: Triples, iri: str) -> str:
    """A class's or property's English label, or the words of its IRI."""
    labels = (
        target.value
        for predicate, target, _ in triples.schema(iri)
        if predicate in iris.LABELS and isinstance(target, Literal) and is_english(target.language)
    )
    label = " ".join(min(labels, default="").split()) or iris.local_name(iri).lower()
    return label[0].lower() + label[1:] if label[1:].islower() else label


@cache
def _listed() -> dict[str, Wording]:
    rows = [line.split(" | ") for line in word_lines("relations")]
    return {
        name.lower(): Wording(heading, as_subject, as_object, rank / len(rows))
        for rank, (names, heading, as_subject, as_object) in enumerate(rows)
        for name in names.split()
    }
