"""The real program on each surface, as a function that sends a message and returns the milliseconds to its reply."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

from benchmarks.homes import program
from bot.installation import Installation
from tests.slack.people import Person
from tests.slack.workspace import Workspace
from tests.web.browsing import chromium

Say = Callable[[str], float]

# Resolves in the frame after the panels show another turn.
PAINT = """([button, panels]) => new Promise((done) => {
  const start = performance.now();
  const state = () => [...document.querySelectorAll(`:is(${panels}) [name=turn]`)].map((each) => each.value).join();
  const before = state();
  const observer = new MutationObserver(() => {
    if (state() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  });
  observer.observe(document.body, {childList: true, attributes: true, subtree: true});
  document.querySelector(button).click();
})"""


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


@contextmanager
def terminal(home: Installation) -> Iterator[Say]:
    """From writing the message to reading the JSON."""
    with program(home, "chat", "--json") as chat:
        yield lambda message: milliseconds(lambda: (print(message, file=chat.stdin), chat.stdout.readline()))


@contextmanager
def slack_bot(home: Installation, workspace: Workspace, http: bool = False) -> Iterator[None]:
    for collection in home.catalog().state().collections:
        home.audiences().share(collection, ["everyone"])
    with program(home, "slack", *(["--port", "0"] if http else []), **workspace.environment) as bot:
        try:
            ready = next(line for line in bot.stderr if "Answering" in line)
            workspace.port = int(ready.rpartition(":")[2].partition("/")[0]) if http else None
            yield
        finally:
            bot.terminate()


@contextmanager
def slack(home: Installation) -> Iterator[Say]:
    """From a direct message over Socket Mode to the post that answers it."""
    workspace = Workspace()
    with slack_bot(home, workspace):
        yield lambda message: milliseconds(lambda: Person(workspace, "UADA").says(message))


@contextmanager
def browsed(home: Installation) -> Iterator[tuple[Page, list[str]]]:
    """A page, and the addresses of the chat and the review."""
    with program(home, "web", "--port", "0") as server, chromium() as browser:
        try:
            yield browser.new_page(), re.findall(r"http\S+", server.stderr.readline() + server.stderr.readline())
        finally:
            server.terminate()


def paint(page: Page, button: str, panels: str) -> float:
    page.wait_for_timeout(300)  # for the map, as a reader would
    return float(page.evaluate(PAINT, [button, panels]))


@contextmanager
def web(home: Installation) -> Iterator[Say]:
    """From the click on Send to the painted frame in Chromium."""

    def say(message: str) -> float:
        page.get_by_label("Message").fill(message)
        return paint(page, "#asking button", "#note, #board, #pane")

    with browsed(home) as (page, (address, _)):
        page.goto(address)
        yield say
