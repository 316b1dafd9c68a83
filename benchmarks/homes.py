"""Installations to measure."""

import gzip
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from bot.installation import Installation
from bot.settings import Settings


def opened(home: Path, graph: bool = True, **options: Any) -> Installation:
    """A home's index and graph, with sessions of its own that are thrown away."""
    scratch = Path(tempfile.mkdtemp(prefix="rescatter-"))
    installation = Installation.open(Settings(home=home, database_url=f"sqlite:///{scratch}/sessions.db", **options))
    return installation if graph else replace(installation, graph_folder=scratch / "graph")


def records(file: Path) -> list[dict[str, Any]]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))
