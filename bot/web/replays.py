"""One session on the review page, and the corrections that can be made from its turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.dialog.manager import Answer, DialogManager
from bot.moves import Verb
from bot.replies import Groups
from bot.review.rules import Rulebook
from bot.review.transcripts import Exchange, Transcripts
from bot.steps import Step
from bot.web.markup import render
from search.documents import Quote
from search.queries import Variant
from search.rules import fingerprint

TURNS_A_PAGE = 25
LONGEST_NOTE = 2_000


@dataclass(frozen=True)
class Replayed:
    exchange: Exchange
    answer: Answer
    variants: Sequence[Variant]
    sentences: Sequence[tuple[Quote, str, int]]  # of its summaries, each with its text and fingerprint


class Replays:
    def __init__(self, dialog: DialogManager, transcripts: Transcripts, rules: Rulebook) -> None:
        self._dialog, self._transcripts, self._rules = dialog, transcripts, rules

    def page(self, session: int, after: int) -> str:
        exchanges = list(islice(self._transcripts.exchanges(session, after), TURNS_A_PAGE + 1))
        turns = list(map(self._replayed, exchanges[:TURNS_A_PAGE]))
        makers = {each.exchange.turn.step: each for each in reversed(turns) if each.exchange.turn.step}
        tree = [(depth, makers[step.id]) for depth, step in _tree(self._transcripts.steps(list(makers)))]
        more = len(exchanges) > TURNS_A_PAGE
        return render("review", "replay", session, after, turns, tree, more, self._rules.current())

    def act(self, form: dict[str, str]) -> None:
        """Buttons name what they block by its place in the turn."""
        if (exchange := self._transcripts.exchange(form.get("turn", ""))) is None:
            return
        turn = self._replayed(exchange)
        if "annotate" in form:
            self._transcripts.annotate(form["turn"], "flagged" in form, form.get("note", "")[:LONGEST_NOTE])
        elif "synonym" in form:
            self._rules.add_words("synonym", form["words"], form["synonym"])
        elif "term" in form:
            self._rules.add_words("term", exchange.move.text, turn.variants[int(form["term"])].text)
        elif "entity" in form:
            topic = turn.answer.reply.topics[int(form["entity"])]
            self._rules.block_entity(topic.entity, topic.name)
        elif "sentence" in form:
            self._rules.block_sentence(*turn.sentences[int(form["sentence"])][:2])

    def _replayed(self, exchange: Exchange) -> Replayed:
        answer, turn = self._transcripts.replay(exchange), exchange.turn
        variants: Sequence[Variant] = ()
        if exchange.move.verb is Verb.SEARCH and turn.reply.total and turn.step:
            result = self._dialog.store.visit(turn.address.user, turn.step).result
            variants = result.query.variants if result else ()
        cards = turn.reply.groups if isinstance(turn.reply, Groups) else ()
        quoted = ((each.quote, answer.sources.verbatim(each.quote)) for card in cards for each in card.summary)
        return Replayed(
            exchange, answer, variants, [(quote, text, fingerprint(text)) for quote, text in quoted if text]
        )


def _tree(steps: Sequence[Step], parent: str | None = None, depth: int = 0) -> Iterator[tuple[int, Step]]:
    """Depth first. Each search is a root, though `back` leads from it to the search before."""
    ids = {step.id for step in steps}
    for step in steps:
        root = step.parent not in ids or (bool(step.trail) and step.trail[0].step == step.id)
        if (None if root else step.parent) == parent:
            yield depth, step
            yield from _tree(steps, step.id, depth + 1)
