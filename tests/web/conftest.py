"""The real pages, served on loopback."""

from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from bot import serving
from bot.web.gate import Site
from bot.web.logins import Logins
from tests.web.browsing import chromium, chromium_path


@dataclass
class Served:
    url: str
    review: str


@pytest.fixture
def serve():
    from bot.web.app import pages

    with ExitStack() as running:

        def start(home, url=None):
            logins, listening = Logins(home.installation.database), serving.listen("127.0.0.1", [0])
            site = Site.of("127.0.0.1", url, logins)
            running.enter_context(serving.served(pages(home.installation, site, logins), listening))
            base = f"http://127.0.0.1:{listening.getsockname()[1]}"
            return Served(base, f"{base}/review/?key={logins.owner_key()}")

        yield start


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is not installed")
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, serve):
    """Open an address in a browser of its own. No page may ask another host for anything."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    contexts, requested = [], []

    def start(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(url)
        return page

    yield start
    for context in contexts:
        context.close()
    assert [url for url in requested if not url.startswith(("http://127.0.0.1:", "data:")) or "pwned" in url] == []
