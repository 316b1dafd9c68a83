"""One turn: message, move, reply, record."""

import logging
import time
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field, replace

from bot.dialog.crew import Crew
from bot.dialog.handlers import HANDLERS, WITHOUT_DOCUMENTS
from bot.dialog.presentation import present
from bot.dialog.scene import Mistake, Scene
from bot.errors import USER_ERRORS
from bot.monitoring.logs import TurnFacts, log_turn
from bot.moves import FEEDBACK, ORDINARY, Move, Verb
from bot.moves.grammar import Context, parse
from bot.outages import store_away
from bot.rates import Rate
from bot.rendering.sources import Sources, inert
from bot.replies import Failure, Notice, Reply
from bot.sessions.records import Address, Outcome, Position, Recorded, Turn
from bot.sessions.store import SessionStore
from bot.steps import new_id
from search.engine import Engine
from search.explorer import Explorer
from search.rules import Rules

LONGEST_MESSAGE = 2_000  # characters; the encoder reads less than this
MESSAGES_A_MINUTE = 300  # from one user, outside the terminal
NOTHING_SHARED = "No documents are shared with you. Whoever runs me can share some with: rescatter share"

Allowed = Container[str] | None  # the collections that an asker may see; None allows all

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Click:
    """Says that a message is about an earlier reply, or is a move that has no words."""

    turn: str | None = None  # the reply's token
    thread: str = ""  # where it was clicked. Someone else's reply counts only in the thread that it was given in
    move: Move | None = None


TYPED = Click()


@dataclass(frozen=True)
class Answer:
    """A reply, with the documents that it points at as the asker may see them now."""

    reply: Reply
    sources: Sources
    turn: Recorded | None = None  # unless nothing was stored


@dataclass(frozen=True)
class Request:
    address: Address
    message: str
    allowed: Allowed
    delivery: str | None
    click: Click
    hasty: bool  # its sender is over the rate limit
    token: str = field(default_factory=new_id)  # the turn's, so that it is stored once however often it is played


@dataclass(frozen=True)
class Played:
    reply: Reply
    turn: Recorded | None = None
    publication: int | None = None  # of the index that it has just been played on
    facts: TurnFacts | None = None  # of a turn that was stored just now


class DialogManager:
    def __init__(
        self,
        engine: Engine,
        store: SessionStore,
        rules: Callable[[], Rules],
        rate: Rate | None = None,
        hire: Callable[[], Iterable[Callable[[Request], Played]]] = tuple,
    ) -> None:
        self.engine, self.store, self.rules, self._rate = engine, store, rules, rate
        self._crew = Crew(self.play, hire)

    def explorer(self, allowed: Allowed) -> Explorer:
        return self.engine.explorer(allowed, self.rules())

    def answer(
        self, address: Address, message: str, allowed: Allowed, delivery: str | None = None, click: Click = TYPED
    ) -> Answer:
        """A delivery seen before gets the same reply again. If a store is away, its error is raised."""
        hasty = bool(self._rate and address.surface != "terminal" and not self._rate.allows(address.user))
        played = self._crew(Request(address, message[: LONGEST_MESSAGE + 1], allowed, delivery, click, hasty))
        if played.facts:
            log_turn(played.facts)
        return Answer(
            played.reply, Sources(self.engine.documents(allowed, played.publication), played.reply), played.turn
        )

    def play(self, request: Request) -> Played:
        started, address, click = time.perf_counter(), request.address, request.click
        explorer = self.explorer(request.allowed)
        if request.delivery and (earlier := self.store.delivered(request.delivery)):
            return Played(earlier.reply, earlier)
        if request.hasty:
            return Played(Notice(lead=(f"That is over {MESSAGES_A_MINUTE} messages in a minute. Wait a moment.",)))
        text = inert(request.message)
        position = self._clicked(address, text, click) if click.turn else self.store.position(address)
        if position is None:
            return Played(Notice(lead=("That reply is no longer stored, or is not yours. Search again.",)))
        scene = Scene(address.user, explorer, self.store, position.step, position.result, position.offer)
        move, outcome = _act(scene, text, click.move, shut_out=request.allowed is not None and not explorer.corpus)
        if move.verb is Verb.ERASE:
            return Played(outcome.reply)
        elapsed, stages = 1000 * (time.perf_counter() - started), explorer.stopwatch.milliseconds
        turn = Turn(
            text, move, elapsed, stages, explorer.corpus.names, scene.step, request.delivery, click.turn, request.token
        )
        recorded, seconds = self.store.record(address, turn, outcome), round(time.perf_counter() - started, 4)
        facts = TurnFacts(address.surface, move.verb.value, outcome.reply.type, seconds, stages)
        return Played(
            recorded.reply, recorded, explorer.corpus.publication, facts if recorded.token == turn.token else None
        )

    def is_move(self, address: Address, message: str, allowed: Allowed) -> bool:
        """Whether words that were not addressed to the bot would move this session. Searches and talk would not."""
        scene = self.scene(address, allowed)
        verb = parse(inert(message[:LONGEST_MESSAGE]), scene.context()).verb
        return bool(scene.offer) if verb in (Verb.YES, Verb.NO) else verb not in ORDINARY

    def current(self, address: Address, allowed: Allowed) -> Answer | None:
        """Show a session as it was left, recording nothing."""
        scene = self.scene(address, allowed)
        if scene.step is None:
            return None
        reply = present(scene.explorer, scene.step, scene.result)
        return Answer(reply, Sources(scene.explorer.corpus, reply))

    def scene(self, address: Address, allowed: Allowed) -> Scene:
        at = self.store.position(address)
        return Scene(address.user, self.explorer(allowed), self.store, at.step, at.result, at.offer)

    def _clicked(self, address: Address, message: str, click: Click) -> Position | None:
        """Where the clicked reply left its asker. A colleague gets a copy, unless they only rate it."""
        assert click.turn
        if (turn := self.store.turn(click.turn)) is None:
            return None
        if turn.address.user == address.user:
            step, offer = turn.step, turn.offer
        elif not click.thread or (turn.address.surface, turn.address.thread) != (address.surface, click.thread):
            return None
        else:
            rating = parse(message, Context()).verb in FEEDBACK
            step = self.store.branch(address, turn.step) if turn.step and not rating else None
            offer = turn.offer if turn.offer != Move(Verb.ERASE) else None
        return replace(self.store.visit(address.user, step) if step else Position(), offer=offer)


def _act(scene: Scene, message: str, move: Move | None, shut_out: bool) -> tuple[Move, Outcome]:
    if len(message) > LONGEST_MESSAGE:
        return Move(Verb.HINT), Outcome(
            Failure(lead=(f"That message is over {LONGEST_MESSAGE:,} characters. Shorten it.",))
        )
    move = move or parse(message, scene.context())
    if move.verb is Verb.YES and scene.offer:
        move = scene.offer
    if shut_out and move.verb not in WITHOUT_DOCUMENTS:
        return Move(Verb.HINT), Outcome(Notice(lead=(NOTHING_SHARED,)))
    try:
        return move, HANDLERS[move.verb](scene, move)
    except Mistake as mistake:
        return move, Outcome(Notice(lead=(str(mistake),)))
    except USER_ERRORS as error:
        return move, Outcome(Failure(lead=(str(error),)))
    except Exception as error:
        if store_away(error):
            raise
        _log.exception("The move %s failed", move.verb)
        return move, Outcome(Failure(lead=("Sorry, that failed and nothing has changed. The log has the cause.",)))
