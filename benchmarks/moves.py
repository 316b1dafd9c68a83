"""Start-up and every move through `rescatter chat --json`, from writing the message to reading the reply."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import typer

# What follows each query, so that every move meets a state in which it can be made.
MOVES = [
    *("why 1", "brief", "more groups", "back", "drop 1", "back", "related", "back", "1 2", "what happened next?"),
    *("widen", "back", "show 1", "more", "open 1", "save", "like this", "start over", "trail", "export csv", "history"),
]
PEER = "from sentence_transformers import SentenceTransformer as S; S('sentence-transformers/all-MiniLM-L6-v2').encode"


def main(home: Path, queries: list[str], rounds: int = 3) -> None:
    times = defaultdict(list)
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            own = {"RESCATTER_HOME": str(home), "RESCATTER_DATABASE_URL": f"sqlite:///{folder}/sessions.db"}
            command = [str(Path(sys.executable).with_name("rescatter")), "chat", "--json"]
            subprocess.run(command, env=os.environ | own, input=b"", check=True)  # makes the database
            messages = [("start to first reply", queries[0]), ("overview", "overview")]
            for query in queries:
                messages += [("search", query), (f"about {queries[0]}", f"about {query}"), *((m, m) for m in MOVES)]
            start = time.perf_counter()
            with subprocess.Popen(command, env=os.environ | own, stdin=-1, stdout=-1, text=True, bufsize=1) as chat:
                assert chat.stdin and chat.stdout
                for name, message in messages:
                    print(message, file=chat.stdin)
                    chat.stdout.readline()
                    times[name].append(-start + (start := time.perf_counter()))
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", f"{PEER}('a query')"], check=True, capture_output=True)
        times["sentence-transformers to first vector"].append(time.perf_counter() - start)
    for name, own_times in times.items():
        print(f"{name:40}{1000 * median(own_times):9.1f} ms")


if __name__ == "__main__":
    typer.run(main)
