"""Find, read, annotate and purge the recorded sessions."""

import datetime
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, case, delete, exists, func, select, update

from bot.dialog.manager import Answer, DialogManager
from bot.moves import Move
from bot.rendering.sources import Sources
from bot.sessions.database import in_utc, now
from bot.sessions.records import MOVE, STEP, Recorded
from bot.sessions.store import recorded
from bot.sessions.tables import results, saved, sessions, steps, turns
from bot.steps import Step

Feedback = Literal["helpful", "not helpful", "flagged"]

BATCH = 200


@dataclass(frozen=True)
class Selection:
    """Sessions that have a turn which meets every condition that is set. Days are in UTC, and both ends count."""

    user: str | None = None  # as listed, or its last part: a login or a Slack member ID
    surface: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    words: str | None = None  # of the user's message
    feedback: Feedback | None = None

    def of_sessions(self) -> Iterator[ColumnElement[bool]]:
        if self.user:
            name = func.lower(sessions.c.user_id)
            yield (name == self.user.lower()) | name.endswith(f":{self.user.lower()}", autoescape=True)
        if self.surface:
            yield sessions.c.surface == self.surface

    def of_turns(self) -> Iterator[ColumnElement[bool]]:
        if self.since:
            yield turns.c.created_at >= _midnight(self.since)
        if self.until:
            yield turns.c.created_at < _midnight(self.until) + datetime.timedelta(1)
        for word in (self.words or "").split():
            yield turns.c.message.icontains(word, autoescape=True) | turns.c.query.contains(
                word.lower(), autoescape=True
            )
        if self.feedback == "flagged":
            yield turns.c.flagged.is_(True)
        elif self.feedback:
            yield turns.c.helpful.is_(self.feedback == "helpful")


@dataclass(frozen=True)
class Session:
    id: int
    user: str
    surface: str
    updated: datetime.datetime
    turns: int
    unhelpful: int
    flagged: int
    opening: str  # its first message


@dataclass(frozen=True)
class Exchange:
    """A turn in full."""

    id: int
    session: int
    turn: Recorded
    move: Move
    clicked: str | None
    collections: list[str]
    time: datetime.datetime
    milliseconds: float
    stages: dict[str, float]
    helpful: bool | None
    flagged: bool
    note: str


class Transcripts:
    def __init__(self, dialog: DialogManager) -> None:
        self._dialog, self._database = dialog, dialog.store.database

    def sessions(self, selection: Selection, limit: int | None, skip: int = 0) -> list[Session]:
        """The latest first."""
        own = turns.c.session_id == sessions.c.id
        counts = (
            func.count(),
            func.count(case((turns.c.helpful.is_(False), 1))),
            func.count(case((turns.c.flagged, 1))),
        )
        opening = select(turns.c.message).where(own).order_by(turns.c.id).limit(1)
        details = (each.scalar_subquery() for each in (*(select(count).where(own) for count in counts), opening))
        query = select(sessions.c.id, sessions.c.user_id, sessions.c.surface, sessions.c.updated_at, *details)
        query = query.where(*selection.of_sessions(), exists().where(own, *selection.of_turns()))
        rows = self._database.rows(query.order_by(sessions.c.updated_at.desc()).limit(limit).offset(skip))
        return [Session(*row) for row in rows]

    def exchanges(self, session: int | None, after: int = 0, flagged: bool = False) -> Iterator[Exchange]:
        """A session's turns, or every session's, in order and a batch at a time."""
        conditions = [turns.c.session_id == session] if session is not None else []
        conditions += [turns.c.flagged.is_(True)] if flagged else []
        while batch := self._exchanges(*conditions, turns.c.id > after):
            yield from batch
            after = batch[-1].id

    def exchange(self, token: str) -> Exchange | None:
        return next(iter(self._exchanges(turns.c.token == token)), None)

    def replay(self, exchange: Exchange) -> Answer:
        """From the collections that its user could see then, as they are now."""
        corpus = self._dialog.explorer(exchange.collections).corpus
        return Answer(exchange.turn.reply, Sources(corpus, exchange.turn.reply), exchange.turn)

    def steps(self, ids: list[str]) -> list[Step]:
        rows = self._database.rows(select(steps.c.data).where(steps.c.id.in_(ids)).order_by(steps.c.created_at))
        return [STEP.validate_json(data) for (data,) in rows]

    def annotate(self, token: str, flagged: bool, note: str) -> None:
        with self._database.writing() as connection:
            connection.execute(update(turns).where(turns.c.token == token).values(flagged=flagged, note=note))

    def purge(self, user: str | None, days: int | None) -> int:
        """Erase a user, or the turns and steps that are older than so many days. Returns the number of turns."""
        theirs = select(sessions.c.id).where(*Selection(user).of_sessions())
        cutoff = now() - datetime.timedelta(days or 0)
        users = {name for (name,) in self._database.rows(theirs.with_only_columns(sessions.c.user_id))}
        with self._database.writing() as connection:
            count = connection.execute(delete(turns).where(turns.c.session_id.in_(theirs), turns.c.created_at < cutoff))
            # A step carries its search's words, so it goes when the step that began its trail does.
            old = select(steps.c.id).where(steps.c.session_id.in_(theirs), steps.c.created_at < cutoff)
            connection.execute(delete(steps).where(steps.c.id.in_(old) | steps.c.search_id.in_(old)))
            connection.execute(delete(results).where(~exists().where(steps.c.id == results.c.id)))
            empty = ~exists().where(turns.c.session_id == sessions.c.id)
            connection.execute(delete(sessions).where(sessions.c.id.in_(theirs), empty))
        if user and days is None:
            keepers = {name for (name,) in self._database.rows(select(saved.c.user_id).distinct())}
            for name in users | {each for each in keepers if f":{each}".lower().endswith(f":{user.lower()}")}:
                self._dialog.store.erase(name)
        self._database.scrub()
        return count.rowcount

    def _exchanges(self, *conditions: ColumnElement[bool]) -> list[Exchange]:
        query = select(sessions.c.user_id, sessions.c.surface, sessions.c.thread, turns).join_from(turns, sessions)
        return list(map(_exchange, self._database.rows(query.where(*conditions).order_by(turns.c.id).limit(BATCH))))


def _exchange(row: Row[*tuple[Any, ...]]) -> Exchange:
    return Exchange(
        row.id,
        row.session_id,
        recorded(row),
        MOVE.validate_json(row.move),
        row.clicked,
        json.loads(row.collections),
        in_utc(row.created_at),
        row.milliseconds,
        json.loads(row.stages),
        row.helpful,
        row.flagged,
        row.note,
    )


def _midnight(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC)
