"""Moves that look into the current result: show, more, open, page, expand and ask."""

from collections.abc import Sequence
from dataclasses import replace

from bot.dialog.exploring import names
from bot.dialog.presentation import PAGE_ENTRIES, entries_of, present, ranked
from bot.dialog.scene import Mistake, Scene, pick
from bot.moves import Move, Verb
from bot.replies import DocumentCard, Documents, Notice, Title
from bot.sessions.records import Outcome
from bot.steps import Entry, View
from search.documents import Hit, Quote
from search.excerpts import pages
from search.queries import Query
from search.results import MOST_KEYS


def show(scene: Scene, move: Move) -> Outcome:
    groups = scene.groups(move) if move.numbers else None
    hits = scene.explorer.hits(scene.current(), groups)
    if not hits:
        raise Mistake("Those documents have all been removed. Search again.")
    entries = entries_of(scene.explorer, hits[:MOST_KEYS])
    heading = names(scene, groups) if groups else scene.trail[-1].caption
    return go(scene, move, View("list", "documents", entries, heading, len(hits)), scene.anchor)


def more(scene: Scene, move: Move) -> Outcome:
    view = scene.view
    if view.page == "document":
        return page(scene, Move(Verb.PAGE, (view.leaf + 2,)), "That is the end of the document. Type back.")
    if view.page != "list":
        split = " more groups splits them finer, and show 1 lists a group." if scene.current_groups else ""
        raise Mistake(f"There is no further page here.{split}")
    if view.first + PAGE_ENTRIES >= len(view.entries):
        raise Mistake("That is the end of the list. Open a document by its number, or go back.")
    return go(scene, move, replace(view, first=view.first + PAGE_ENTRIES), beside(scene))


def open_document(scene: Scene, move: Move) -> Outcome:
    return _open(scene, move, scene.entry(move), 0)


def read(scene: Scene, move: Move) -> Outcome:
    key, at = move.numbers
    if not (leaves := pages(scene.explorer.corpus, key)):
        raise Mistake("That document has been removed.")
    hit = next((entry.hits[0] for entry in scene.view.entries if entry.hits[0].key == key), Hit(key, 1))
    return _open(scene, move, Entry((hit,), at or None), sum(leaf.start <= at for leaf in leaves[1:]))


def _open(scene: Scene, move: Move, entry: Entry, leaf: int) -> Outcome:
    view = replace(scene.view, page="document", reading=entry, leaf=leaf)
    return go(scene, move, view, beside(scene) if scene.view.page == "document" else under(scene))


def page(scene: Scene, move: Move, at_end: str | None = None) -> Outcome:
    view = scene.view
    if view.page == "list":
        first = pick(move, -(-len(view.entries) // PAGE_ENTRIES), "page")[0] * PAGE_ENTRIES
        return go(scene, move, replace(view, first=first), beside(scene))
    if view.page != "document":
        raise Mistake("Open a document first: open 1.")
    count = len(pages(scene.explorer.corpus, scene.entry(Move(Verb.OPEN)).hits[0].key))
    if at_end and move.numbers[0] > count:
        raise Mistake(at_end)
    return go(scene, move, replace(view, leaf=pick(move, count, "page")[0]), beside(scene))


def expand(scene: Scene, move: Move) -> Outcome:
    hits = scene.entry(move).hits
    if len(hits) == 1:
        raise Mistake(f"Document {move.numbers[0]} has no copies. Read it: open {move.numbers[0]}.")
    entries = tuple(Entry((hit,)) for hit in hits)
    return go(
        scene, move, View("list", "documents", entries, ("Copies of ", Title(hits[0].key)), len(hits)), under(scene)
    )


def ask(scene: Scene, move: Move) -> Outcome:
    answers = scene.explorer.ask(scene.current(), move.text)
    offer, hint = Move(Verb.SEARCH, text=move.text), "To search everything for it, type yes."
    if not answers:
        return Outcome(Notice(lead=("No passage of these documents fits that question.",), hint=hint), offer=offer)
    lead = f"The closest {'passage' if len(answers) == 1 else 'passages'} in these documents:"
    return replace(cite(scene, move, answers, lead, hint), offer=offer)


def cite(scene: Scene, move: Move, answers: Sequence[tuple[Hit, Quote]], lead: str, hint: str) -> Outcome:
    """The answers are citations. The result stays, and so does where `back` leads."""
    entries = tuple(Entry((hit,), quote.start) for hit, quote in answers)
    reply = Documents(
        lead=(lead,),
        total=len({hit.key for hit, _ in answers}),
        hint=f"Read on: open 1. {hint}",
        cards=tuple(DocumentCard(number, hit.key, 1, quote) for number, (hit, quote) in enumerate(answers, start=1)),
        documents=tuple(dict.fromkeys(ranked(entries))),
        cited=True,
        terms=Query(move.text).terms,
    )
    view = View("answers", "groups" if scene.view.numbered == "groups" else "documents", entries)
    return Outcome(reply, scene.next_step(move, view, beside(scene)))


def go(scene: Scene, move: Move, view: View, parent: str | None) -> Outcome:
    step = scene.next_step(move, view, parent)
    return Outcome(present(scene.explorer, step, scene.result), step)


def beside(scene: Scene) -> str | None:
    """The parent for a step that takes the current one's place, so that `back` does not retrace every page."""
    return scene.step.parent if scene.step else None


def under(scene: Scene) -> str | None:
    """The parent for a step from which `back` returns here. Answers are not shown again; their result is."""
    return scene.anchor if scene.view.page == "answers" else scene.step.id if scene.step else None
