"""Read and write sessions. All that one turn changes commits in one transaction."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.moves import FEEDBACK, TALK, Verb
from bot.sessions.branches import copy_steps
from bot.sessions.database import Database, now
from bot.sessions.records import MOVE, REPLY, RESULT, STEP, Address, Outcome, Position, Recorded, Turn, dumped
from bot.sessions.tables import inbox, results, saved, sessions, steps, told, turns
from bot.steps import Step


class SessionStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def position(self, address: Address) -> Position:
        joined = sessions.outerjoin(steps, steps.c.id == sessions.c.step_id)
        joined = joined.outerjoin(results, results.c.id == steps.c.result_id)
        return self._position(
            select(steps.c.data, results.c.data, sessions.c.offer).select_from(joined).where(*at(address))
        )

    def visit(self, user: str, step: str) -> Position:
        """One of the user's own steps."""
        joined = steps.join(sessions).outerjoin(results, results.c.id == steps.c.result_id)
        query = select(steps.c.data, results.c.data).select_from(joined)
        return self._position(query.where(steps.c.id == step, sessions.c.user_id == user))

    def branch(self, address: Address, step: str) -> str:
        """Copy someone else's step into a session, and return the copy's id."""
        with self.database.writing(address.user) as connection:
            return copy_steps(connection, step, _session(connection, address)[0])

    def searches(self, user: str, limit: int) -> list[Step]:
        """The furthest step of each of a user's searches, the latest first."""
        latest = func.row_number().over(partition_by=steps.c.search_id, order_by=steps.c.created_at.desc())
        ranked = select(steps.c.id, steps.c.created_at, latest.label("place")).join(sessions)
        own = ranked.where(sessions.c.user_id == user, steps.c.result_id == steps.c.id).subquery()
        query = select(steps.c.data).join(own, own.c.id == steps.c.id).where(own.c.place == 1)
        rows = self.database.rows(query.order_by(own.c.created_at.desc()).limit(limit))
        return [STEP.validate_json(data) for (data,) in rows]

    def saved(self, user: str) -> list[int]:
        query = select(saved.c.document_key).where(saved.c.user_id == user).order_by(saved.c.id)
        return [key for (key,) in self.database.rows(query)]

    def was_told(self, user: str, topic: str) -> bool:
        return bool(self.database.rows(select(told.c.topic).where(told.c.user_id == user, told.c.topic == topic)))

    def delivered(self, delivery: str) -> Recorded | None:
        return next(iter(self._turns(1, turns.c.delivery == delivery)), None)

    def turn(self, token: str) -> Recorded | None:
        return next(iter(self._turns(1, turns.c.token == token)), None)

    def latest(self, address: Address, limit: int, types: Sequence[str] = ()) -> list[Recorded]:
        """A session's last turns, or its last with replies of these types; the latest first."""
        return self._turns(limit, *at(address), *([turns.c.reply_type.in_(types)] if types else ()))

    def record(self, address: Address, turn: Turn, outcome: Outcome) -> Recorded:
        """Commit a turn. If it or its delivery was recorded meanwhile, change nothing and return that one."""
        step = outcome.step.id if outcome.step else outcome.revisit or _id(turn.step)
        try:
            with self.database.writing(address.user) as connection:
                session = _move(connection, address, turn, outcome)
                _keep(connection, address.user, outcome)
                if outcome.helpful is not None:
                    _rate(connection, session, turn.clicked, outcome.helpful)
                _log(connection, session, step, turn, outcome)
        except IntegrityError:
            if earlier := self.delivered(turn.delivery) if turn.delivery else self.turn(turn.token):
                return earlier
            raise
        return Recorded(address, turn.token, outcome.reply, step, outcome.offer, turn.message)

    def erase(self, user: str) -> None:
        """Delete all that is stored about a user."""
        with self.database.writing(user) as connection:
            for table in (sessions, saved, told):
                connection.execute(delete(table).where(table.c.user_id == user))
            answered = update(inbox).where(inbox.c.user_id == user, inbox.c.letter.is_(None))
            connection.execute(answered.values(user_id="", thread="", signature=""))
        self.database.scrub()
        _parsed.cache_clear()

    def _position(self, query: Select[*tuple[Any, ...]]) -> Position:
        adapters: tuple[TypeAdapter[Any], ...] = (STEP, RESULT, MOVE)
        stored = zip(adapters, next(iter(self.database.rows(query)), ()), strict=False)
        return Position(*(data and _parsed(adapter, data) for adapter, data in stored))

    def _turns(self, limit: int, *conditions: ColumnElement[bool]) -> list[Recorded]:
        query = select(sessions.c.user_id, sessions.c.surface, sessions.c.thread, turns).join_from(turns, sessions)
        return list(
            map(recorded, self.database.rows(query.where(*conditions).order_by(turns.c.id.desc()).limit(limit)))
        )


