import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest

from search.readers.reading import Options


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, time.monotonic()))
        page = self.server.pages.get(self.path, 404)
        self.send_response(page if isinstance(page, int) else 302 if page.startswith(("http", "/")) else 200)
        self.send_header("Location", str(page).partition("\n")[0])
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(str(page).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def sites():
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Pages) for _ in range(2)]
    for server in servers:
        server.asked, server.pages, server.url = [], {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    site, other = servers
    links = ("a#top", "moved", "away", "private/x", "sneaky", "/blog", f"{other.url}/docs/")
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /docs/private/\nCrawl-delay: 0.4",
        "/docs/": "<p>Start here.</p><nav>" + "".join(f"<a href='{link}'>go</a>" for link in links) + "</nav>",
        "/docs/a": "<title>Otters</title><p>Otters swim.</p>",
        "/docs/moved": "/docs/b",
        "/docs/b": "<p>Badgers dig.</p>",
        "/docs/away": f"{other.url}/docs/",
        "/docs/sneaky": "/docs/private/x",
    }
    yield site, other
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_crawl_keeps_to_its_site_and_to_robots_and_a_sync_follows_it(empty, sites):
    site, other = sites
    empty.add(f"{site.url}/docs/")
    assert {each.text: each.link.removeprefix(site.url) for each in empty.documents()} == {
        "Start here.": "/docs/",
        "Otters swim.": "/docs/a",
        "Badgers dig.": "/docs/b",
    }
    assert other.asked == []
    assert not [path for path, _ in site.asked if "private" in path or "blog" in path]
    gaps = [later - earlier for (_, earlier), (_, later) in pairwise(site.asked[1:])]
    assert sum(gaps) > 0.3 * len(gaps)

    site.pages |= {"/robots.txt": 404, "/docs/sneaky": 404, "/docs/a": 404}
    assert empty.sync().removed == 1
    site.pages["/robots.txt"] = 500
    report = empty.sync()
    assert (report.removed, "robots.txt cannot be read" in report.failures[0].reason) == (0, True)


def test_a_crawl_stops_at_its_limit_and_says_so(empty, sites):
    report = empty.add(f"{sites[0].url}/docs/", options=Options(most_pages=2))
    assert report.added == 2
    assert [fault for fault in report.faults if "--max-pages" in fault.reason]
