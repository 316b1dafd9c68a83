"""Letters wait in SQL from before they are acknowledged until Slack confirms their reply.

A user's letters are answered in order, one at a time, by whichever process takes them.
"""

import time
from collections.abc import Collection
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete, exists, func, insert, select, union_all, update
from sqlalchemy.exc import IntegrityError

from bot.sessions.database import Database
from bot.sessions.tables import inbox, sessions
from bot.slack.letters import Letter
from search.digests import digest

DOUBLE_CLICK_SECONDS = 5
LEASE_SECONDS = 8  # after a crash, its letters are taken up again this much later
REMEMBERED_SECONDS = 3 * 24 * 3600  # Slack may redeliver for a day

_SCOPE = "inbox"
_LETTER = TypeAdapter(Letter)


@dataclass(frozen=True)
class Taken:
    key: str
    user: str
    letter: Letter
    attempts: int


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, user: str, letter: Letter, identity: str, stamp: float, click: bool = False) -> None:
        """A repeat of a letter's identity is dropped. A click's may come again, after a pause or another letter."""
        signature = f"{digest(user, identity):016x}"
        row = {"user_id": user, "thread": letter.conversation, "signature": signature, "stamp": stamp, "attempts": 0}
        before = select(inbox).where(inbox.c.user_id == user, inbox.c.stamp <= stamp).order_by(inbox.c.stamp.desc())
        try:
            with self._database.writing(user) as connection:
                last = connection.execute(before.limit(1)).first() if click else None
                if last and last.signature == signature and stamp - last.stamp < DOUBLE_CLICK_SECONDS:
                    return
                # Two processes that get the halves of a double click see the same last letter, and so make one key.
                key = f"slack:{digest(signature, last.key if last else str(stamp // 3600 * click)):016x}"
                connection.execute(insert(inbox), row | {"key": key, "letter": _dumped(letter), "due": 0})
        except IntegrityError:
            pass

    def converses(self, user: str, conversation: str) -> bool:
        """Whether a user has a session in a thread, or is about to."""
        parts = (
            select(table.c.thread).where(table.c.user_id == user, table.c.thread == conversation)
            for table in (sessions, inbox)
        )
        return bool(self._database.rows(union_all(*parts).limit(1)))

    def take(self, limit: int, held: Collection[str]) -> list[Taken]:
        """Lease the first letter of each user whose turn it is."""
        earlier = inbox.alias()
        blocked = exists().where(
            earlier.c.user_id == inbox.c.user_id,
            earlier.c.due.is_not(None),
            earlier.c.key != inbox.c.key,
            (earlier.c.stamp < inbox.c.stamp) | (earlier.c.attempts > inbox.c.attempts),
            earlier.c.attempts >= inbox.c.attempts,
        )
        ready = select(inbox.c.key).where(inbox.c.due <= time.time(), inbox.c.key.not_in(held), ~blocked)
        if not (keys := [key for (key,) in self._database.rows(ready.order_by(inbox.c.stamp).limit(limit))]):
            return []
        lease = update(inbox).where(inbox.c.key.in_(keys), inbox.c.due <= time.time())
        lease = lease.values(due=time.time() + LEASE_SECONDS, attempts=inbox.c.attempts + 1)
        with self._database.writing(_SCOPE) as connection:
            rows = connection.execute(lease.returning(inbox.c.key, inbox.c.user_id, inbox.c.letter, inbox.c.attempts))
            return [Taken(key, user, _LETTER.validate_json(letter), attempts) for key, user, letter, attempts in rows]

    def put_off(self, keys: Collection[str], seconds: float = LEASE_SECONDS) -> None:
        waiting = update(inbox).where(inbox.c.key.in_(keys), inbox.c.due.is_not(None))
        with self._database.writing(_SCOPE) as connection:
            connection.execute(waiting.values(due=time.time() + seconds))

    def amend(self, key: str, letter: Letter) -> None:
        """Record progress that a retry must not repeat."""
        with self._database.writing(_SCOPE) as connection:
            connection.execute(update(inbox).where(inbox.c.key == key).values(letter=_dumped(letter)))

    def close(self, key: str) -> None:
        """With no session left, as after `forget me`, not even the sender is kept."""
        known = exists().where(sessions.c.user_id == inbox.c.user_id)
        with self._database.writing(_SCOPE) as connection:
            connection.execute(update(inbox).where(inbox.c.key == key).values(letter=None, due=None))
            connection.execute(update(inbox).where(inbox.c.key == key, ~known).values(user_id="", thread=""))

    def waiting(self) -> int:
        return int(self._database.rows(select(func.count()).where(inbox.c.due.is_not(None)))[0][0])

    def prune(self) -> None:
        with self._database.writing(_SCOPE) as connection:
            connection.execute(
                delete(inbox).where(inbox.c.stamp < time.time() - REMEMBERED_SECONDS, inbox.c.due.is_(None))
            )


def _dumped(letter: Letter) -> str:
    return _LETTER.dump_json(letter).decode()
