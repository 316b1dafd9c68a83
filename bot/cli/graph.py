"""Commands for the knowledge graph."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, progress_bar, say
from bot.cli.documents import add_to
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.installation import Installation
    from kg.build import LoadReport
    from kg.progress import Progress

INDEXED_ENTITIES = 50_000  # about five minutes on two cores

app = typer.Typer(help="Manage DBpedia and your own vocabularies.")

Paths = Annotated[list[Path], typer.Argument(help="RDF files, or folders of them.")]


@app.command()
def fetch(
    full: Annotated[bool, typer.Option("--full", help="Keep every entity, not just the best-linked core.")] = False,
    base: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of the release's folder.")] = None,
) -> None:
    """Download DBpedia's dumps and load them. An interrupted download resumes."""
    from rich.filesize import decimal

    from kg import fetch as dumps

    home = installation()
    plan = dumps.plan(base or home.settings.dbpedia_url)
    for file in plan.files:
        say(f"{'size unknown' if file.size is None else decimal(file.size):>12}  {file.name}")
    say(f"Downloading {decimal(plan.size)} of DBpedia {plan.date} (CC BY-SA) into {home.home / 'dumps'}.")
    with progress_bar() as advance:
        paths = dumps.download(plan, home.home / "dumps", advance)
    _load(home, paths, None if full else dumps.CORE_ENTITIES, plan.date)


@app.command()
def load(paths: Paths) -> None:
    """Load RDF into the knowledge graph, and link the indexed documents to it."""
    _load(installation(), paths)


@app.command()
def unload(paths: Paths) -> None:
    """Take out of the graph what was loaded from these paths."""
    from kg import build

    home = installation()
    _change(home, lambda advance: build.unload(paths, home.graph_folder, advance))


@app.command()
def index(
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many, the best linked first.")] = INDEXED_ENTITIES,
) -> None:
    """Make the graph's entities a collection, dbpedia, that is searched and grouped like documents."""
    from kg.descriptions import describe
    from kg.graph import Graph
    from search.entities import GRAPH_COLLECTION

    home = installation()
    if home.replica:
        home.replica.graph.pull()
    if (graph := Graph.open(home.graph_folder)) is None:
        raise BotError("No graph is loaded. Get DBpedia with: rescatter kg fetch")
    draft = home.home / "dbpedia.draft"
    with progress_bar() as advance, draft.open("w", encoding="utf-8") as file:
        for done, each in enumerate(describe(graph, limit)):
            file.write(json.dumps({"id": each.iri, "title": each.label, "text": each.text}) + "\n")
            advance("Describing entities", done, min(limit, graph.entities))
    print(add_to(home, [draft.replace(home.home / "dbpedia.jsonl")], GRAPH_COLLECTION))


def _load(home: "Installation", paths: list[Path], core: int | None = None, date: str | None = None) -> None:
    from kg import build

    _change(home, lambda advance: build.load(paths, home.graph_folder, advance, core, date))


def _change(home: "Installation", build: "Callable[[Progress], LoadReport]") -> None:
    """A shared graph is built on the published one and sent under one lock, so that no machine undoes another's."""
    with home.indexer() if home.replica else nullcontext(), progress_bar() as advance:
        report = build(advance)
        if home.replica:
            advance("Publishing the graph", 0, None)
            home.replica.exchange()
    with home.indexer() as indexer, progress_bar() as advance:
        advance("Linking documents", 0, None)
        linked = indexer.relink()
    for path, reason in report.skipped.items():
        say(f"Skipped {path}: {reason}")
    for path, count in report.bad_lines.items():
        say(f"Bad lines skipped in {path}: {count:,}")
    for notice in report.notices:
        say(notice)
    print(f"The graph has {report.triples:,} triples and {report.entities:,} entities. Documents linked: {linked:,}.")
