"""Commands for the knowledge graph."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, progress_bar, say

if TYPE_CHECKING:
    from bot.installation import Installation

app = typer.Typer(help="Manage DBpedia and your own vocabularies.")


@app.command()
def load(paths: Annotated[list[Path], typer.Argument(help="RDF files, or folders of them.")]) -> None:
    """Load RDF into the knowledge graph, and link the indexed documents to it."""
    _load(installation(), paths)


def _load(home: "Installation", paths: list[Path], core: int | None = None, date: str | None = None) -> None:
    from kg import build

    with progress_bar() as advance:
        report = build.load(paths, home.graph_folder, advance, core, date)
        advance("Linking documents", 0, None)
        with home.indexer() as indexer:
            linked = indexer.relink()
    for path, reason in report.skipped.items():
        say(f"Skipped {path}: {reason}")
    for path, count in report.bad_lines.items():
        say(f"Bad lines skipped in {path}: {count:,}")
    for notice in report.notices:
        say(notice)
    print(f"The graph has {report.triples:,} triples and {report.entities:,} entities. Documents linked: {linked:,}.")
