"""Open the session database and bring it to the current revision."""

import datetime
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, Row, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.errors import BotError
from migrations import HEAD
from search.digests import digest

BUSY_SECONDS = 30
CONNECTIONS = 40
_LOCKS = 0x52455343  # sets our advisory locks apart from those of other programs in the same database
# A server that has gone is noticed in seconds, and a replica that freezes in a transaction loses its locks.
_POSTGRESQL = {"connect_timeout": "5", "tcp_user_timeout": "10000", "keepalives_idle": "10", "client_encoding": "utf8"}
_IDLE_TRANSACTION = "SET LOCAL idle_in_transaction_session_timeout = '30s'"


class Database:
    def __init__(self, location: Path | str) -> None:
        self.engine = _connect(location)
        self.embedded = self.engine.dialect.name == "sqlite"
        # SQLite makes a waiting writer poll, with pauses of up to 100 ms. Threads of one process queue here instead.
        self._turn = threading.Lock() if self.embedded else nullcontext()
        self._reader = self.engine if self.embedded else self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._writer = _writer(self.engine)

    def rows(self, query: Executable) -> list[Row[*tuple[Any, ...]]]:
        with self._reader.connect() as connection:
            return list(connection.execute(query))

    @contextmanager
    def writing(self, scope: str | None = None) -> Iterator[Connection]:
        """One transaction. No other of the same scope, such as a user, runs meanwhile; without one, no other at all."""
        with self._turn, self._writer.begin() as connection:
            _lock(connection, scope)
            yield connection

    def scrub(self) -> None:
        """Leave no copy of deleted rows in SQLite's log."""
        if self.embedded:
            with self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def in_utc(time: datetime.datetime) -> datetime.datetime:
    """SQLite stores no zone."""
    return time.astimezone(datetime.UTC) if time.tzinfo else time.replace(tzinfo=datetime.UTC)


def _connect(location: Path | str) -> Engine:
    try:
        url = _url(location)
        served = url.get_backend_name() != "sqlite"
        engine = create_engine(url, hide_parameters=True, max_overflow=CONNECTIONS, pool_pre_ping=served, pool_size=10)
    except ImportError as error:
        raise BotError(
            f'PostgreSQL needs the package {error.name}. Install it with: pip install ".[server]"'
        ) from error
    except (ArgumentError, ValueError) as error:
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
        advice = "Check that its server runs, and RESCATTER_DATABASE_URL." if served else "Check or restore it."
        raise BotError(f"The session database {shown(engine)} cannot be opened ({cause}). {advice}") from error
    return engine


def shown(engine: Engine) -> str:
    """Its address without a password, which may also be among the options."""
    return str(engine.url.set(query={}))


def _url(location: Path | str) -> URL:
    url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else make_url(location)
    if url.get_backend_name() in ("postgres", "postgresql"):  # hosting services hand out the first
        return url.set(drivername="postgresql+psycopg", query=_POSTGRESQL | dict(url.query))
    if url.get_backend_name() != "sqlite":
        raise ValueError("it must start with postgresql:// or sqlite://")
    return url


def _lock(connection: Connection, scope: str | None) -> None:
    """SQLite has one writer at a time. These locks give PostgreSQL as much of that as reading before writing needs."""
    if connection.dialect.name != "sqlite":
        locks = f"pg_advisory_xact_lock({_LOCKS}, 0)"
        if scope is not None:
            locks = f"pg_advisory_xact_lock_shared({_LOCKS}, 0), pg_advisory_xact_lock({digest(scope)})"
        connection.exec_driver_sql(f"{_IDLE_TRANSACTION}; SELECT {locks}")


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
            _lock(connection, None)  # replicas start together
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    engine.dispose()


def _prepare_sqlite(connection: Connection) -> None:
    driver: Any = connection.connection.driver_connection
    driver.execute("PRAGMA foreign_keys=OFF")  # or rebuilding a table would cascade-delete its children
    with FileLock(f"{connection.engine.url.database}.lock"):  # changing the journal does not wait for a busy database
        driver.execute("PRAGMA journal_mode=WAL")
