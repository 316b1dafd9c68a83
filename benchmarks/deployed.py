"""Turns on PostgreSQL and SeaweedFS against embedded ones, and indexing on Ray against local. All on loopback."""

import json
import os
import random
import shutil
import tempfile
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import typer

from benchmarks.homes import opened, program, records
from benchmarks.moves import script
from benchmarks.surfaces import milliseconds, terminal
from bot.installation import Installation
from tests.servers import Cluster, Postgres, Seaweed

app = typer.Typer(help=__doc__, add_completion=False)


def run(home: Installation, *arguments: str, **variables: str) -> None:
    with program(home, *arguments, **variables) as command:
        warned = command.communicate()[1]
    assert command.returncode == 0, warned


@app.command()
def turns(home: Path, queries: list[str]) -> None:
    """Each message goes to both in turn, through `chat --json`."""
    with tempfile.TemporaryDirectory() as folder, closing(Postgres()) as postgres, closing(Seaweed()) as seaweed:
        os.environ |= seaweed.environment
        shutil.copytree(home / "index", Path(folder, "index"))
        Path(folder, "graph").symlink_to((home / "graph").resolve())
        shared = opened(Path(folder), database_url=postgres.new_url(), index_url=seaweed.new_url())
        print(f"Moving there took {milliseconds(partial(run, shared, 'move')) / 1000:.0f} s.")
        times = defaultdict(list)
        with terminal(opened(home)) as here, terminal(shared) as there:
            for name, message in [("start", "time"), *script(queries)]:
                pair = (here(message), there(message))
                for each in {name, "start" if name == "start" else "all"}:
                    times[each].append(pair)
    for name in ("start", "search", "1 2", "show 1", "back", "all"):
        embedded, deployed = map(median, zip(*times[name], strict=True))
        print(f"{name:8} {embedded:6.0f} ms embedded, {deployed:6.0f} ms shared: {deployed / embedded:.2f} times")


@app.command()
def indexing(file: Path, graph: Path, documents: int = 2_000) -> None:
    """Whole commands, on a cluster that is running and has seen the encoder and the graph."""
    everything = records(file)
    lines = [json.dumps(each) + "\n" for each in random.Random(0).sample(everything, min(documents, len(everything)))]
    with tempfile.TemporaryDirectory() as folder, closing(Cluster()) as cluster:
        homes, seconds = {}, {}
        for name, count in (("warming", 300), ("local", None), ("ray", None)):
            (source := Path(folder, f"{name}.jsonl")).write_text("".join(lines[:count]))
            homes[name] = opened(Path(folder, name))
            (homes[name].home / "graph").symlink_to(graph.resolve())
            ray = () if name == "local" else ("--ray", cluster.address)
            seconds[name] = (
                milliseconds(partial(run, homes[name], "add", str(source), *ray, **cluster.environment)) / 1000
            )
        with homes["local"].indexer() as indexer:
            draft = indexer.catalog.state().collections["documents"]
            size = sum(
                indexer.catalog.open(draft, name).stats()["total_bytes"]
                for name in ("documents", "passages", "mentions")
            )
        disk = sum(path.stat().st_size for path in Path(folder, "local", "index").rglob("*"))
    print(f"{len(lines):,} documents of {len(''.join(lines)) // len(lines):,} bytes, {draft.passages:,} passages.")
    print(f"Local {seconds['local']:.1f} s, Ray {seconds['ray']:.1f} s: {seconds['ray'] / seconds['local']:.2f} times.")
    print(f"For each document, {size // len(lines):,} bytes of rows and {disk // len(lines):,} on disk.")


if __name__ == "__main__":
    app()
