"""One turn: message, move, reply, record."""

import logging
import time
from collections.abc import Callable, Container
from dataclasses import dataclass

from bot.dialog import explaining, exploring, keeping, reading, retracing, talking
from bot.dialog.presentation import present
from bot.dialog.scene import Mistake, Scene
from bot.errors import USER_ERRORS
from bot.moves import Move, Verb
from bot.moves.grammar import parse
from bot.rendering.sources import Sources, inert
from bot.replies import Failure, Notice, Reply
from bot.sessions.store import Address, Outcome, SessionStore, Turn
from search.engine import Engine

LONGEST_MESSAGE = 2_000  # characters; the encoder reads less than this

HANDLERS: dict[Verb, Callable[[Scene, Move], Outcome]] = {
    Verb.SEARCH: exploring.search,
    Verb.OVERVIEW: exploring.overview,
    Verb.GATHER: exploring.gather,
    Verb.DROP: exploring.drop,
    Verb.NARROW: exploring.narrow,
    Verb.WIDEN: exploring.widen,
    Verb.LIKE: exploring.like,
    Verb.REGROUP: exploring.regroup,
    Verb.MORE_GROUPS: exploring.regroup,
    Verb.FEWER_GROUPS: exploring.regroup,
    Verb.SHOW: reading.show,
    Verb.MORE: reading.more,
    Verb.OPEN: reading.open_document,
    Verb.PAGE: reading.page,
    Verb.EXPAND: reading.expand,
    Verb.ASK: reading.ask,
    Verb.WHY: explaining.why,
    Verb.ABOUT: explaining.about,
    Verb.RELATED: explaining.related,
    Verb.FOLLOW: explaining.follow,
    Verb.BACK: retracing.back,
    Verb.START_OVER: retracing.start_over,
    Verb.TRAIL: retracing.trail,
    Verb.HISTORY: retracing.history,
    Verb.RESUME: retracing.resume,
    Verb.SAVE: keeping.save,
    Verb.SAVE_GROUP: keeping.save,
    Verb.UNSAVE: keeping.unsave,
    Verb.SAVED: keeping.saved,
    Verb.BRIEF: keeping.brief,
    Verb.EXPORT: keeping.export,
    Verb.HELP: talking.show_help,
    Verb.HELPFUL: talking.feedback,
    Verb.NOT_HELPFUL: talking.feedback,
    Verb.FORGET_ME: talking.forget_me,
    Verb.ERASE: talking.erase,
    Verb.YES: talking.unasked,
    Verb.NO: talking.decline,
    Verb.GREET: talking.greet,
    Verb.THANK: talking.thank,
    Verb.HINT: talking.unasked,
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    """A reply, with the documents that it points at as the asker may see them now."""

    reply: Reply
    sources: Sources


class DialogManager:
    def __init__(self, engine: Engine, store: SessionStore) -> None:
        self.engine, self.store = engine, store

    def answer(
        self, address: Address, message: str, allowed: Container[str] | None, delivery: str | None = None
    ) -> Answer:
        """Answer from the allowed collections (None allows all). A delivery seen before gets the same reply again."""
        started = time.perf_counter()
        scene = self._scene(address, allowed)
        reply = self.store.reply_to(delivery) if delivery else None
        if reply is None:
            text = inert(message[: LONGEST_MESSAGE + 1])
            verb, outcome = _act(scene, text)
            turn = Turn(
                text, verb, 1000 * (time.perf_counter() - started), scene.explorer.stopwatch.milliseconds, delivery
            )
            reply = outcome.reply if verb is Verb.ERASE else self.store.record(address, turn, outcome)
        return Answer(reply, Sources(scene.explorer.corpus, reply))

    def current(self, address: Address, allowed: Container[str] | None) -> Answer | None:
        """Show a session as it was left, recording nothing."""
        scene = self._scene(address, allowed)
        if scene.step is None:
            return None
        reply = present(scene.explorer, scene.step, scene.result)
        return Answer(reply, Sources(scene.explorer.corpus, reply))

    def _scene(self, address: Address, allowed: Container[str] | None) -> Scene:
        position = self.store.position(address)
        return Scene(
            address.user, self.engine.explorer(allowed), self.store, position.step, position.result, position.offer
        )


def _act(scene: Scene, message: str) -> tuple[Verb, Outcome]:
    if len(message) > LONGEST_MESSAGE:
        return Verb.HINT, Outcome(Failure(lead=(f"That message is over {LONGEST_MESSAGE:,} characters. Shorten it.",)))
    move = parse(message, scene.context())
    if move.verb is Verb.YES and scene.offer:
        move = scene.offer
    try:
        return move.verb, HANDLERS[move.verb](scene, move)
    except Mistake as mistake:
        return move.verb, Outcome(Notice(lead=(str(mistake),)))
    except USER_ERRORS as error:
        return move.verb, Outcome(Failure(lead=(str(error),)))
    except Exception:
        _log.exception("The move %s failed", move.verb)
        return move.verb, Outcome(Failure(lead=("Sorry, that failed and nothing has changed. The log has the cause.",)))
