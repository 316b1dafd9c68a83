"""Where a user stands as their message arrives, and the checks that every move makes of its numbers."""

from dataclasses import dataclass

from bot.moves import Move, Verb
from bot.moves.grammar import Context
from bot.rendering.sources import Sources
from bot.replies import Label
from bot.sessions.store import SessionStore
from bot.steps import Crumb, Entry, Step, View
from search.explorer import Explorer
from search.results import Result


class Mistake(Exception):
    """A move that cannot be made here. Its text is the hint; nothing changes."""


@dataclass(frozen=True)
class Scene:
    user: str
    explorer: Explorer
    store: SessionStore
    step: Step | None
    result: Result | None
    offer: Move | None

    @property
    def view(self) -> View:
        return self.step.view if self.step else View("result", "nothing")

    @property
    def trail(self) -> tuple[Crumb, ...]:
        return self.step.trail if self.step else ()

    @property
    def anchor(self) -> str | None:
        """The step that made the current result, under which lists and further results hang."""
        return self.trail[-1].step if self.trail else None

    def context(self) -> Context:
        view, groups = self.view, self.current_groups
        bare, listed = {
            "groups": (Verb.GATHER, groups),
            "documents": (Verb.OPEN, len(view.entries)),
            "searches": (Verb.RESUME, len(view.searches)),
            "topics": (Verb.FOLLOW, len(view.topics)),
            "nothing": (None, 0),
        }[view.numbered]
        names = self.explorer.corpus.names
        return Context(bare, listed, groups, len(view.entries), self._labels, names, self.result is not None)

    def current(self) -> Result:
        if self.result is None:
            raise Mistake("Search for something first, or type overview to see everything.")
        return self.result

    def label(self, group: int) -> Label:
        chosen = self.current().groups[group]
        return Label(chosen.label, group + 1, chosen.sense)

    def groups(self, move: Move) -> list[int]:
        """The move's groups, counted from 0."""
        if not (count := len(self.current().groups)):
            raise Mistake("These documents are not in groups. Open one (open 1), or go back.")
        return sorted(pick(move, count, "group"))

    def entries(self, move: Move) -> list[Entry]:
        """The move's documents; without numbers, the one being read."""
        view = self.view
        if not move.numbers and view.page == "document" and view.reading:
            entries = [view.reading]
        elif view.entries:
            cited = view.numbered == "groups"
            advice = " The summaries cite those; show 1 lists a group's documents." if cited else ""
            entries = [view.entries[at] for at in pick(move, len(view.entries), "document", advice)]
        else:
            raise Mistake("No documents are listed. Search for something, or list a group's documents: show 1.")
        if min(self.explorer.corpus.locate([entry.hits[0].key for entry in entries])) < 0:
            raise Mistake("That document has been removed.")
        return entries

    def entry(self, move: Move) -> Entry:
        if len(entries := self.entries(move)) > 1:
            groups = f" For groups: gather {' '.join(map(str, move.numbers[:4]))}." if self.current_groups else ""
            raise Mistake(f"One document at a time: {move.verb} {move.numbers[0]}.{groups}")
        return entries[0]

    @property
    def current_groups(self) -> int:
        return len(self.result.groups) if self.result else 0

    def next_step(self, move: Move, view: View, parent: str | None) -> Step:
        """A step that shows something else of the same result."""
        return Step(parent, move, self.step.result if self.step else None, self.trail, view)

    def _labels(self) -> list[str]:
        labels = [self.label(group) for group in range(self.current_groups)]
        sources = Sources(self.explorer.corpus, labels)
        return [sources.label(label) for label in labels]


def pick(move: Move, count: int, noun: str, advice: str = "") -> list[int]:
    """Places in a list of this length, counted from 0."""
    choices = "1" if count == 1 else f"1 to {count}"
    if not move.numbers:
        raise Mistake(f"Which {noun}? Add its number, {choices}: {move.verb.replace('_', ' ')} 1.")
    for number in move.numbers:
        if not 1 <= number <= count:
            raise Mistake(f"There is no {noun} {number}. Choose from {choices}.{advice}")
    return [number - 1 for number in move.numbers]
