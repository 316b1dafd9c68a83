"""Crawl one site with Scrapy. Its reactor runs once in a process, so this is for the parser's process only."""

import io
import mimetypes
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request, Spider
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from w3lib.url import canonicalize_url

from search.documents import Document
from search.errors import SearchError
from search.readers import limits, module_for, read_stream, tidied
from search.readers.faults import Fault
from search.readers.reading import Item, Options, Reading

AGENT = "Rescatter"
PAUSE, LONGEST_PAUSE = 0.25, 60  # seconds between requests; robots.txt may ask for more
GONE = (404, 410)
_DOCUMENTS = ("html", "pdf", "word", "slides", "plain", "markdown", "restructured")
_NOT_PAGES = (
    "css",
    "js",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "ico",
    "webp",
    "mp3",
    "mp4",
    "zip",
    "gz",
    "exe",
    "iso",
    "dmg",
)


def crawl(start: str, options: Options, emit: Callable[[Item], None]) -> None:
    settings = {
        "USER_AGENT": AGENT,
        "CONCURRENT_REQUESTS": 1,
        "DOWNLOAD_DELAY": PAUSE,
        "RANDOMIZE_DOWNLOAD_DELAY": False,
        "DOWNLOAD_TIMEOUT": 30,
        "DOWNLOAD_MAXSIZE": 8 * limits.DOCUMENT_BYTES,
        "RETRY_TIMES": 1,
        "RETRY_HTTP_CODES": [500, 502, 504],
        "HTTPERROR_ALLOW_ALL": True,
        "REDIRECT_MAX_TIMES": 5,
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "LOG_ENABLED": False,
        # Breadth first, so that a limit keeps the pages nearest the start.
        "DEPTH_PRIORITY": 1,
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        "DOWNLOADER_MIDDLEWARES": {Bounds: 1},
    }
    process = CrawlerProcess(settings, install_root_handler=False)
    process.crawl(Site, start_url=start, options=options, emit=emit)
    process.start(install_signal_handlers=False)


class Site(Spider):
    name = "site"

    def __init__(self, start_url: str, options: Options, emit: Callable[[Item], None]) -> None:
        super().__init__()
        self._start, self._options, self._emit = canonicalize_url(start_url), options, emit
        self._robots, self._fetched, self._stopped = Protego.parse(""), 0, False
        self._links = LinkExtractor(deny_extensions=_NOT_PAGES)

    async def start(self) -> AsyncIterator[Request]:
        yield Request(urljoin(self._start, "/robots.txt"), self._begin, errback=self._failed, meta={"robots": True})

    def objection(self, request: Request) -> str | None:
        """Asked of every request, a redirect's too."""
        own, asked = urlsplit(self._start), urlsplit(canonicalize_url(request.url))
        if asked.netloc != own.netloc or asked.scheme not in (own.scheme, "https"):
            return f"leads off the site, to {request.url}"
        if request.meta.get("robots"):
            return None
        last = own.path.rpartition("/")[2]
        folder = own.path.removesuffix(last) if "." in last or not last else f"{own.path}/"
        if not f"{asked.path}/".startswith(folder):
            return f"leads out of {folder}, to {request.url}"
        return None if self._robots.can_fetch(request.url, AGENT) else "robots.txt forbids it"

    def admits_more(self) -> bool:
        if self._fetched >= self._options.most_pages and not self._stopped:
            self._stop(f"has more than {self._fetched:,} pages; raise --max-pages for the rest")
        return not self._stopped

    def _begin(self, response: Response) -> Iterator[Request]:
        if response.status >= 500 or response.status == 429:
            self._stop(f"its robots.txt cannot be read (HTTP {response.status})")
            return
        self._robots = Protego.parse(response.body.decode(errors="replace") if response.status == 200 else "")
        assert self.crawler.engine
        downloader = self.crawler.engine.downloader
        pause = min(max(self._robots.crawl_delay(AGENT) or 0, PAUSE), LONGEST_PAUSE)
        for name, slot in downloader.slots.items():
            slot.delay, downloader.per_slot_settings[name] = pause, {"delay": pause}
        yield Request(self._start, self._page, errback=self._failed)

    def _page(self, response: Response) -> Iterator[Request]:
        self._fetched += 1
        if response.status in (429, 503):
            self._stop(f"asked for a pause (HTTP {response.status}); sync it later")
        elif response.status != 200:
            gone = response.status in GONE and response.meta.get("depth", 0) > 1
            self._emit(Fault(response.url, f"HTTP {response.status}", effect="skipped" if gone else "unread"))
        else:
            page = response if isinstance(response, HtmlResponse) else None
            orders = "".join(page.xpath("//meta[@name='robots']/@content").getall()).lower() if page else ""
            if "noindex" in orders:
                self._emit(Fault(response.url, "asks not to be indexed", effect="skipped"))
            else:
                self._read(response)
            for link in self._links.extract_links(page) if page and "nofollow" not in orders else ():
                if not self.objection(request := Request(link.url.partition("#")[0], self._page, errback=self._failed)):
                    yield request

    def _read(self, response: Response) -> None:
        kind = (response.headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0].strip()
        name = f"page{mimetypes.guess_extension(kind) or ''}"
        reading = Reading(response.url, self._options)
        try:
            if module_for(name) not in _DOCUMENTS:
                self._emit(Fault(response.url, f"not a document but {kind}", effect="skipped"))
                return
            body = response.text.encode() if isinstance(response, HtmlResponse) else response.body
            for item in read_stream(io.BytesIO(body), name, reading):
                self._emit(tidied(replace(item, link=response.url) if isinstance(item, Document) else item))
        except SearchError as error:
            self._emit(Fault(response.url, str(error)))

    def _failed(self, failure: Any) -> None:
        first = failure.request.meta.get("redirect_urls", [failure.request.url])[0]
        cause = " ".join(str(failure.value).split())[:200]
        if failure.check(IgnoreRequest) and failure.request.meta.get("depth", 0) > 1:
            if not self._stopped:
                self._emit(Fault(first, cause, effect="skipped"))
        elif not self._stopped:
            self._emit(Fault(first, f"cannot be fetched ({cause or failure.type.__name__})"))

    def _stop(self, reason: str) -> None:
        self._stopped = True
        self._emit(Fault(self._start, reason))


class Bounds:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Bounds":
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        site = self._crawler.spider
        assert isinstance(site, Site)
        if (reason := site.objection(request)) or not site.admits_more():
            raise IgnoreRequest(reason)
