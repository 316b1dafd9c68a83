"""Moves that make a new result: search, overview, gather, drop, narrow, widen, like and regroup."""

from collections.abc import Sequence
from dataclasses import replace

from bot.dialog.presentation import present, result_view, topics_beside
from bot.dialog.scene import Mistake, Scene
from bot.moves import Move, Verb
from bot.replies import Notice, Text, Title, counted
from bot.sessions.records import Outcome
from bot.steps import Crumb, Step, new_id
from search.matching import respelled
from search.results import MOST_KEYS, Result

FEWEST_GROUPS, MOST_GROUPS = 2, 20  # on request; more would not fit one screen
REGROUP_STRIDE = 2
LONGEST_TRAIL = 30  # crumbs kept in a step; `back` still reaches those in between

GRAPH_TOPIC = "graph"
GRAPH_ADVICE = "DBpedia is not loaded. It adds other names, entity cards and related topics. Get it: rescatter kg fetch"


def search(scene: Scene, move: Move) -> Outcome:
    _require_documents(scene)
    result = scene.explorer.search(move.text, (move.filter,) if move.filter else ())
    # Words that the graph knows, or that were found under other words, are not slips.
    known = move.filter or result.query.variants or (result.total and result.query.named)
    spelling = None if known else respelled(scene.explorer.corpus, move.text)
    if result.total:
        outcome = _arrive(scene, move, result, (move.text,), ())
        advice = f'Did you mean "{spelling}"? Type yes to search for that.'
        outcome = _noting(outcome, advice) if spelling else outcome
    else:
        advice = (
            f'Try "{spelling}"? Type yes.' if spelling else "Try other words, or type overview to see what is here."
        )
        lead = f'Nothing found for "{move.text}".'.replace('""', '"')
        topics = topics_beside(scene.explorer, result)
        advice = f"{advice} The graph knows it: about {topics[0].name}" if topics else advice
        outcome = Outcome(Notice(lead=(lead,), topics=topics, hint=advice))
    if scene.explorer.graph is None and not scene.store.was_told(scene.user, GRAPH_TOPIC):
        outcome = replace(_noting(outcome, GRAPH_ADVICE), told=(GRAPH_TOPIC,))
    return replace(outcome, offer=Move(Verb.SEARCH, text=spelling) if spelling else None)


def overview(scene: Scene, move: Move) -> Outcome:
    _require_documents(scene)
    return _arrive(scene, move, scene.explorer.overview(), ("overview",), ())


def gather(scene: Scene, move: Move) -> Outcome:
    groups = scene.groups(move)
    return _arrive(scene, move, scene.explorer.gather(scene.current(), groups), names(scene, groups), scene.trail)


def drop(scene: Scene, move: Move) -> Outcome:
    dropped = scene.groups(move)
    if not (rest := [group for group in range(scene.current_groups) if group not in dropped]):
        raise Mistake("That would drop every group. Keep at least one, or go back.")
    result = scene.explorer.gather(scene.current(), rest)
    return _arrive(scene, move, result, ("not ", *names(scene, dropped, " or ")), scene.trail)


def narrow(scene: Scene, move: Move) -> Outcome:
    assert move.filter
    _require_documents(scene)
    explorer = scene.explorer
    result = explorer.narrow(scene.result, move.filter) if scene.result else explorer.overview((move.filter,))
    if result.total:
        caption = f"with {move.filter.words}" if move.filter.words else move.text.removeprefix("narrow ")
        return _arrive(scene, move, result, (caption,), scene.trail)
    notes = (f"Left out for having no date: {counted(result.undated, 'document')}.",) if result.undated else ()
    hint = f'To search everything for "{move.text}", type yes.'
    reply = Notice(lead=("None of these documents match, so nothing has changed.",), notes=notes, hint=hint)
    return Outcome(reply, offer=Move(Verb.SEARCH, text=move.text))


def widen(scene: Scene, move: Move) -> Outcome:
    if scene.current().total >= MOST_KEYS:
        raise Mistake(f"There are {scene.current().total:,} documents here already. Gather or narrow before you widen.")
    before = len(scene.explorer.hits(scene.current()))
    if (result := scene.explorer.widen(scene.current())).total <= before:
        raise Mistake("No other document is close to these.")
    return _noting(_arrive(scene, move, result, ("widened",), scene.trail), f"Added {result.total - before:,} similar.")


def like(scene: Scene, move: Move) -> Outcome:
    key = scene.entry(move).hits[0].key
    if (result := scene.explorer.like(key)).total <= 1:
        raise Mistake("No other document is close to that one.")
    return _arrive(scene, move, result, ("like ", Title(key)), scene.trail)


def regroup(scene: Scene, move: Move) -> Outcome:
    now = scene.current_groups
    most = min(MOST_GROUPS, len(scene.explorer.fold(scene.explorer.hits(scene.current())[:MOST_KEYS])))
    if most < FEWEST_GROUPS:
        raise Mistake("There is only one distinct document here, so there is nothing to split.")
    if move.verb is Verb.REGROUP:
        wanted = move.numbers[0]
    elif move.verb is Verb.MORE_GROUPS:
        wanted = max(now + 1, min(now + REGROUP_STRIDE, most))
    else:
        wanted = min(now - 1, max(now - REGROUP_STRIDE, FEWEST_GROUPS))
    if not FEWEST_GROUPS <= wanted <= most:
        raise Mistake(
            f"These documents can be split into {FEWEST_GROUPS} to {most} groups. Type show to list them all."
        )
    return _arrive(scene, move, scene.explorer.regroup(scene.current(), wanted), (f"{wanted} groups",), scene.trail)


def names(scene: Scene, groups: Sequence[int], joint: str = " + ") -> Text:
    return tuple(part for group in groups for part in (joint, scene.label(group)))[1:]


def _require_documents(scene: Scene) -> None:
    if not len(scene.explorer.corpus):
        entities = ", or make the graph searchable with: rescatter kg index" if scene.explorer.graph else ""
        raise Mistake(f"There are no documents to search yet. Add some with: rescatter add PATH{entities}")


def _arrive(scene: Scene, move: Move, result: Result, caption: Text, before: tuple[Crumb, ...]) -> Outcome:
    if not result.total:
        raise Mistake("Those documents have all been removed. Search again.")
    own = new_id()
    trail = (*before[:1], *before[1:][2 - LONGEST_TRAIL :], Crumb(own, caption, result.total))
    step = Step(scene.anchor, move, own, trail, result_view(scene.explorer, result), own)
    return Outcome(present(scene.explorer, step, result), step, result)


def _noting(outcome: Outcome, note: str) -> Outcome:
    return replace(outcome, reply=replace(outcome.reply, notes=(*outcome.reply.notes, note)))
