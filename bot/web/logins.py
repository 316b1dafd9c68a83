"""Passwords for the chat page, and the owner's key to the review page."""

import hashlib
import hmac
import secrets
from contextlib import suppress
from functools import cached_property

from itsdangerous import BadSignature, TimestampSigner
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from bot.errors import BotError
from bot.sessions.database import Database
from bot.sessions.tables import credentials

SHORTEST_PASSWORD = 8
OWNER_SECONDS = 7 * 24 * 3600


class Logins:
    """Names are the same in any letter case."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def secret(self) -> str:
        """It is stored, so that cookies outlast a restart and are good on every replica."""
        with suppress(IntegrityError), self._database.writing() as connection:
            connection.execute(insert(credentials).values(name="", secret=secrets.token_urlsafe(32)))
        return self._stored("")

    def names(self) -> list[str]:
        return sorted(name for (name,) in self._database.rows(select(credentials.c.name)) if name)

    def set(self, name: str, password: str) -> None:
        if len(password) < SHORTEST_PASSWORD:
            raise BotError(f"Use a password of at least {SHORTEST_PASSWORD} characters.")
        salt = secrets.token_hex(16)
        with self._database.writing() as connection:
            connection.execute(delete(credentials).where(credentials.c.name == name.lower()))
            connection.execute(insert(credentials).values(name=name.lower(), secret=f"{salt}:{_hash(password, salt)}"))

    def remove(self, name: str) -> None:
        if name.lower() not in self.names():
            raise BotError(f"There is no login {name}. See those there are with: rescatter login")
        with self._database.writing() as connection:
            connection.execute(delete(credentials).where(credentials.c.name == name.lower()))

    def verify(self, name: str, password: str) -> bool:
        salt, _, stored = self._stored(name.lower() or "?").partition(":")
        return hmac.compare_digest(_hash(password, salt), stored)

    def stamp(self, name: str) -> str:
        """A cookie holds this, and so stops working when the password changes or the login goes."""
        return self._stored(name.lower() or "?").partition(":")[0]

    def owner_key(self) -> str:
        return TimestampSigner(self.secret, "owner").sign("owner").decode()

    def is_owners(self, key: str) -> bool:
        try:
            return bool(TimestampSigner(self.secret, "owner").unsign(key, OWNER_SECONDS))
        except BadSignature:
            return False

    def _stored(self, name: str) -> str:
        rows = self._database.rows(select(credentials.c.secret).where(credentials.c.name == name))
        return str(rows[0][0]) if rows else ""


def _hash(password: str, salt: str) -> str:
    return hashlib.scrypt(password.encode(errors="replace"), salt=salt.encode(), n=2**14, r=8, p=5).hex()
