"""Moves that keep things: save, unsave, saved, brief and export."""

from typing import cast

from bot.dialog.presentation import captions, cited_entries, group_cards
from bot.dialog.reading import go
from bot.dialog.scene import Mistake, Scene
from bot.moves import Move, Verb
from bot.replies import Citation, FileFormat, GroupCard, Label, Notice, Ranked, Sheet, Text, Title, counted
from bot.sessions.records import Outcome
from bot.steps import Entry, View
from search.documents import Hit
from search.results import MOST_KEYS

_NOTHING_SAVED = "Your reading list is empty. Add to it with save 3 or save group 2."


def save(scene: Scene, move: Move) -> Outcome:
    if move.verb is Verb.SAVE_GROUP:
        keys = [hit.key for hit in scene.explorer.hits(scene.current(), scene.groups(move))]
    else:
        keys = [entry.hits[0].key for entry in scene.entries(move)]
    if len(keys) > MOST_KEYS:
        raise Mistake(
            f"That is {len(keys):,} documents, and {MOST_KEYS:,} is the most to save at once. Gather it first."
        )
    total = len({*keys, *(hit.key for hit in saved_hits(scene))})
    return Outcome(_kept("Saved ", keys, total), save=tuple(keys))


def unsave(scene: Scene, move: Move) -> Outcome:
    have = {hit.key for hit in saved_hits(scene)}
    if not (keys := [entry.hits[0].key for entry in scene.entries(move) if entry.hits[0].key in have]):
        raise Mistake("That is not on your reading list. Type saved to see what is.")
    return Outcome(_kept("Took off ", keys, len(have) - len(keys)), unsave=tuple(keys))


def saved(scene: Scene, move: Move) -> Outcome:
    if not (hits := saved_hits(scene)):
        raise Mistake(_NOTHING_SAVED)
    entries = tuple(Entry((hit,)) for hit in hits)
    return go(scene, move, View("list", "documents", entries, ("Your reading list",), len(hits)), scene.anchor)


def brief(scene: Scene, move: Move) -> Outcome:
    """The brief's citations are numbered for the page it is pasted on, so they change nothing here."""
    cards = _brief(scene)
    total = sum(card.size for card in cards)
    return Outcome(Sheet(lead=(), total=total, format=None, trail=captions(scene.trail), groups=cards, documents=()))


def export(scene: Scene, move: Move) -> Outcome:
    """The reading list or, while that is empty, the current documents; in Markdown, under the brief."""
    kept = saved_hits(scene)
    if not kept and scene.result is None:
        raise Mistake(f"There is nothing to export yet. {_NOTHING_SAVED}")
    hits = kept or scene.explorer.hits(scene.current())
    sheet = Sheet(
        lead=(f"Exported {counted(len(hits), 'saved document' if kept else 'document')}.",),
        total=len(hits),
        format=cast(FileFormat, move.text),
        trail=captions(scene.trail),
        groups=_brief(scene) if scene.result and scene.explorer.hits(scene.result) else (),
        documents=tuple(Ranked(hit.key, hit.rank) for hit in hits),
        saved=bool(kept),
        mentions=_mentions(scene, hits) if move.text == "rdf" else {},
    )
    return Outcome(sheet)


def _mentions(scene: Scene, hits: list[Hit]) -> dict[int, tuple[str, ...]]:
    corpus, graph = scene.explorer.corpus, scene.explorer.graph
    iris: dict[int, tuple[str, ...]] = {}
    for position, mentioned in corpus.mentions.by_document(scene.explorer.mask(hits)):
        if graph and (entity := graph.entity(mentioned)):
            key = int(corpus.keys[position])
            iris[key] = (*iris.get(key, ()), entity.iri)
    return iris


def saved_hits(scene: Scene) -> list[Hit]:
    keys = scene.store.saved(scene.user)
    return scene.explorer.corpus.present([Hit(key, rank) for rank, key in enumerate(keys, start=1)])


def _kept(verb: str, keys: list[int], total: int) -> Notice:
    what: Text = ('"', Title(keys[0]), '"') if len(keys) == 1 else (counted(len(keys), "document"),)
    return Notice(lead=(verb, *what, f". Your reading list has {total:,}."), total=total, hint="Type: saved · export")


def _brief(scene: Scene) -> tuple[GroupCard, ...]:
    result = scene.current()
    summaries = scene.explorer.long_summaries(result)
    if result.groups:
        return group_cards(scene.explorer, result, summaries)
    numbers = {entry.hits[0].key: at for at, entry in enumerate(cited_entries(result, summaries), start=1)}
    members = tuple(Ranked(hit.key, hit.rank) for hit in scene.explorer.hits(result))
    citations = tuple(Citation(numbers[quote.key], quote) for quote in summaries[0])
    return (GroupCard(0, Label((), 0), len(members), citations, members),)
