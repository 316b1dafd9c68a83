"""What a server does on a schedule. Each sync is a process of its own, which no turn waits for."""

import datetime
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.installation import Installation

THOROUGH_SECONDS = 24 * 3600  # between syncs that also crawl sites and clean up
FOLLOW_SECONDS = 5
_FAILURE, _THOROUGH = "sync.failed", "sync.thorough"

_log = logging.getLogger(__name__)


@contextmanager
def scheduled_syncs(home: Installation) -> Iterator[None]:
    stop = threading.Event()

    def run() -> None:
        while home.settings.sync_minutes and not stop.wait(60 * home.settings.sync_minutes):
            try:
                _sync(home, stop)
            except OSError:
                _log.exception("A scheduled sync failed")

    thread = threading.Thread(target=run, name="sync")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def record_failure(home: Installation, cause: str | None) -> None:
    if cause is None:
        (home.home / _FAILURE).unlink(missing_ok=True)
    else:
        _log.error("A scheduled sync failed; rescatter status has the cause")
        when = f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d %H:%M} UTC"
        (home.home / _FAILURE).write_text(f"{when}: {cause}", encoding="utf-8")


def last_failure(home: Installation) -> str | None:
    file = home.home / _FAILURE
    return file.read_text(encoding="utf-8") if file.exists() else None


def _sync(home: Installation, stop: threading.Event) -> None:
    if home.replica and not home.replica.added():
        return
    marker = home.home / _THOROUGH
    quick = marker.exists() and time.time() - marker.stat().st_mtime < THOROUGH_SECONDS
    command = [
        sys.executable,
        "-P",
        "-c",
        "from bot.cli import main; main()",
        "sync",
        "--added-here",
        *["--quick"] * quick,
    ]
    own = {f"RESCATTER_{name.upper()}": "" if value is None else str(value) for name, value in home.settings}
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=-1, env=os.environ | own, errors="replace"
    ) as process:
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, process.pid, 10)
        said = None
        while said is None:
            with suppress(subprocess.TimeoutExpired):
                said = process.communicate(timeout=0.2)[1]
            if stop.is_set():
                process.kill()  # it resumes from its last checkpoint
                return
    if not quick:
        marker.touch()
    if process.returncode:
        last = said.strip().rpartition("\n")[2]
        record_failure(home, last.removeprefix("rescatter: ") if process.returncode > 0 else "it was killed")


@contextmanager
def following(home: Installation) -> Iterator[None]:
    """Fetch each graph that a shared index publishes. Turns use the old one until all of the new is here."""
    stop = threading.Event()

    def run() -> None:
        while home.replica and not stop.wait(FOLLOW_SECONDS):
            try:
                home.replica.graph.pull()
            except Exception:
                _log.warning("The published graph cannot be checked or fetched", exc_info=True)

    threading.Thread(target=run, name="follow", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
