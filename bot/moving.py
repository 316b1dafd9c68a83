"""Move a home's own stores to those that its settings name. The originals are set aside, not deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bot.errors import BotError
from bot.installation import Installation
from bot.sessions.copying import copy_sessions
from bot.sessions.database import Database, shown
from search.index.catalog import Catalog
from search.index.locks import write_lock
from search.index.sources import read_sources, write_sources
from search.index.writer import CollectionWriter
from search.indexing import Indexer


def move_stores(home: Installation) -> Iterator[str]:
    sessions, index = home.home / "sessions.db", home.home / "index"
    moves_sessions = sessions.exists() and not home.database.embedded
    moves_index = index.exists() and home.replica is not None and bool(Catalog(index).state().publication)
    if not moves_sessions and not moves_index:
        raise BotError(
            "Nothing is left to move. Set RESCATTER_DATABASE_URL to a PostgreSQL database, "
            "or RESCATTER_INDEX_URL to a bucket, in a home that has its own."
        )
    if moves_sessions:
        source = Database(sessions)
        source.engine.dispose()
        _require_unused(sessions)
        counts = copy_sessions(source, home.database)
        source.engine.dispose()
        yield f"Moved {counts['sessions']:,} sessions with {counts['turns']:,} turns to {shown(home.database.engine)}."
        yield _set_aside(sessions)
    if moves_index:
        with write_lock(local := Catalog(index), home.announce), home.indexer() as indexer:
            documents = _copy_index(local, indexer, home)
        yield f"Moved {documents:,} documents to {home.settings.index_url}."
        yield _set_aside(index)


def _require_unused(file: Path) -> None:
    """A server that went on writing there would lose its turns. Nothing else can hold the file in this mode."""
    try:
        with closing(sqlite3.connect(file, timeout=1)) as connection:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError as error:
        raise BotError(f"{file} is in use. Stop the servers and chats of this home first.") from error


def _copy_index(source: Catalog, indexer: Indexer, home: Installation) -> int:
    """Keys and vectors stay as they are and publications count on, so stored steps go on meaning what they did."""
    state, target = source.state(), indexer.catalog
    if (there := target.state()).collections or there.roots:
        raise BotError(f"{home.settings.index_url} has an index already. Name an empty place.")
    if state.encoder:
        indexer.models.recorded(state.encoder)  # publishes it
    copied = {}
    for name, collection in state.collections.items():
        writer = CollectionWriter(source, collection, None, indexer.workshop)
        writer.move(target)
        copied[name] = replace(writer.finish() or collection, graph=collection.graph)
    assert home.replica
    home.replica.remember(root.address for root in state.roots)
    sources, number = write_sources(target, read_sources(source, state)), max(state.publication, there.publication) + 1
    target.publish(
        replace(state, collections=copied, sources=sources, publication=number, graph=there.graph, rebuild=None)
    )
    return sum(each.documents for each in copied.values())


def _set_aside(path: Path) -> str:
    names = (path.with_name(f"{path.name}.moved{number or ''}") for number in range(1_000))
    kept = path.rename(next(each for each in names if not each.exists()))
    return f"The original is now {kept}. Delete it once all works."
