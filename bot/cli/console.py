"""What commands share: the installation, messages on standard error, and progress bars."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.installation import Installation

LOG_BYTES = 1 << 20


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey: file names and fields come from outside."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def installation(logged: bool = True) -> "Installation":
    from bot.installation import Installation
    from bot.monitoring.logs import LOG_FILE, log_to
    from bot.settings import Settings

    opened = Installation.open(Settings.load(), say)
    if logged:
        log = RotatingFileHandler(opened.home / LOG_FILE, "a", LOG_BYTES, 1, "utf-8", delay=True)
        log_to(log, opened.settings.log_level, opened.settings.log_details)
    return opened


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar for the current stage on a terminal. In a log, where it would be noise, nothing."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:

        def advance(stage: str, done: int, total: int | None) -> None:
            if not bar.tasks or bar.tasks[0].description != printable(stage):
                for finished in bar.task_ids:
                    bar.remove_task(finished)
                bar.add_task(printable(stage), total=total)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance
