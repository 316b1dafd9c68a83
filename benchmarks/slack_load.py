"""Many people at once through `rescatter slack`, against the tests' stand-in workspace on loopback."""

import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import typer
from sqlalchemy import text

from benchmarks.homes import opened
from benchmarks.surfaces import slack_bot
from tests.slack.people import Person
from tests.slack.workspace import Workspace

MOVES = ("show 1", "open 1", "back", "back", "1 2", "why 1", "trail", "back", "drop 1")
REDELIVERED = 0.1


class Load:
    def __init__(self, workspace: Workspace, queries: list[str], moves: int) -> None:
        self.workspace, self.queries, self.moves = workspace, queries, moves
        self.acknowledgements: list[float] = []
        self.replies: list[float] = []
        self.threads: dict[str, threading.Semaphore] = {}
        threading.Thread(target=self._read, daemon=True).start()

    def converse(self, name: str) -> None:
        """Each move waits for the reply to the last."""
        person, chance, thread = Person(self.workspace, name), random.Random(name), self.workspace.stamp()
        self.threads[thread] = threading.Semaphore(0)
        for number in range(self.moves):
            if at := number % (len(MOVES) + 1):
                deliveries = [person.message(MOVES[at - 1], "CTEAM", thread)]
            else:
                deliveries = list(person.mention(chance.choice(self.queries), "CTEAM", thread))
            began = time.perf_counter()
            for delivery in [*deliveries, *(each for each in deliveries if chance.random() < REDELIVERED)]:
                start = time.perf_counter()
                assert self.workspace.deliver(*delivery) == 200
                self.acknowledgements.append(time.perf_counter() - start)
            assert self.threads[thread].acquire(timeout=120), "a reply was lost"
            self.replies.append(time.perf_counter() - began)

    def _read(self) -> None:
        while post := self.workspace.next_post(None):
            self.threads[post["thread_ts"]].release()


def main(
    home: Path, queries: list[str], users: int = 50, rounds: int = 3, replicas: int = 1, http: bool = False
) -> None:
    """In each round the same people talk one after another, and then all at once."""
    names = [f"U{number:03}" for number in range(users)]
    installation, workspace = opened(home), Workspace(names)
    rates, waits = defaultdict(list), {}
    with ExitStack() as running:
        for _ in range(replicas):
            running.enter_context(slack_bot(installation, workspace, http))
        load = Load(workspace, queries, len(MOVES) + 1)
        for at_once in (1, users) * rounds:
            load.acknowledgements, load.replies = waits.setdefault(at_once, ([], []))
            start = time.perf_counter()
            with ThreadPoolExecutor(at_once) as people:
                list(people.map(load.converse, names))
            rates[at_once].append(users * load.moves / (time.perf_counter() - start))
        time.sleep(2)  # for any doubled reply
    counts = Counter(post["thread_ts"] for post in workspace.posts)
    turns = installation.database.rows(text("SELECT count(*) FROM turns"))[0][0]
    right = counts == dict.fromkeys(load.threads, load.moves) and turns == counts.total() and not workspace.violations
    print(f"{turns} replies, each once and in its thread: {right}")
    for at_once, own in rates.items():
        print(f"{at_once} at once: {np.median(own):.1f} replies a second, of {np.round(own, 1)}")
        for name, times in zip(("acknowledgement", "reply"), waits[at_once], strict=True):
            print(" ", name, "p50 {:.0f}, p99 {:.0f} ms".format(*1000 * np.percentile(times, [50, 99])))


if __name__ == "__main__":
    typer.run(main)
