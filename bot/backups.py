"""Copy an installation's stores as they are at one moment each."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from bot.errors import BotError
from bot.installation import Installation
from kg.layout import LOAD_LOCK


def back_up(home: Installation, folder: Path) -> None:
    """It is built under another name, so a folder with the name asked for is always complete."""
    if folder.exists():
        raise BotError(f"{folder} exists already. Name a new folder.")
    engine, index = home.database.engine, home.catalog().folder
    if not home.database.embedded or index is None:
        raise BotError("Only local stores are copied. Back up a database server or object store with its own tools.")
    draft = folder.with_name(f"{folder.name}.partial")
    if any(draft.resolve().is_relative_to(store) for store in (index, home.graph_folder)):
        raise BotError("Name a folder outside the index and the graph.")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700, parents=True)
    with home.indexer():  # keeps writers out
        shutil.copytree(index, draft / "index")
        with closing(engine.raw_connection()) as source, closing(sqlite3.connect(draft / "sessions.db")) as copy:
            source.backup(copy)
    if home.graph_folder.exists():
        with FileLock(home.graph_folder / LOAD_LOCK):
            shutil.copytree(home.graph_folder, draft / "graph")
    for name in ("settings.toml", "dbpedia.jsonl"):  # the second is what `kg index` added, and a sync looks for
        if (home.home / name).exists():
            shutil.copy(home.home / name, draft)
    draft.rename(folder)
