"""Open the session database and bring it to the current revision."""

import datetime
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, Row, create_engine, event, inspect, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.errors import BotError
from migrations import HEAD

BUSY_SECONDS = 30
CONNECTIONS = 40


class Database:
    def __init__(self, location: Path | str) -> None:
        self.engine = _connect(location)
        # SQLite makes a waiting writer poll, with pauses of up to 100 ms. Threads of one process queue here instead.
        self._turn = threading.Lock() if self.engine.dialect.name == "sqlite" else nullcontext()
        self._writer = _writer(self.engine)

    def rows(self, query: Executable) -> list[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            return list(connection.execute(query))

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction."""
        with self._turn, self._writer.begin() as connection:
            yield connection

    def scrub(self) -> None:
        """Leave no copy of deleted rows in SQLite's log."""
        if self.engine.dialect.name == "sqlite":
            with self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def _connect(location: Path | str) -> Engine:
    url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else location
    try:
        engine = create_engine(url, hide_parameters=True, max_overflow=CONNECTIONS)
    except (ArgumentError, ValueError, ImportError) as error:
        raise BotError(f"The database URL cannot be used ({error}). Correct RESCATTER_DATABASE_URL.") from error
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    try:
        with engine.connect() as connection:
            current = _revision(connection) == HEAD
        if not current:
            _migrate(engine)
    except DBAPIError as error:
        cause = " ".join(str(error.orig).split())
        raise BotError(f"The session database {engine.url} cannot be opened ({cause}). Check or restore it.") from error
    return engine


def _writer(engine: Engine) -> Engine:
    return engine.execution_options(writes=True)


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    # secure_delete overwrites what `forget me` erases.
    for pragma in (f"busy_timeout={BUSY_SECONDS * 1000}", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """A transaction that reads and then writes fails at once if another wrote between, so writers lock first."""
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found and found > HEAD:
        raise BotError(f"The session database has format {found} and this release reads {HEAD}. Upgrade Rescatter.")
    return found


def _migrate(engine: Engine) -> None:
    from alembic import command  # imported only here, as a current database never needs it
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "migrations:.")
    with _writer(engine).connect() as connection:
        if engine.dialect.name == "sqlite":
            _prepare_sqlite(connection)
        with connection.begin():
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    engine.dispose()


def _prepare_sqlite(connection: Connection) -> None:
    driver: Any = connection.connection.driver_connection
    driver.execute("PRAGMA foreign_keys=OFF")  # or rebuilding a table would cascade-delete its children
    with FileLock(f"{connection.engine.url.database}.lock"):  # changing the journal does not wait for a busy database
        driver.execute("PRAGMA journal_mode=WAL")