def recorded(row: Row[*tuple[Any, ...]]) -> Recorded:
    """From a turn joined with its session."""
    offer = MOVE.validate_json(row.offer) if row.offer else None
    address = Address(row.user_id, row.surface, row.thread)
    return Recorded(address, row.token, REPLY.validate_json(row.reply), row.step_id, offer, row.message)


@lru_cache(maxsize=256)
def _parsed(adapter: TypeAdapter[Any], data: str) -> Any:
    """Steps and results never change, and the next turn reads the same ones."""
    return adapter.validate_json(data)


def at(address: Address) -> tuple[ColumnElement[bool], ...]:
    return (
        sessions.c.user_id == address.user,
        sessions.c.surface == address.surface,
        sessions.c.thread == address.thread,
    )


def _id(step: Step | None) -> str | None:
    return step.id if step else None


def _session(connection: Connection, address: Address) -> tuple[int, str | None]:
    """A session's id and step. It is made if need be."""
    row = connection.execute(select(sessions.c.id, sessions.c.step_id).where(*at(address))).first()
    if row is None:
        new = insert(sessions).values(
            user_id=address.user, surface=address.surface, thread=address.thread, created_at=now(), updated_at=now()
        )
        row = connection.execute(new.returning(sessions.c.id, sessions.c.step_id)).one()
    return row.id, row.step_id


def _move(connection: Connection, address: Address, turn: Turn, outcome: Outcome) -> int:
    """Store any new step and point the session at where the user now is."""
    session, current = _session(connection, address)
    current = outcome.revisit or current or _id(turn.step)
    if step := outcome.step:
        if outcome.result:
            data = dumped(RESULT, outcome.result)
            connection.execute(insert(results), {"id": step.result, "session_id": session, "data": data})
        links = {
            "parent_id": step.parent,
            "result_id": step.result,
            "search_id": step.trail[0].step if step.trail else None,
        }
        own = {"id": step.id, "session_id": session, "data": dumped(STEP, step), "created_at": now()}
        connection.execute(insert(steps), own | links)
        current = step.id
    changes = {"step_id": current, "offer": dumped(MOVE, outcome.offer), "updated_at": now()}
    connection.execute(update(sessions).where(sessions.c.id == session), changes)
    return session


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


def _rate(connection: Connection, session: int, clicked: str | None, helpful: bool) -> None:
    """Feedback belongs to the reply that was clicked, or else to the last that was more than small talk."""
    last = select(func.max(turns.c.id)).where(turns.c.session_id == session, turns.c.verb.not_in(TALK | FEEDBACK))
    rated = turns.c.token == clicked if clicked else turns.c.id == last.scalar_subquery()
    connection.execute(update(turns).where(rated).values(helpful=helpful))


def _log(connection: Connection, session: int, step: str | None, turn: Turn, outcome: Outcome) -> None:
    row = {
        "session_id": session,
        "token": turn.token,
        "step_id": step,
        "offer": dumped(MOVE, outcome.offer),
        "collections": json.dumps(turn.collections),
        "delivery": turn.delivery,
        "message": turn.message,
        "clicked": turn.clicked,
        "move": dumped(MOVE, turn.move),
        "verb": turn.move.verb.value,
        "query": turn.move.text.lower() if turn.move.verb is Verb.SEARCH else None,
        "flagged": False,
        "note": "",
        "reply": dumped(REPLY, outcome.reply),
        "reply_type": outcome.reply.type,
        "total": outcome.reply.total,
        "milliseconds": turn.milliseconds,
        "stages": json.dumps(turn.stages),
        "created_at": now(),
    }
    search = select(steps.c.search_id).where(steps.c.id == step).scalar_subquery()
    connection.execute(insert(turns).values(search_id=search), row)
