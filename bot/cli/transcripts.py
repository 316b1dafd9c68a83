"""Commands for recorded conversations."""

import datetime
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.console import installation, printable
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.review.transcripts import Selection, Transcripts

LISTED = 50

app = typer.Typer(help="List, show, export and purge the recorded conversations.")

User = Annotated[str | None, typer.Option(metavar="NAME", help="As listed, or a login or Slack member ID.")]
Surface = Annotated[Literal["terminal", "slack", "web"] | None, typer.Option()]
Day = Annotated[datetime.datetime | None, typer.Option(formats=["%Y-%m-%d"], help="In UTC, and included.")]
Words = Annotated[str | None, typer.Option(metavar="TEXT", help="Words of a message.")]
Feedback = Annotated[Literal["helpful", "not helpful", "flagged"] | None, typer.Option()]


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_sessions()


@app.command("list")
def list_sessions(
    user: User = None,
    surface: Surface = None,
    since: Day = None,
    until: Day = None,
    words: Words = None,
    feedback: Feedback = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1)] = LISTED,
) -> None:
    """List sessions, the latest first."""
    from bot.sessions.database import in_utc

    found = _transcripts().sessions(_selection(user, surface, since, until, words, feedback), limit)
    for each in found:
        facts = f"{each.id:6}  {in_utc(each.updated):%Y-%m-%d %H:%M}  {each.surface:8}  {each.turns:4} turns"
        print(printable(f"{facts}  {each.user}  {each.opening[:60]}"))
    if not found:
        print("No sessions.")


@app.command()
def show(session: Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="Its number in the list.")]) -> None:
    """Print a session as its user saw it, less documents since removed."""
    from bot.review.exports import as_text, record

    transcripts = _transcripts()
    if not next(transcripts.exchanges(session), None):
        raise BotError(f"There is no session {session}. See those there are with: rescatter transcripts list")
    as_text((record(transcripts, each) for each in transcripts.exchanges(session)), sys.stdout)


@app.command()
def export(
    sessions: Annotated[list[int] | None, typer.Argument(help="Without any, all that the options select.")] = None,
    format: Annotated[Literal["markdown", "jsonl", "csv"], typer.Option()] = "markdown",
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of standard output.")] = None,
    user: User = None,
    surface: Surface = None,
    since: Day = None,
    until: Day = None,
    words: Words = None,
    feedback: Feedback = None,
) -> None:
    """Write whole sessions, a record for each turn."""
    from bot.review.exports import WRITERS, record

    transcripts, selection = _transcripts(), _selection(user, surface, since, until, words, feedback)
    chosen = sessions or sorted(each.id for each in transcripts.sessions(selection, None))
    records = (record(transcripts, each) for session in chosen for each in transcripts.exchanges(session))
    with output.open("w", encoding="utf-8", newline="") if output else nullcontext(sys.stdout) as out:
        WRITERS[format](records, out)


@app.command()
def purge(
    user: User = None,
    older_than: Annotated[int | None, typer.Option(metavar="DAYS", min=0, max=100_000)] = None,
) -> None:
    """Erase a user with their reading list, or the turns that are older than so many days."""
    if not user and older_than is None:
        raise BotError("Say what to purge: --user NAME, --older-than DAYS, or both.")
    print(f"Turns erased: {_transcripts().purge(user, older_than):,}.")


def _transcripts() -> "Transcripts":
    from bot.review.transcripts import Transcripts

    return Transcripts(installation().dialog())


def _selection(user: User, surface: Surface, since: Day, until: Day, words: Words, feedback: Feedback) -> "Selection":
    from bot.review.transcripts import Selection

    return Selection(user, surface, since.date() if since else None, until.date() if until else None, words, feedback)
