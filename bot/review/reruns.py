"""Make recorded moves again, against today's index and rules, in a database that is then thrown away."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.dialog.manager import Answer, Click, DialogManager
from bot.moves import Verb
from bot.rendering.lines import plain_text
from bot.replies import Documents, Groups
from bot.review.transcripts import Exchange, Transcripts
from bot.sessions.database import Database
from bot.sessions.store import SessionStore

MOST_TURNS = 200  # of a session, the latest; and of the flagged
_BEGINNINGS = (Verb.SEARCH, Verb.OVERVIEW)


@dataclass(frozen=True)
class Comparison:
    exchange: Exchange
    then: Answer
    now: Answer

    @property
    def changed(self) -> bool:
        before, after = (plain_text(each.reply, each.sources, small_print=False) for each in (self.then, self.now))
        return before != after or bool(self.gained or self.lost)

    @property
    def gained(self) -> int:
        return len(_keys(self.now) - _keys(self.then))

    @property
    def lost(self) -> int:
        return len(_keys(self.then) - _keys(self.now))


def rerun_session(dialog: DialogManager, session: int) -> list[Comparison]:
    with _scratch(dialog) as scratch:
        return _rerun(dialog, scratch, list(Transcripts(dialog).exchanges(session))[-MOST_TURNS:])


def rerun_flagged(dialog: DialogManager) -> list[Comparison]:
    """Each is reached again from the search before it."""
    transcripts, found = Transcripts(dialog), []
    with _scratch(dialog) as scratch:
        for flagged in list(transcripts.exchanges(None, flagged=True))[-MOST_TURNS:]:
            earlier = [each for each in transcripts.exchanges(flagged.session) if each.id <= flagged.id]
            starts = [at for at, each in enumerate(earlier) if each.move.verb in _BEGINNINGS and each.turn.reply.total]
            scratch.store.erase(flagged.turn.address.user)
            found.append(_rerun(dialog, scratch, earlier[max(starts, default=0) :])[-1])
    return found


def _rerun(dialog: DialogManager, scratch: DialogManager, exchanges: Sequence[Exchange]) -> list[Comparison]:
    tokens: dict[str | None, str] = {}
    comparisons = []
    for each in exchanges:
        click = Click(tokens.get(each.clicked), move=each.move)
        now = scratch.answer(each.turn.address, each.turn.message, each.collections, click=click)
        if now.turn:
            tokens[each.turn.token] = now.turn.token
        comparisons.append(Comparison(each, Transcripts(dialog).replay(each), now))
    return comparisons


@contextmanager
def _scratch(dialog: DialogManager) -> Iterator[DialogManager]:
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, "rerun.db"))
        try:
            yield DialogManager(dialog.engine, SessionStore(database), dialog.rules)
        finally:
            database.engine.dispose()


def _keys(answer: Answer) -> set[int]:
    reply = answer.reply
    holders = reply.groups if isinstance(reply, Groups) else (reply,) if isinstance(reply, Documents) else ()
    return {each.key for holder in holders for each in holder.documents}
