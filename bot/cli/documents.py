"""Commands that manage documents: add, sync and remove."""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, progress_bar, say
from bot.cli.faults import fault_lines, tell_faults
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.installation import Installation
    from search.indexing import Report
    from search.indexing.distributed import RayWorkshop
    from search.readers.reading import Options

DEFAULT_COLLECTION = "documents"

TitleField = Annotated[
    str | None, typer.Option(metavar="NAME", help="The field or column that holds a record's title.")
]
TextFields = Annotated[list[str] | None, typer.Option(metavar="NAME", help="One that holds its text. May be repeated.")]
Chosen = Annotated[str | None, typer.Option(metavar="NAME", help="Only this collection.")]


Ray = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read, link and encode on the Ray cluster at HOST:PORT.")
]


def add(
    paths: Annotated[list[str], typer.Argument(help="Files, folders, or the address of a site.")],
    collection: Annotated[str, typer.Option(metavar="NAME", help="The collection.")] = DEFAULT_COLLECTION,
    title_field: TitleField = None,
    text_field: TextFields = None,
    private_channels: Annotated[
        bool | None, typer.Option("--private-channels/--public-channels", help="Which of a Slack export's to read.")
    ] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", min=1, help="Of a site; 1,000 by default.")] = None,
    ray: Ray = None,
) -> None:
    """Index documents, and remember where they came from. Adding a path again applies what has changed."""
    from search.readers.reading import Options

    options = Options(title_field, tuple(text_field or ()), bool(private_channels), max_pages or Options.most_pages)
    given = title_field or text_field or max_pages or private_channels is not None
    print(add_to(installation(), paths, collection, options if given else None, ray))


def add_to(
    home: "Installation",
    paths: Sequence[Path | str],
    collection: str,
    options: "Options | None" = None,
    ray: str | None = None,
) -> str:
    from search.indexing import address_of

    if not re.fullmatch(r"\w(?:[\w .-]{0,62}\w)?", collection):
        raise BotError("Name a collection with up to 64 letters, digits, spaces, dots and dashes.")
    with workshop_at(ray) as workshop, home.indexer(workshop) as indexer, progress_bar() as advance:
        if home.replica:
            home.replica.remember(map(address_of, paths))
        if (name := as_stored(collection, indexer.collections())) not in indexer.collections():
            home.audiences().unshare(name)  # a new collection does not inherit the audience of a removed namesake
        report = indexer.add(paths, name, advance, options)
    tell_faults(report)
    for line in fault_lines(each for each in report.failures if each not in report.faults):
        say(line)
    if wordnet := home.enricher().wordnet:
        wordnet.prepare()  # now, so that the first search need not wait for it
    return _summary(report, collection)


def sync(
    collection: Chosen = None,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out sites, and the clean-up.")] = False,
    added_here: Annotated[
        bool, typer.Option("--added-here", help="Of a shared index, only the paths that this home added.")
    ] = False,
    ray: Ray = None,
) -> None:
    """Apply what has changed in all that was added, then erase removed documents from the index's files."""
    from bot.schedule import record_failure

    home, failures = installation(), []
    only = home.replica.added() if added_here and home.replica else None
    with workshop_at(ray) as workshop, home.indexer(workshop) as indexer:
        if not (names := _chosen(collection, indexer.collections())):
            print("Nothing has been added yet. Start with: rescatter add PATH")
        for name in names:
            with progress_bar() as advance:
                report = indexer.sync(name, advance, sites=not quick, only=only)
            for line in fault_lines(each for each in report.faults if each.effect != "read"):
                say(line)
            print(_summary(report, name))
            failures += report.failures
        if not quick:
            indexer.clean()
    if failures:
        logging.getLogger(__name__).error("A sync failed; rescatter status has the cause")
        raise BotError(f"Not synced: {'; '.join(map(str, failures))}.")
    record_failure(home, None)


def remove(
    paths: Annotated[list[str] | None, typer.Argument(help="What was added, or any file or folder in it.")] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Alone, it removes the whole collection.")
    ] = None,
    ids: Annotated[list[str] | None, typer.Option("--id", metavar="ID", help="Only the record with this id.")] = None,
) -> None:
    """Take documents out of the index, and keep them out of later syncs. Their files are not touched."""
    if not paths and not collection and not ids:
        raise BotError("Say what to remove: a path that was added, --id ID, or --collection NAME.")
    with installation().indexer() as indexer:
        counts = [indexer.remove(paths or [], name, ids or ()) for name in _chosen(collection, indexer.collections())]
        indexer.clean()
    if all(count is None for count in counts):
        raise BotError("No document came from there. See what is indexed with: rescatter status")
    print(f"Documents removed: {sum(filter(None, counts)):,}.")


def workshop_at(ray: str | None) -> "AbstractContextManager[RayWorkshop | None]":
    if ray is None:
        return nullcontext()
    if find_spec("ray") is None:
        raise BotError('--ray needs the package ray. Install it with: pip install ".[ray]"')
    from search.indexing.distributed import connected

    return connected(ray)


def as_stored(name: str, known: Iterable[str]) -> str:
    """The chat reads names in any letter case, so two may not differ by case alone."""
    return next((each for each in known if each.lower() == name.lower()), name)


def existing(name: str, known: Sequence[str]) -> str:
    if (found := as_stored(name, known)) not in known:
        raise BotError(f"There is no collection {name}. See those there are with: rescatter status")
    return found


def _chosen(collection: str | None, known: Sequence[str]) -> Sequence[str]:
    return [existing(collection, known)] if collection else known


def _summary(report: "Report", collection: str) -> str:
    others = {
        "updated": report.changed,
        "moved": report.moved,
        "unchanged": report.unchanged,
        "removed": report.removed,
        "empty and skipped": report.empty,
        "skipped": sum(fault.lost for fault in report.faults),
    }
    rest = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    return f'Added {report.added:,} document{"" if report.added == 1 else "s"} to "{collection}"{rest}.'
