"""What every request passes first: is it from our own page, who is asking, and may they have that path?"""

import ipaddress
import logging
import re
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from sqlalchemy.exc import OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.errors import BotError
from bot.outages import TRY_AGAIN
from bot.web.logins import Logins

_ASSET = re.compile(r"(?:/review)?/(?:(?:assets|static|svelte)/.+|theme\.css|favicon\.ico|manifest\.json)")
# Of Gradio's API, only what the pages use. Uploads, file serving, the proxy and the queue stay closed.
_PAGE = re.compile(r"(?:/review)?(?:/|/config|/gradio_api/(?:run/\w+/?|info/?|app_id))?|/download/\w+|/logout")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Site:
    host: str
    url: str | None
    guarded: bool  # people log in. Otherwise whoever reaches the page is the local owner

    @classmethod
    def of(cls, host: str, url: str | None, logins: Logins) -> "Site":
        if url and not re.fullmatch(r"https?://[^/\s]+/?", url):
            raise BotError("Give --url as a scheme and a host, such as https://search.example.org")
        if (url or not _is_loopback(host)) and not logins.names():
            raise BotError("Serving beyond this machine needs logins. Make one with: rescatter login NAME")
        return cls(host, url and url.rstrip("/"), bool(logins.names()))

    def address(self, port: int) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return self.url or f"http://{f'[{host}]' if ':' in host else host}:{port}"

    def answers_to(self, host: str) -> bool:
        """A foreign name that resolves to us would give its pages our origin. A bare address cannot be foreign."""
        own = (self.host, socket.gethostname().lower(), urlsplit(self.url or "").hostname)
        return _is_loopback(host) or (self.guarded and (host in own or _as_address(host) is not None))


@dataclass(frozen=True)
class Visitor:
    user: str | None  # what sessions call them; None until they log in
    login: str | None
    owner: bool  # they hold the key to the review page


class Gate:
    def __init__(self, app: ASGIApp, site: Site, logins: Logins) -> None:
        self._app, self._site, self._logins = app, site, logins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                kept = {} if _ASSET.fullmatch(scope["path"]) else {"Cache-Control": "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | kept)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            request = Request(scope)
            instead = self._foreign(request)
            if not instead and not _ASSET.fullmatch(scope["path"]):
                instead = await run_in_threadpool(self._refusal, request)
            await (instead or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        try:
            return self._unwelcome(request)
        except OperationalError as error:
            return unavailable(request, error)

    def _foreign(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = re.fullmatch(r"\[([\da-f:]+)\](?::\d+)?|([\w.-]+)(?::\d+)?", host.lower())
        if not name or not self._site.answers_to(name[1] or name[2]):
            return PlainTextResponse("This is not the name that the site is served under. See --url.", 403)
        if origin not in (None, f"http://{host}", f"https://{host}", self._site.url):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if not self._site.guarded and any(header in request.headers for header in _PROXIED):
            return PlainTextResponse("Serving through a proxy needs logins. See rescatter login.", 403)
        return None

    def _unwelcome(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path == "/login" and self._site.guarded:
            return None
        if not _PAGE.fullmatch(path):
            return PlainTextResponse("Not found", 404)
        if path.startswith("/review") and self._logins.is_owners(key := request.query_params.get("key", "")):
            request.session["key"] = key
            return RedirectResponse("/review/", 303)
        visitor = request.state.visitor = self._visitor(request)
        if path.startswith("/review"):
            return None if visitor.owner else _problem(request, "Use the link that rescatter web prints.", 403)
        if visitor.user is None:
            return RedirectResponse("/login", 303) if path == "/" else _problem(request, "Log in first.", 401)
        return None

    def _visitor(self, request: Request) -> Visitor:
        cookie = request.session
        owner = self._logins.is_owners(cookie.get("key", ""))
        if not self._site.guarded:
            if "browser" not in cookie:
                cookie["browser"] = secrets.token_hex(6)
            return Visitor(f"browser:{cookie['browser']}", None, owner)
        login = cookie.get("login", "")
        known = bool(cookie.get("stamp")) and cookie["stamp"] == self._logins.stamp(login)
        return Visitor(f"web:{login}", login, owner) if known else Visitor(None, None, owner)


def unavailable(request: Request, error: Exception) -> Response:
    _log.warning("A request must be made again", exc_info=error)
    return _problem(request, TRY_AGAIN, 503)


def _problem(request: Request, text: str, status: int) -> Response:
    """A page's script shows the `error` of a JSON body."""
    scripted = "/gradio_api/" in request.scope["path"]
    return JSONResponse({"error": text}, status) if scripted else PlainTextResponse(text, status)


def _is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := _as_address(host)) and address.is_loopback)


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
