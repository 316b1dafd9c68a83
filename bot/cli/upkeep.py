"""Commands that look after an installation: status, backup and move."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import installation, printable


def status(
    everything: Annotated[bool, typer.Option("--all", help="Name every file that was skipped.")] = False,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Check this Ray cluster too.")] = None,
) -> int:
    """Show the collections, and check the stores, the encoder, the graph and Slack. It fails if any needs fixing."""
    from bot.monitoring.status import PROBLEM, Status

    failed = False
    for line in Status(installation(), everything, ray).lines():
        print(printable(line), flush=True)
        failed |= line.startswith(PROBLEM)
    return int(failed)


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy the installation, even while it serves. The copy is a home: set RESCATTER_HOME to it to restore."""
    from bot.backups import back_up

    back_up(installation(), folder)
    print(printable(f"Backed up to {folder}."))


def move() -> None:
    """Move the home's sessions to database_url, and its index and graph to index_url. Stop the servers first."""
    from bot.moving import move_stores

    for line in move_stores(installation()):
        print(printable(line), flush=True)
