"""Installations to measure."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from bot.installation import Installation
from bot.settings import Settings


def opened(home: Path, graph: bool = True, **options: Any) -> Installation:
    """A home's index and graph, with sessions of its own that are thrown away."""
    scratch = Path(tempfile.mkdtemp(prefix="rescatter-"))
    options = {"database_url": f"sqlite:///{scratch}/sessions.db"} | options
    installation = Installation.open(Settings(home=home, **options))
    return installation if graph else replace(installation, graph_folder=scratch / "graph")


def program(home: Installation, *arguments: str, **variables: str) -> subprocess.Popen[str]:
    """The real program on an installation, with pipes for all three streams."""
    command = [str(Path(sys.executable).with_name("rescatter")), *arguments]
    own = {"RESCATTER_HOME": str(home.home), "RESCATTER_DATABASE_URL": str(home.settings.database_url)}
    own["RESCATTER_INDEX_URL"] = home.settings.index_url or ""
    return subprocess.Popen(
        command, env=os.environ | own | variables, stdin=-1, stdout=-1, stderr=-1, text=True, bufsize=1
    )


def records(file: Path) -> list[dict[str, Any]]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))
