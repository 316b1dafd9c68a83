"""Moves through earlier steps and searches: back, start over, trail, history and resume."""

from dataclasses import replace

from bot.dialog.presentation import present
from bot.dialog.reading import beside, go, under
from bot.dialog.scene import Mistake, Scene, pick
from bot.moves import Move
from bot.replies import Item, Notice
from bot.sessions.records import Outcome
from bot.steps import Crumb

HISTORY_LENGTH = 20


def back(scene: Scene, move: Move) -> Outcome:
    """One step, or with a number that many results up the trail."""
    if move.numbers:
        if not 1 <= move.numbers[0] < len(scene.trail):
            raise Mistake("The trail does not go back that far. Type trail to see it, or back to go one step.")
        return _revisit(scene, scene.trail[-1 - move.numbers[0]].step)
    if scene.step is None or scene.step.parent is None:
        raise Mistake("There is nothing to go back to. Type some words to search.")
    return _revisit(scene, scene.step.parent)


def start_over(scene: Scene, move: Move) -> Outcome:
    scene.current()
    return _revisit(scene, scene.trail[0].step)


def trail(scene: Scene, move: Move) -> Outcome:
    total = scene.current().total
    items = tuple(Item("›", (*crumb.caption, f" ({crumb.total:,})")) for crumb in scene.trail)
    hint = f"Type: back · {'back 2 · ' if len(items) > 2 else ''}start over · history"
    return Outcome(Notice(lead=("How you got here:",), total=total, items=items, hint=hint))


def history(scene: Scene, move: Move) -> Outcome:
    view = replace(scene.view, page="history", numbered="searches", searches=_some(searches(scene)))
    return go(scene, move, view, beside(scene) if scene.view.page == "history" else under(scene))


def resume(scene: Scene, move: Move) -> Outcome:
    listed = scene.view.searches or _some(searches(scene))
    return _revisit(scene, listed[pick(move, len(listed), "search", " Type history to list them.")[0]].step)


def revisit(scene: Scene, move: Move) -> Outcome:
    return _revisit(scene, move.text)


def searches(scene: Scene) -> tuple[Crumb, ...]:
    """Each search is picked up at its furthest step, and named by its whole trail."""
    steps = scene.store.searches(scene.user, HISTORY_LENGTH)
    trails = [tuple(part for crumb in step.trail for part in (" › ", *crumb.caption))[1:] for step in steps]
    return tuple(replace(step.trail[-1], caption=caption) for step, caption in zip(steps, trails, strict=True))


def _some(found: tuple[Crumb, ...]) -> tuple[Crumb, ...]:
    if not found:
        raise Mistake("You have no earlier searches. Type some words to make one.")
    return found


def _revisit(scene: Scene, step: str) -> Outcome:
    position = scene.store.visit(scene.user, step)
    if position.step is None:
        raise Mistake("That step is no longer stored. Search again.")
    return Outcome(present(scene.explorer, position.step, position.result), revisit=step)
