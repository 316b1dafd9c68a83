"""Every move through the terminal, Slack and the web page: medians over the queries, as a Markdown table."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import typer

from benchmarks.homes import opened
from benchmarks.surfaces import slack, terminal, web

# What follows each query, so that every move meets a state in which it can be made.
MOVES = [
    *("why 1", "brief", "more groups", "back", "drop 1", "back", "related", "back", "narrow new", "back", "1 2"),
    *("what happened next?", "widen", "back", "show 1", "more", "open 1", "save", "like this", "start over", "trail"),
    *("saved", "export csv", "history", "resume 1", "helpful", "help"),
]


def script(queries: list[str]) -> Iterator[tuple[str, str]]:
    """Names and messages."""
    for query in queries:
        yield from (("search", query), ("about", f"about {query}"), ("search", query), *((m, m) for m in MOVES))
    yield from (("the first overview", "overview"), ("overview again", "overview"))


def main(homes: list[Path], query: list[str] = typer.Option(...)) -> None:  # noqa: B008
    rows, columns = defaultdict(list), []
    for home in homes:
        for surface in (terminal, slack, web):
            times = defaultdict(list)
            with surface(opened(home)) as say:
                say("time")
                for name, message in script(query):
                    times[name].append(say(message))
            columns.append(f"{home.name}, {surface.__name__}")
            for name, own in times.items():
                rows[name].append(f"{median(own):,.0f}")
    for cells in (["Move", *columns], ["---"] * (len(columns) + 1), *([name, *own] for name, own in rows.items())):
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
