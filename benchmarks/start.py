"""`rescatter chat` to its first reply, against a script that loads the model and encodes one query."""

import subprocess
import sys
from pathlib import Path
from statistics import median

import typer

from benchmarks.homes import opened
from benchmarks.surfaces import milliseconds, terminal
from search.encoders.model import DEFAULT_MODEL

PEER = f"import sentence_transformers as s; s.SentenceTransformer('{DEFAULT_MODEL}').encode('a query')"


def main(home: Path, query: str, rounds: int = 3) -> None:
    installation, rows = opened(home), []
    installation.sessions()  # makes the database
    for _ in range(rounds):
        with terminal(installation) as say:
            own = say(query)
        rows.append(
            (
                own,
                milliseconds(
                    lambda: subprocess.run([sys.executable, "-c", PEER], check=True, stderr=subprocess.DEVNULL)
                ),
            )
        )
    own, peer = map(median, zip(*rows, strict=True))
    print(f"First reply {own:.0f} ms; sentence-transformers {peer:.0f} ms ({peer / own:.1f} times as long)")


if __name__ == "__main__":
    typer.run(main)
