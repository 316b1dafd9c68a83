"""Click to painted reply in Chromium; and the review page with 1,000 and with 100,000 turns stored."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import typer
from playwright.sync_api import Page
from sqlalchemy import func, insert, select, text

from benchmarks.homes import opened
from bot.installation import Installation
from bot.sessions.records import Address
from bot.sessions.tables import sessions, turns
from tests.web.browsing import chromium

# Resolves in the frame after the panel shows another turn.
PAINT = """([button, panel]) => new Promise((done) => {
  const start = performance.now();
  const state = () => document.querySelector(`${panel} [name=turn]`)?.value;
  const before = state();
  const observer = new MutationObserver(() => {
    if (state() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  });
  observer.observe(document.querySelector(panel), {childList: true, attributes: true, subtree: true});
  document.querySelector(button).click();
})"""
CLICKS = {
    "gather": (".card footer button", "#board"),
    "back": ("#board [value=back]", "#board"),
    "sentence": (".sentence", "#pane"),
    "show": (".card footer button:nth-child(2)", "#board"),
    "open": (".list .title", "#pane"),
}

app = typer.Typer(help=__doc__, add_completion=False)


@contextmanager
def browsed(home: Installation) -> Iterator[tuple[Page, list[str]]]:
    own = {"RESCATTER_HOME": str(home.home), "RESCATTER_DATABASE_URL": str(home.settings.database_url)}
    command = [str(Path(sys.executable).with_name("rescatter")), "web", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | own, stderr=-1, text=True) as server, chromium() as browser:
        assert server.stderr
        try:
            yield browser.new_page(), re.findall(r"http\S+", server.stderr.readline() + server.stderr.readline())
        finally:
            server.terminate()


def paint(page: Page, button: str, panel: str) -> float:
    page.wait_for_timeout(500)  # for the map, as a reader would
    return float(page.evaluate(PAINT, [button, panel]))


@app.command()
def chat(home: Path, queries: list[str]) -> None:
    installation = opened(home)
    with browsed(installation) as (page, (address, _)):
        page.goto(address)
        times = []
        for query in queries:
            page.get_by_label("Message").fill(query)
            times.append([paint(page, "#asking button", "#board"), *(paint(page, *each) for each in CLICKS.values())])
    engine = [row[0] for row in installation.database.rows(text("SELECT milliseconds FROM turns ORDER BY id"))]
    for at, name in enumerate(["search", *CLICKS]):
        painted, worked = median(row[at] for row in times), median(engine[at :: len(CLICKS) + 1])
        print(f"{name:10} {painted:5.0f} ms; in the engine {worked:.0f} ms")


@app.command()
def review(home: Path, queries: list[str]) -> None:
    """Real sessions of ten turns, and then copies of their turns."""
    installation = opened(home)
    dialog, database = installation.dialog(), installation.database
    for query in queries:
        for message in (query, "1 2", "why 1", "show 1", "open 1", "save", "back", "helpful", "zxqv", "trail"):
            dialog.answer(Address(query, "web"), message, None)
    real = [row._asdict() for row in database.rows(select(turns))]
    session = database.rows(select(sessions))[0]._asdict()
    for size in (1_000, 100_000):
        with database.writing() as connection:
            for at in range(connection.scalar(select(func.count()).select_from(turns)) or 0, size, 10):
                connection.execute(insert(sessions), session | {"id": at, "user_id": f"user {at}"})
                own = [
                    {"id": n + 1, "token": str(n), "session_id": at, "search_id": str(at)} for n in range(at, at + 10)
                ]
                connection.execute(insert(turns), [real[(each["id"] - 1) % len(real)] | each for each in own])
        with browsed(installation) as (page, (_, address)):
            times = []
            for _ in range(5):
                page.goto(address)
                page.wait_for_selector(".chart")
                loaded = page.evaluate("performance.now()")
                page.get_by_role("tab", name="Sessions").click()
                page.get_by_label("Words", exact=True).focus()
                with page.expect_response("**/run/predict") as answer:
                    page.keyboard.type(f"{queries[0]}\n")
                answer.value.finished()
                times.append((loaded, answer.value.request.timing["responseEnd"], paint(page, ".session", "#replay")))
        print(
            "{:7,} turns: overview {:.0f}, filter {:.0f}, replay {:.0f} ms".format(
                size, *map(median, zip(*times, strict=True))
            )
        )


if __name__ == "__main__":
    app()
