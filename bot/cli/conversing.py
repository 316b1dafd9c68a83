"""Commands that group documents: chat, demo and cluster."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, progress_bar, say
from bot.cli.documents import TextFields, TitleField, add_to
from bot.cli.faults import tell_faults
from bot.cli.serving import LOOPBACK, Port, serve_pages

if TYPE_CHECKING:
    from bot.installation import Installation

OWNER = "owner"
_KEYS = "Type help for the moves, quit to leave."

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object for each reply, and nothing else.")]


def chat(
    user: Annotated[str, typer.Option(metavar="NAME", help="Whose session to continue.")] = OWNER, as_json: Json = False
) -> None:
    """Converse in the terminal, or answer one message per line of piped input."""
    _converse(installation(), user, as_json, f"Type a word or two to search, or overview. {_KEYS}")


def demo(
    terminal: Annotated[bool, typer.Option("--terminal", help="Chat here instead of on a page.")] = False,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Index Python's standard-library documentation in a home of its own, then open the chat page."""
    from bot.demo import write_documentation

    home = installation().demo()
    source = home.home / "stdlib.jsonl"
    write_documentation(source)
    say(add_to(home, [source], "python"))
    if terminal or as_json:
        _converse(
            home, OWNER, as_json, f"This is Python's standard library. Try: compression, threads or dates. {_KEYS}"
        )
    else:
        serve_pages(home, LOOPBACK, port, None, browse=sys.stdout.isatty())


def cluster(
    file: Annotated[Path, typer.Argument(help="A file of documents, such as JSON Lines.")],
    query: Annotated[str, typer.Option(metavar="TEXT", help="What the documents were found by.")] = "",
    groups: Annotated[int | None, typer.Option(metavar="N", min=1, max=1_000, help="How many groups to make.")] = None,
    title_field: TitleField = None,
    text_field: TextFields = None,
    as_json: Json = False,
) -> None:
    """Group and summarise the documents of one file as the chat would, storing nothing."""
    from bot.clustering import cluster_file
    from bot.terminal import show
    from search.readers.reading import Options

    home, options = installation(logged=False), Options(title_field, tuple(text_field or ()))
    with progress_bar() as advance:
        answer, report = cluster_file(file, query, groups, home, advance, options)
    tell_faults(report)
    if report.empty:
        say(f"Empty records skipped: {report.empty:,}.")
    show(answer, as_json)


def _converse(home: "Installation", user: str, as_json: bool, welcome: str) -> None:
    from bot import terminal

    terminal.chat(home.dialog(), user, as_json, welcome)
