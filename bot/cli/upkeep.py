"""Commands that look after an installation: status and backup."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, printable
from bot.cli.faults import fault_lines

if TYPE_CHECKING:
    from bot.installation import Installation


def status(
    everything: Annotated[bool, typer.Option("--all", help="Name every file that was skipped.")] = False,
) -> None:
    """Show the collections with their sources and skipped files, the encoder and the knowledge graph."""
    for line in _status(installation(), everything):
        print(printable(line))


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy the installation, even while it serves. The copy is a home: set RESCATTER_HOME to it to restore."""
    from bot.backups import back_up

    back_up(installation(), folder)
    print(printable(f"Backed up to {folder}."))


def _status(home: "Installation", everything: bool) -> Iterator[str]:
    from bot.schedule import last_failure
    from kg.graph import Graph
    from search.index.sources import read_sources

    yield f"Home: {home.home}"
    catalog = home.catalog()
    state = catalog.state()
    sources = read_sources(catalog, state)
    for name in sorted({*state.collections, *(root.collection for root in state.roots)}):
        stored = state.collections.get(name)
        size = f"{stored.documents:,} documents in {stored.passages:,} passages" if stored else "no documents"
        yield f"Collection {name}: {size}"
        for root in (root for root in state.roots if root.collection == name):
            yield f"  from {root.address}" + (f"; the last sync failed: {root.problem}" if root.problem else "")
        for each in (each for each in state.exclusions if each.collection == name):
            yield f"  without {each.address}" + (f", id {each.id}" if each.id else "")
        faults = (fault for _, source in sorted(sources.get(name, {}).items()) for fault in source.faults)
        yield from (f"  {line}" for line in fault_lines(faults, everything))
    yield from (f"Who sees {line}" for line in home.audiences().describe(state.collections))
    if failure := last_failure(home):
        yield f"The last scheduled sync failed, at {failure}"
    if state.encoder:
        yield f"Encoder: {state.encoder.model} ({state.encoder.runtime})"
    else:
        yield "No documents yet. Add some with: rescatter add PATH"
    if state.rebuild:
        yield f"A change to {state.rebuild.encoder.model} is under way. If it was interrupted, run: rescatter sync"
    graph = Graph.open(home.graph_folder)
    size = f"{graph.triples:,} triples, {graph.entities:,} entities" if graph else "not loaded; see rescatter kg --help"
    yield f"Knowledge graph: {size}"
