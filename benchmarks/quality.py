"""Every quality figure of the default method, through `rescatter evaluate`."""

import subprocess
import sys
from pathlib import Path

import typer

LABELLED = ("20ng", "stackoverflow", "agnews", "bbc", "reuters5")
EXPERIMENTS = [
    "results ambient.jsonl.gz",
    *(f"clustering {name}.jsonl.gz --runs 5" for name in LABELLED),
    "summaries opinosis.jsonl.gz --summariser default",
    *(f"retrieval {n}-corpus.jsonl.gz {n}-queries.jsonl.gz --retriever default" for n in ("scifact", "cranfield")),
]


def main(data: Path) -> None:
    """DATA is the folder that holds the data sets."""
    for experiment in EXPERIMENTS:
        print(f"\n{experiment}", flush=True)
        subprocess.run(
            [Path(sys.executable).with_name("rescatter"), "evaluate", *experiment.split()], cwd=data, check=True
        )


if __name__ == "__main__":
    typer.run(main)
