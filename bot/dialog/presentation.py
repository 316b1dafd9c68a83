"""The reply that shows a step. Going back to a step shows it again through the same functions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.rendering.sources import calmed
from bot.replies import (
    Citation,
    DocumentCard,
    Documents,
    GroupCard,
    Groups,
    Item,
    Label,
    Notice,
    Ranked,
    Reading,
    Related,
    Reply,
    Text,
    Title,
    counted,
)
from bot.steps import Crumb, Entry, Step, View
from search.documents import Hit, Quote
from search.enrichment import occurring
from search.entities.topics import Topic
from search.excerpts import excerpts, pages
from search.explorer import Explorer
from search.results import Result

PAGE_ENTRIES = 10


def present(explorer: Explorer, step: Step, result: Result | None) -> Reply:
    view = step.view
    terms = result.terms if result else ()
    if view.page == "history":
        return _history(view)
    if view.page == "topics":
        return _related(explorer, view)
    if view.page == "document":
        return _reading(explorer, view, terms)
    if view.page == "list" or result is None:
        lead = (*view.heading, f": {counted(view.total, 'document')}.")
        return _documents(explorer, view, terms, lead, (), ())
    return _result(explorer, step, result)


def result_view(explorer: Explorer, result: Result) -> View:
    """Groups, whose citations can be opened; or the documents themselves, when they are few."""
    if not result.groups:
        return View("result", "documents", entries_of(explorer, result.hits), total=result.total)
    return View("result", "groups", cited_entries(result, [group.summary for group in result.groups]))


def entries_of(explorer: Explorer, hits: Sequence[Hit]) -> tuple[Entry, ...]:
    return tuple(Entry(tuple(copies)) for copies in explorer.fold(hits))


def cited_entries(result: Result, summaries: Sequence[Sequence[Quote]]) -> tuple[Entry, ...]:
    hits = {hit.key: hit for hit in result.hits}
    cited: dict[int, Entry] = {}
    for quote in (quote for summary in summaries for quote in summary):
        cited.setdefault(quote.key, Entry((hits.get(quote.key, Hit(quote.key, 0)),), quote.start))
    return tuple(cited.values())


def group_cards(explorer: Explorer, result: Result, summaries: Sequence[Sequence[Quote]]) -> tuple[GroupCard, ...]:
    numbers = {entry.hits[0].key: at for at, entry in enumerate(cited_entries(result, summaries), start=1)}
    ranks = {hit.key: hit.rank for hit in explorer.corpus.present(result.hits)}
    cards = []
    for number, (group, summary) in enumerate(zip(result.groups, summaries, strict=True), start=1):
        members = tuple(Ranked(key, ranks[key]) for key in group.members if key in ranks)
        citations = tuple(Citation(numbers[quote.key], quote) for quote in summary)
        size = group.size - (len(group.members) - len(members))
        cards.append(
            GroupCard(number, Label(group.label, number, group.sense if members else ""), size, citations, members)
        )
    return tuple(cards)


def topics_beside(explorer: Explorer, result: Result) -> tuple[Topic, ...]:
    if explorer.topics is None or not result.query.named:
        return ()
    return tuple(explorer.topics.beside(result.query.named, explorer.mask(result.hits)))


def captions(trail: Sequence[Crumb]) -> tuple[Text, ...]:
    return tuple(crumb.caption for crumb in trail)


def ranked(entries: Sequence[Entry]) -> tuple[Ranked, ...]:
    hits = [*(entry.hits[0] for entry in entries), *(hit for entry in entries for hit in entry.hits[1:])]
    return tuple(Ranked(hit.key, hit.rank) for hit in hits)


def _result(explorer: Explorer, step: Step, result: Result) -> Reply:
    cards = group_cards(explorer, result, [group.summary for group in result.groups])
    total = sum(card.size for card in cards) if cards else len(explorer.corpus.present(result.hits))
    first = len(step.trail) == 1
    count = counted(total, "document")
    lead = f"Best {total:,} of about {_rounded(result.matches, total):,} documents" if result.capped else count
    if first and result.query.text:
        lead += f' on "{result.query.text}"'.replace('""', '"')
    lead += f", in {counted(len(cards), 'group')}." if cards else "."
    if first and (variants := occurring(explorer.corpus, result.query.variants)):
        lead += f" Also searched: {', '.join(calmed(variant.text) for variant in variants)}."
    notes = []
    if result.undated:
        notes.append(f"Left out for having no date: {counted(result.undated, 'document')}.")
    if total < result.total:
        notes.append(f"Removed since this step: {counted(result.total - total, 'document')}.")
    trail = () if first and result.query.text else captions(step.trail)
    topics = topics_beside(explorer, result) if first else ()
    if not cards:
        return replace(_documents(explorer, step.view, result.terms, (lead,), trail, tuple(notes)), topics=topics)
    moves = f"show {min(2, len(cards))} · {'related · ' if topics else ''}back · help"
    hint = f"Pick groups ({'1 3' if len(cards) > 2 else '1'}), or: {moves}"
    return Groups(lead=(lead,), total=total, notes=tuple(notes), hint=hint, trail=trail, groups=cards, topics=topics)


def _rounded(estimate: int, shown: int) -> int:
    """Three significant digits at most, and never down to the number shown."""
    rounded = round(estimate, min(-1, 3 - len(str(estimate))))
    return rounded if rounded > shown else estimate


def _documents(
    explorer: Explorer, view: View, terms: tuple[int, ...], lead: Text, trail: tuple[Text, ...], notes: tuple[str, ...]
) -> Documents:
    page = view.entries[view.first : view.first + PAGE_ENTRIES]
    present = explorer.corpus.present([entry.hits[0] for entry in page])
    quotes = {quote.key: quote for quote in excerpts(explorer.corpus, present, terms)}
    cards = tuple(
        DocumentCard(number, entry.hits[0].key, len(entry.hits), quotes.get(entry.hits[0].key))
        for number, entry in enumerate(page, start=view.first + 1)
    )
    everything = ranked(view.entries)
    there = explorer.corpus.locate([document.key for document in everything]) >= 0
    documents = tuple(document for document, found in zip(everything, there, strict=True) if found)
    last = view.first + len(page)
    if len(view.entries) > PAGE_ENTRIES:
        lead = (*lead, f" Showing {view.first + 1} to {last} of {len(view.entries):,}.")
    if len(everything) < view.total:
        notes = (*notes, f"The list stops at {len(everything):,}. Gather or narrow to reach the rest.")
    folded = next((f"expand {card.number}" for card in cards if card.copies > 1), None)
    moves = ["more" if last < len(view.entries) else None, f"save {view.first + 1}", folded, "back", "help"]
    hint = f"Open one ({view.first + 1}), or: {' · '.join(filter(None, moves))}"
    total = view.total - (len(everything) - len(documents))
    return Documents(
        lead=lead,
        total=total,
        notes=notes,
        hint=hint,
        trail=trail,
        cards=cards,
        documents=documents,
        terms=terms,
        more=last < len(view.entries),
    )


def _reading(explorer: Explorer, view: View, terms: tuple[int, ...]) -> Reply:
    assert view.reading
    hit = view.reading.hits[0]
    if not (leaves := pages(explorer.corpus, hit.key)):
        return Notice(lead=("That document has been removed.",))
    leaf = min(view.leaf, len(leaves) - 1)
    at = view.reading.at
    if at is None and hit.passages:
        at = excerpts(explorer.corpus, [hit], terms)[0].start
    matched = sum(page.start <= (at or 0) for page in leaves[1:])
    place = f"Page {leaf + 1} of {len(leaves)}."
    if matched != leaf and at is not None:
        place += f" The match is on page {matched + 1}: type page {matched + 1}."
    return Reading(
        lead=(Title(hit.key),),
        total=1,
        notes=(place,) if len(leaves) > 1 else (),
        hint=f"Type: {'more · ' if leaf + 1 < len(leaves) else ''}save · like this · back",
        document=Ranked(hit.key, hit.rank),
        page=leaves[leaf],
        terms=terms,
        more=leaf + 1 < len(leaves),
        at=at,
    )


def _related(explorer: Explorer, view: View) -> Related:
    counts = explorer.corpus.mentions.counts(np.array([topic.entity for topic in view.topics])).tolist()
    topics = tuple(replace(topic, documents=count) for topic, count in zip(view.topics, counts, strict=True))
    return Related(
        lead=("Topics to try next:",), topics=topics, hint=f"Pick one (1), or: about {topics[0].name} · back"
    )


def _history(view: View) -> Notice:
    items = (
        Item(str(number), (*search.caption, f" ({search.total:,})"))
        for number, search in enumerate(view.searches, start=1)
    )
    return Notice(lead=("Your searches, the latest first.",), items=tuple(items), hint="Pick one up: resume 1")
