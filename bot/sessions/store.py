"""Read and write sessions. All that one turn changes commits in one transaction."""

import datetime
import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, Select, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.moves import Move, Verb
from bot.replies import Reply
from bot.sessions.database import writing
from bot.sessions.tables import results, saved, sessions, steps, told, turns
from bot.steps import Step
from search.results import Result

_MOVE, _STEP, _RESULT = TypeAdapter(Move), TypeAdapter(Step), TypeAdapter(Result)
_REPLY: TypeAdapter[Reply] = TypeAdapter(Reply)


@dataclass(frozen=True)
class Address:
    """Names a session."""

    user: str
    surface: str
    thread: str = ""


@dataclass(frozen=True)
class Position:
    step: Step | None = None
    result: Result | None = None
    offer: Move | None = None


@dataclass(frozen=True)
class Outcome:
    """A move's reply, and everything that it changes."""

    reply: Reply
    step: Step | None = None  # to add to the tree and go to
    result: Result | None = None  # the new step's, if it made one
    revisit: str | None = None  # an existing step to go to
    offer: Move | None = None
    save: tuple[int, ...] = ()
    unsave: tuple[int, ...] = ()
    helpful: bool | None = None
    told: tuple[str, ...] = ()


@dataclass(frozen=True)
class Turn:
    message: str
    verb: Verb
    milliseconds: float
    stages: dict[str, float] = field(default_factory=dict)
    delivery: str | None = None


class SessionStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._writer = writing(engine)

    def position(self, address: Address) -> Position:
        joined = sessions.outerjoin(steps, steps.c.id == sessions.c.step_id)
        joined = joined.outerjoin(results, results.c.id == steps.c.result_id)
        query = select(steps.c.data, results.c.data, sessions.c.offer).select_from(joined)
        return _position(self._rows(query.where(*_at(address))))

    def visit(self, step: str) -> Position:
        joined = steps.outerjoin(results, results.c.id == steps.c.result_id)
        return _position(self._rows(select(steps.c.data, results.c.data).select_from(joined).where(steps.c.id == step)))

    def searches(self, user: str, limit: int) -> list[Step]:
        """The furthest step of each of a user's searches, the latest first."""
        latest = func.row_number().over(partition_by=steps.c.search_id, order_by=steps.c.created_at.desc())
        ranked = select(steps.c.id, steps.c.created_at, latest.label("place")).join(sessions)
        own = ranked.where(sessions.c.user_id == user, steps.c.result_id == steps.c.id).subquery()
        query = select(steps.c.data).join(own, own.c.id == steps.c.id).where(own.c.place == 1)
        return [
            _STEP.validate_json(data) for (data,) in self._rows(query.order_by(own.c.created_at.desc()).limit(limit))
        ]

    def saved(self, user: str) -> list[int]:
        query = select(saved.c.document_key).where(saved.c.user_id == user).order_by(saved.c.id)
        return [key for (key,) in self._rows(query)]

    def was_told(self, user: str, topic: str) -> bool:
        return bool(self._rows(select(told.c.topic).where(told.c.user_id == user, told.c.topic == topic)))

    def reply_to(self, delivery: str) -> Reply | None:
        rows = self._rows(select(turns.c.reply).where(turns.c.delivery == delivery))
        return _REPLY.validate_json(rows[0][0]) if rows else None

    def mark_sent(self, delivery: str) -> None:
        with self._writer.begin() as connection:
            connection.execute(update(turns).where(turns.c.delivery == delivery).values(sent_at=_now()))

    def record(self, address: Address, turn: Turn, outcome: Outcome) -> Reply:
        """Commit a turn. If its delivery was recorded meanwhile, change nothing and return that reply."""
        try:
            with self._writer.begin() as connection:
                session, step = _move(connection, address, outcome)
                _keep(connection, address.user, outcome)
                if outcome.helpful is not None:
                    _rate(connection, session, outcome.helpful)
                _log(connection, session, step, turn, outcome.reply)
        except IntegrityError:
            if turn.delivery and (earlier := self.reply_to(turn.delivery)):
                return earlier
            raise
        return outcome.reply

    def erase(self, user: str) -> None:
        """Delete all that is stored about a user, and leave no copy in SQLite's log."""
        with self._writer.begin() as connection:
            for table in (sessions, saved, told):
                connection.execute(delete(table).where(table.c.user_id == user))
        if self._engine.dialect.name == "sqlite":
            with self._engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _rows(self, query: Select[*tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        with self._engine.connect() as connection:
            return list(map(tuple, connection.execute(query)))


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def _at(address: Address) -> tuple[Any, ...]:
    return (
        sessions.c.user_id == address.user,
        sessions.c.surface == address.surface,
        sessions.c.thread == address.thread,
    )


def _position(rows: list[tuple[Any, ...]]) -> Position:
    adapters: tuple[TypeAdapter[Any], ...] = (_STEP, _RESULT, _MOVE)
    stored = zip(adapters, rows[0] if rows else (), strict=False)
    return Position(*(data and adapter.validate_json(data) for adapter, data in stored))


def _json(adapter: TypeAdapter[Any], value: object) -> str:
    return adapter.dump_json(value).decode()


def _move(connection: Connection, address: Address, outcome: Outcome) -> tuple[int, str | None]:
    """Store any new step and point the session at where the user now is. Returns both ids."""
    row = connection.execute(select(sessions.c.id, sessions.c.step_id).where(*_at(address))).first()
    if row is None:
        new = insert(sessions).values(
            user_id=address.user, surface=address.surface, thread=address.thread, created_at=_now()
        )
        row = connection.execute(new.returning(sessions.c.id, sessions.c.step_id)).one()
    session, current = row.id, outcome.revisit or row.step_id
    if step := outcome.step:
        if outcome.result:
            data = _json(_RESULT, outcome.result)
            connection.execute(insert(results), {"id": step.result, "session_id": session, "data": data})
        links = {
            "parent_id": step.parent,
            "result_id": step.result,
            "search_id": step.trail[0].step if step.trail else None,
        }
        own = {"id": step.id, "session_id": session, "data": _json(_STEP, step), "created_at": _now()}
        connection.execute(insert(steps), own | links)
        current = step.id
    offer = _json(_MOVE, outcome.offer) if outcome.offer else None
    connection.execute(update(sessions).where(sessions.c.id == session), {"step_id": current, "offer": offer})
    return session, current


def _keep(connection: Connection, user: str, outcome: Outcome) -> None:
    if outcome.save:
        have = set(connection.scalars(select(saved.c.document_key).where(saved.c.user_id == user)))
        if new := [{"user_id": user, "document_key": key} for key in dict.fromkeys(outcome.save) if key not in have]:
            connection.execute(insert(saved), new)
    if outcome.unsave:
        connection.execute(delete(saved).where(saved.c.user_id == user, saved.c.document_key.in_(outcome.unsave)))
    for topic in outcome.told:
        connection.execute(delete(told).where(told.c.user_id == user, told.c.topic == topic))
        connection.execute(insert(told).values(user_id=user, topic=topic))


def _rate(connection: Connection, session: int, helpful: bool) -> None:
    """Feedback belongs to the last reply that was more than small talk."""
    talk = (Verb.HELPFUL, Verb.NOT_HELPFUL, Verb.GREET, Verb.THANK)
    last = select(func.max(turns.c.id)).where(turns.c.session_id == session, turns.c.verb.not_in(talk))
    connection.execute(update(turns).where(turns.c.id == last.scalar_subquery()).values(helpful=helpful))


def _log(connection: Connection, session: int, step: str | None, turn: Turn, reply: Reply) -> None:
    row = {
        "session_id": session,
        "step_id": step,
        "delivery": turn.delivery,
        "message": turn.message,
        "verb": turn.verb.value,
        "reply": _json(_REPLY, reply),
        "reply_type": reply.type,
        "total": reply.total,
        "milliseconds": turn.milliseconds,
        "stages": json.dumps(turn.stages),
        "created_at": _now(),
        "sent_at": None if turn.delivery else _now(),
    }
    connection.execute(insert(turns), row)
