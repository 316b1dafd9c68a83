"""Another process that plays turns. It needs only the settings, as all that a turn depends on is in the stores."""

import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bot.dialog.crew import Gone
from bot.dialog.manager import Played, Request
from bot.installation import Installation
from bot.monitoring.logs import LOG_FILE, log_to
from search.encoders.int8 import cores
from search.index.collection import RESIDENT_PASSAGES

MOST_BY_DEFAULT = 4


def workers(home: Installation) -> Iterator["Worker"]:
    """Each holds the index in its own memory, so a large one gets none unless the setting asks."""
    try:
        small = sum(each.passages for each in home.catalog().state().collections.values()) <= RESIDENT_PASSAGES
        for _ in range(1, home.settings.workers or (min(cores(), MOST_BY_DEFAULT) if small else 1)):
            yield Worker(home)
    except Exception:
        logging.getLogger(__name__).exception("A worker process could not be started")


class Worker:
    """It ends when its input does, and so never outlives the server."""

    def __init__(self, home: Installation) -> None:
        self._process = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=-1, stdout=-1)
        self._ask((home.settings, home.graph_folder))

    def __call__(self, request: Request) -> Played:
        answer: Played | Exception = self._ask(request)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ask(self, message: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self._process.kill()
            self._process.wait()
            raise Gone from error


def _serve() -> None:
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server finishes its turns first
    gc.set_threshold(50_000)
    settings, graph_folder = pickle.load(sys.stdin.buffer)
    for handler in (logging.StreamHandler(), logging.FileHandler(settings.home / LOG_FILE, delay=True)):
        log_to(handler, settings.log_level, settings.log_details)
    dialog = Installation(settings, graph_folder, lambda _: None).dialog()
    dialog.engine.warm(None)
    answer: Played | Exception | None = None
    while True:
        pickle.dump(answer, out)
        out.flush()
        request = pickle.load(sys.stdin.buffer)
        try:
            answer = dialog.play(request)
        except Exception as error:
            answer = error


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve()
