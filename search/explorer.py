"""One asker's operations on results: search, gather, narrow, widen, ask and explain.

Groups are counted from 0 here. Every operation leaves out documents that have gone since its result was made.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from kg.graph import Entity, Graph
from search.divisions import assign
from search.documents import Hit, Quote
from search.encoders.model import Encoder, Vectors, unit
from search.entities import GRAPH_COLLECTION
from search.entities.lookup import fitting
from search.entities.topics import Topics
from search.errors import SearchError
from search.excerpts import excerpts
from search.index.collection import Mask
from search.index.corpus import Corpus
from search.index.rows import Ints
from search.labels import Labeller
from search.matching import containing, passing, pointed_at
from search.profiles import Profiles, membership
from search.projection import project
from search.queries import Filter, Query
from search.results import MOST_KEYS, Extent, Pick, Result
from search.retrieval import Retrieved, similar
from search.scattering import MOST_GROUPED, Method, fold_copies, scatter
from search.text.words import terms
from search.timing import Stopwatch

SIMILAR = 0.35  # the closeness at which one text is like another
FEWEST_ADDED = 20  # widening may double a result, or add this many to a small one
ANSWERS = 3
TELLING_PHRASES = 8
BRIEF_SENTENCES = 5
SAMPLED, MOST_MAPPED = 500, 1_000


class Explorer:
    def __init__(
        self, corpus: Corpus, graph: Graph | None, encoder: Callable[[], Encoder], most_hits: int, method: Method
    ) -> None:
        self.corpus, self.graph = corpus, graph
        self.topics = Topics(graph, corpus) if graph else None
        self.stopwatch = Stopwatch()
        self._encoder, self._most_hits, self._method = encoder, most_hits, method

    def search(self, text: str, filters: tuple[Filter, ...] = (), groups: int | None = None) -> Result:
        """With a filter on an entity, the hits are exactly the documents that pass, however they name it."""
        allowed = passing(self.corpus, filters) if filters else None
        found = self.retrieve(text, allowed, self._most_hits)
        if allowed is not None and any(each.entity for each in filters):
            linked = self.corpus.keys[self.corpus.shelf_order[allowed[self.corpus.shelf_order]]].tolist()
            found = replace(found, hits=_followed(found.hits, linked)[: self._most_hits], matches=len(linked))
        return self._scatter(Result(found.query, filters, matches=found.matches), found.hits, groups)

    def retrieve(self, text: str, allowed: Mask | None, limit: int) -> Retrieved:
        if not len(self.corpus):
            return Retrieved(Query(text), [], 0)
        encoder = self._encoder()
        with self.stopwatch.stage("encode"):
            vector = encoder.encode_queries([text.replace('"', "")])[0]
        with self.stopwatch.stage("enrich"):
            query = self._method.enrich(Query(text), vector, encoder.model, self.corpus, self.graph)
        with self.stopwatch.stage("retrieve"):
            return self._method.retrieve(self.corpus, query, vector, encoder.model, limit, allowed)

    def overview(self, filters: tuple[Filter, ...] = ()) -> Result:
        extent = Extent(tuple(self.corpus.names), self.corpus.publication, self.corpus.fingerprint)
        frame = Result(Query(""), filters, extent=extent)
        return self._scatter(replace(frame, undated=self._undated(filters, None)), self.hits(frame))

    def everything(self, text: str, groups: int | None) -> Result:
        """Every document, every key kept. A query orders them and stays out of the labels, but cuts none off."""
        matched = self.retrieve(text, None, len(self.corpus)).hits if text else []
        hits = _followed(
            [Hit(hit.key, hit.rank) for hit in matched], self.corpus.keys[self.corpus.shelf_order].tolist()
        )
        return self._scatter(Result(Query(text)), hits, groups)

    def hits(self, result: Result, groups: Sequence[int] | None = None) -> list[Hit]:
        """The documents of a result, or of some of its groups, by rank."""
        if result.extent:
            return self._within(_picked(result, groups), result.filters)
        if groups is None:
            return self.corpus.present(result.hits)
        keys = {key for group in groups for key in result.groups[group].members}
        return self.corpus.present([hit for hit in result.hits if hit.key in keys])

    def gather(self, result: Result, groups: Sequence[int]) -> Result:
        frame = Result(result.query, result.filters, extent=_picked(result, groups) if result.extent else None)
        # Giving back the very groups that were picked would be no step forward.
        return self._scatter(frame, self.hits(result, groups), fewest=len(groups) + min(len(groups), 2))

    def regroup(self, result: Result, groups: int) -> Result:
        hits = self.hits(result)
        return self._scatter(replace(result, undated=0, matches=result.matches if result.capped else 0), hits, groups)

    def narrow(self, result: Result, condition: Filter) -> Result:
        """A capped search is run again, so that the filter comes before the cap."""
        filters = (*result.filters, condition)
        if result.capped:
            undated = self._undated((condition,), None)
            if undated:
                without_date = passing(self.corpus, result.filters) & np.isnat(self.corpus.dates)
                undated = self.retrieve(result.query.text, without_date, self._most_hits).matches
            return replace(self.search(result.query.text, filters), undated=undated)
        hits = self.hits(result)
        positions = self._positions(hits)
        frame = Result(result.query, filters, undated=self._undated((condition,), positions), extent=result.extent)
        kept = passing(self.corpus, [condition])[positions]
        hits = [hit for hit, passes in zip(hits, kept, strict=True) if passes]
        if condition.words and not result.extent:
            hits = pointed_at(self.corpus, hits, condition.words)
        return self._scatter(frame, hits)

    def widen(self, result: Result) -> Result:
        """The same documents, and those most like any of their groups from the whole corpus."""
        hits = self.hits(result)
        room = min(max(len(hits), FEWEST_ADDED), self._most_hits, MOST_KEYS - len(hits))
        if not hits or room <= 0:
            return result
        profiles, groups = self._profiles(result) if result.groups else (Profiles(self.corpus, hits), None)
        centres = profiles.vectors if groups is None else unit(membership(groups) @ profiles.vectors)
        others = ~self.mask(hits)
        with self.stopwatch.stage("retrieve"):
            added = similar(self.corpus, centres, self._encoder().model, room, others, SIMILAR)
        last = hits[-1].rank
        return self._scatter(Result(result.query), [*hits, *(replace(hit, rank=last + hit.rank) for hit in added)])

    def like(self, key: int) -> Result:
        return self.widen(Result(Query(""), hits=(Hit(key, 1),)))

    def ask(self, result: Result, question: str) -> list[tuple[Hit, Quote]]:
        """The passages of the result's documents that best fit a question, cut to the sentences that do."""
        current = self.hits(result)
        found = self.retrieve(question, self.mask(current), 5 * ANSWERS)
        ranks = {hit.key: hit.rank for hit in current}
        best = [replace(entry[0], rank=ranks[entry[0].key]) for entry in self.fold(found.hits)]
        quotes = excerpts(self.corpus, best, found.query.all_terms, whole=True)
        documents = self.corpus.documents([hit.key for hit in best])
        answers: dict[tuple[int, ...], tuple[Hit, Quote]] = {}
        for hit, quote in zip(best, quotes, strict=True):
            answers.setdefault(terms(documents[hit.key].content[quote.start : quote.end]), (hit, quote))
        return list(answers.values())[:ANSWERS]

    def holding(self, words: str, result: Result | None) -> list[Hit]:
        """The documents of a result, or of the user's own collections, that hold some words."""
        if not len(self.corpus):
            return []
        within = self.mask(self.hits(result)) if result else ~self.corpus.of([GRAPH_COLLECTION])
        return self.retrieve(words, within & containing(self.corpus, words), self._most_hits).hits

    def meant(self, name: str, holders: Sequence[Hit]) -> Entity | None:
        assert self.graph
        return fitting(name, holders, self.corpus, self.graph, self._encoder)

    def mask(self, hits: Sequence[Hit]) -> Mask:
        return self.corpus.mask(self._positions(hits))

    def fold(self, hits: Sequence[Hit]) -> list[list[Hit]]:
        """Entries for a list: each a document followed by its copies, by rank."""
        ordered, originals = fold_copies(self.corpus, hits)
        original_of = {hit.key: original for hit, original in zip(ordered, originals, strict=True)}
        entries: dict[int, list[Hit]] = {}
        for hit in hits:
            entries.setdefault(original_of[hit.key], []).append(hit)
        return list(entries.values())

    def telling(self, result: Result, group: int) -> list[tuple[Quote, int]]:
        """The phrases that set a group apart, each with the number of its documents that hold it."""
        profiles, groups = self._profiles(result)
        return Labeller(profiles, groups, result.own_terms).telling(group, TELLING_PHRASES)

    def starters(self) -> list[Quote]:
        """Phrases to begin with: the names of the groups in an even sample of all the documents."""
        keys = self.corpus.keys[np.argsort(self.corpus.digests)[:SAMPLED]].tolist()
        groups = scatter(self.corpus, Result(Query("")), _followed([], keys), self._method).groups if keys else ()
        return [phrase for group in groups for phrase in group.label[:1]]

    def layout(self, result: Result) -> tuple[list[Hit], Ints, Vectors]:
        """A grouped result's documents, or a sample of them; their groups; and their places on a plane."""
        profiles, groups = self._profiles(result, MOST_MAPPED)
        return list(profiles.hits), groups, project(profiles.vectors, groups)

    def long_summaries(self, result: Result) -> list[tuple[Quote, ...]]:
        """A longer summary of each group, or of the whole result if it has none."""
        profiles, groups = self._profiles(result)
        summaries = self._method.summarise(profiles, groups, result.own_terms, BRIEF_SENTENCES)
        return summaries + [()] * (len(result.groups) - len(summaries))

    def _scatter(self, frame: Result, hits: Sequence[Hit], groups: int | None = None, fewest: int = 0) -> Result:
        with self.stopwatch.stage("scatter"):
            return scatter(self.corpus, frame, hits, self._method, groups, self.graph, fewest)

    def _positions(self, hits: Sequence[Hit]) -> Ints:
        return self.corpus.locate([hit.key for hit in hits])

    def _profiles(self, result: Result, most: int = MOST_GROUPED) -> tuple[Profiles, Ints]:
        members = [self.hits(result, [at]) for at in range(len(result.groups))] or [self.hits(result)]
        members = [hits[:: -(-result.total // most)] for hits in members]
        if not any(members):
            raise SearchError("Those documents have all been removed. Search again.")
        groups = np.repeat(np.arange(len(members)), [len(hits) for hits in members])
        return Profiles(self.corpus, [hit for hits in members for hit in hits]), groups

    def _undated(self, filters: Sequence[Filter], positions: Ints | None) -> int:
        dates = self.corpus.dates if positions is None else self.corpus.dates[positions]
        return int(np.isnat(dates).sum()) if any(each.dated for each in filters) else 0

    def _within(self, extent: Extent, filters: Sequence[Filter]) -> list[Hit]:
        corpus = self.corpus
        if extent.picks and extent.encoder != corpus.fingerprint:
            raise SearchError("The index has been rebuilt since that overview. Type overview to start a new one.")
        mask = passing(corpus, filters) & (corpus.added <= extent.publication) & corpus.of(extent.collections)
        ranks = np.flatnonzero(mask[corpus.shelf_order])
        hits = list(map(Hit, corpus.keys[corpus.shelf_order[ranks]].tolist(), (ranks + 1).tolist()))
        for pick in extent.picks:
            picked = np.isin(assign(corpus, hits, pick.division), pick.groups)
            hits = [hit for hit, inside in zip(hits, picked, strict=True) if inside]
        return hits


def _followed(hits: Sequence[Hit], keys: Sequence[int]) -> list[Hit]:
    """The hits, and after them the rest of the keys."""
    ranked = {hit.key for hit in hits}
    return [*hits, *map(Hit, (key for key in keys if key not in ranked), count(len(hits) + 1))]


def _picked(result: Result, groups: Sequence[int] | None) -> Extent:
    assert result.extent
    if groups is None or result.division is None:
        return result.extent
    return replace(result.extent, picks=(*result.extent.picks, Pick(result.division, tuple(groups))))
