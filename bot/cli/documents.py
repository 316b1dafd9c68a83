"""Commands that manage documents: add, remove and status."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, printable, progress_bar, say
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.installation import Installation
    from search.indexing import Report

DEFAULT_COLLECTION = "documents"
NAMED_FAULTS = 10  # of each kind; the rest are counted

Collection = Annotated[str, typer.Option(metavar="NAME", help="The collection.")]


def add(
    paths: Annotated[list[Path], typer.Argument(help="JSON Lines, text or Markdown files, or folders of them.")],
    collection: Collection = DEFAULT_COLLECTION,
) -> None:
    """Index documents. Adding a path again applies what has changed."""
    print(add_to(installation(), paths, collection))


def add_to(home: "Installation", paths: list[Path], collection: str) -> str:
    if not re.fullmatch(r"\w(?:[\w .-]{0,62}\w)?", collection):
        raise BotError("Name a collection with up to 64 letters, digits, spaces, dots and dashes.")
    with home.indexer() as indexer, progress_bar() as advance:
        known = indexer.catalog.state().collections
        if (name := as_stored(collection, known)) not in known:
            home.audiences().unshare(name)  # a new collection does not inherit the audience of a removed namesake
        report = indexer.add(paths, name, advance)
    tell_faults(report)
    if wordnet := home.method().enrich.wordnet:
        wordnet.prepare()  # now, so that the first search need not wait for it
    return _summary(report, collection)


def remove(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders that were added.")] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Alone, it removes the whole collection.")
    ] = None,
) -> None:
    """Take documents out of the index. Their files are not touched."""
    if not paths and not collection:
        raise BotError("Say what to remove: a path that was added, or --collection NAME.")
    with installation().indexer() as indexer:
        known = indexer.catalog.state().collections
        names = [as_stored(collection, known)] if collection else list(known)
        removed = sum(indexer.remove(paths or [], name) for name in names)
    if not removed:
        raise BotError("No document came from there. See what is indexed with: rescatter status")
    print(f"Documents removed: {removed:,}.")


def status() -> None:
    """Show the collections, the encoder and the knowledge graph."""
    from kg.graph import Graph

    home = installation()
    state, graph = home.catalog().state(), Graph.open(home.graph_folder)
    rows = [f"Home: {home.home}"]
    for name, collection in sorted(state.collections.items()):
        rows.append(f"Collection {name}: {collection.documents:,} documents in {collection.passages:,} passages")
        rows.extend(f"  from {root}" for root in collection.roots)
    rows.extend(f"Who sees {line}" for line in home.audiences().describe(state.collections))
    if state.encoder:
        rows.append(f"Encoder: {state.encoder.model} ({state.encoder.runtime})")
    else:
        rows.append("No documents yet. Add some with: rescatter add PATH")
    loaded = (
        f"{graph.triples:,} triples, {graph.entities:,} entities" if graph else "not loaded; see rescatter kg --help"
    )
    print("\n".join(map(printable, [*rows, f"Knowledge graph: {loaded}"])))


def tell_faults(report: "Report") -> None:
    """Name what was skipped. If that was everything, the first cause is the command's error."""
    lost = [fault for fault in report.faults if fault.lost]
    if lost and not report.documents and not report.empty:
        others = f" ({len(lost) - 1:,} more like it)" if len(lost) > 1 else ""
        raise BotError(f"No documents could be read. {lost[0]}{others}.")
    for line in _fault_lines(report):
        say(line)


def _fault_lines(report: "Report") -> Iterator[str]:
    kinds = defaultdict(list)
    for fault in report.faults:
        kinds[fault.lost, fault.source if fault.line else fault.reason].append(fault)
    for (lost, _), faults in kinds.items():
        yield from (f"{'Skipped' if lost else 'Kept'} {fault}" for fault in faults[:NAMED_FAULTS])
        if len(faults) > NAMED_FAULTS:
            yield f"... and {len(faults) - NAMED_FAULTS:,} more like it."
    if repeated := report.repeated_ids:
        yield f"Repeated ids, every record kept ({len(repeated):,}): {', '.join(repeated[:NAMED_FAULTS])}"[:400]


def _summary(report: "Report", collection: str) -> str:
    others = {
        "updated": report.changed,
        "unchanged": report.unchanged,
        "removed": report.removed,
        "empty and skipped": report.empty,
        "unreadable and skipped": sum(fault.lost for fault in report.faults),
    }
    rest = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    return f'Added {report.added:,} document{"" if report.added == 1 else "s"} to "{collection}"{rest}.'


def as_stored(name: str, known: Iterable[str]) -> str:
    """The chat reads names in any letter case, so two may not differ by case alone."""
    return next((each for each in known if each.lower() == name.lower()), name)
