"""Turn a set of hits into named, summarised groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kg.graph import Graph
from search.divisions import assign, divide
from search.documents import Hit
from search.enrichment import Enricher
from search.entities.senses import Senses
from search.grouping import Grouper
from search.grouping.partition import MOST_GROUPS
from search.index.corpus import Corpus
from search.index.rows import Ints
from search.labels import Label, Labeller
from search.profiles import Profiles
from search.results import FIRST_KEYS, LISTED, MOST_KEYS, Group, Result
from search.retrieval import Retriever, retrieve
from search.summaries import Summariser, cover_centroid
from search.text.likeness import fold

SUMMARY_SENTENCES = 2
MOST_GROUPED = 25_000  # of a larger set, a sample is grouped and the rest join the nearest centroid


@dataclass(frozen=True)
class Method:
    """The interchangeable parts."""

    enrich: Enricher = field(default_factory=Enricher)
    group: Grouper = field(default_factory=Grouper)
    summarise: Summariser = cover_centroid
    retrieve: Retriever = retrieve


def scatter(
    corpus: Corpus,
    frame: Result,
    hits: Sequence[Hit],
    method: Method,
    count: int | None = None,
    graph: Graph | None = None,
    fewest: int = 0,
) -> Result:
    """Fill a result's frame (its query, filters and extent) with hits, grouped unless they are few."""
    large = frame.extent is not None and len(hits) > MOST_KEYS
    result = replace(frame, hits=tuple(hits), total=len(hits), groups=(), division=None)
    result = replace(result, extent=frame.extent if large else None)
    sample, originals = fold_copies(corpus, hits, MOST_GROUPED)
    distinct, rows = np.unique(originals, return_inverse=True)
    if len(distinct) <= (1 if count else LISTED) and not large:
        return result
    profiles = Profiles(corpus, [sample[at] for at in distinct])
    senses = Senses(graph, frame.query, profiles) if graph and not method.group.plain else None
    groups = method.group(profiles, count, senses.meant if senses else None, fewest)
    if senses and not count:
        groups = senses.separated(groups, MOST_GROUPS)
    groups = _largest_first(groups, groups[rows])
    meanings = senses.names(groups) if senses else [""] * (groups.max() + 1)
    labels = Labeller(profiles, groups, frame.own_terms).labels()
    summaries = method.summarise(profiles, groups, frame.own_terms, SUMMARY_SENTENCES)

    if large or len(sample) < len(hits):
        division = divide(corpus, sample, groups[rows])
        placed = assign(corpus, hits, division)
        result = replace(result, division=division if large else None)
    else:
        by_key = dict(zip((hit.key for hit in sample), groups[rows].tolist(), strict=True))
        placed = np.array([by_key[hit.key] for hit in hits])
    keys = np.array([hit.key for hit in hits])
    members = [keys[placed == group].tolist() for group in range(len(labels))]
    described = tuple(
        Group(_beside(label, sense, meanings), summary, len(own), tuple(own[:FIRST_KEYS] if large else own), sense)
        for label, summary, own, sense in zip(labels, summaries, members, meanings, strict=True)
    )
    kept = {key for group in described for key in group.members}
    return replace(result, groups=described, hits=tuple(hit for hit in hits if hit.key in kept))


def fold_copies(corpus: Corpus, hits: Sequence[Hit], most: int | None = None) -> tuple[list[Hit], list[int]]:
    """Present hits in an order that only their content decides, and for each the position of its original."""
    positions = corpus.locate([hit.key for hit in hits])
    order = np.lexsort((corpus.keys[positions], corpus.digests[positions]))[:most]
    return [hits[at] for at in order], fold(corpus.likenesses(positions[order]))


def _beside(label: Label, sense: str, senses: Sequence[str]) -> Label:
    """A sense names its group alone, or with one phrase if another group has it too."""
    return label[: senses.count(sense) > 1] if sense else label


def _largest_first(groups: Ints, with_copies: Ints) -> Ints:
    return np.argsort(np.argsort(-np.bincount(with_copies), kind="stable"))[groups]
