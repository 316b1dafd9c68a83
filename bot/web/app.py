"""Both pages, logging in and downloads, as one application behind the gate."""

import logging
from collections.abc import Callable
from functools import wraps
from importlib.resources import files
from typing import Annotated, Any

import gradio as gr
from fastapi import FastAPI, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from sqlalchemy.exc import OperationalError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.types import ASGIApp

from bot.installation import Installation
from bot.outages import TRY_AGAIN, store_away
from bot.rates import Rate
from bot.web.chat import Chat
from bot.web.gate import Gate, Site, unavailable
from bot.web.logins import Logins
from bot.web.markup import TEMPLATES
from bot.web.review import Review
from search.digests import digest

LARGEST_REQUEST = 1 << 16
LOGINS_A_MINUTE = 10  # for one name; an address may try ten times as many
FONTS = (gr.themes.LocalFont("Source Sans Pro", weights=(400, 700)), "system-ui", "sans-serif")
FAILED = "Sorry, that failed. The log has the cause."
COOKIE_SECONDS = 90 * 24 * 3600


def pages(home: Installation, site: Site, logins: Logins) -> ASGIApp:
    dialog = home.dialog()
    dialog.engine.warm(None)
    chat = Chat(dialog, home.audiences())
    app = FastAPI(openapi_url=None)
    app.exception_handler(OperationalError)(unavailable)
    app.get("/download/{token}")(chat.download)
    _add_logging_in(app, logins)
    for path, blocks in (("/review", Review(dialog).blocks()), ("/", chat.blocks())):
        blocks._queue.sleep_when_free = 1  # no request reaches the queue, which would poll a thousand times a second
        for listener in blocks.fns.values():
            listener.fn = listener.fn and _guarded(listener.fn)
        gr.mount_gradio_app(
            app,
            blocks,
            path,
            theme=gr.themes.Default(primary_hue="indigo", neutral_hue="slate", font=FONTS),
            css=files(__package__).joinpath("assets/pages.css").read_text(encoding="utf-8"),
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            show_error=False,
            max_file_size=0,
            ssr_mode=False,
            mcp_server=False,
            pwa=False,
        )
    # Cookies take no notice of ports, so the demo's and a real installation's need different names.
    cookie, secure = f"rescatter-{digest(logins.secret) % 16**6:06x}", (site.url or "").startswith("https")
    gated = Gate(RequestBodyLimitMiddleware(app, LARGEST_REQUEST), site, logins)
    return SessionMiddleware(gated, logins.secret, cookie, COOKIE_SECONDS, https_only=secure)


def _guarded(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Gradio would show a bare "Error", and print the exception with whatever text it holds."""

    @wraps(handler)
    def guarded(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except gr.Error:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("A page's request failed")
            raise gr.Error(TRY_AGAIN if store_away(error) else FAILED, print_exception=False) from None

    return guarded


def _add_logging_in(app: FastAPI, logins: Logins) -> None:
    attempts, senders = Rate(LOGINS_A_MINUTE), Rate(10 * LOGINS_A_MINUTE)

    @app.get("/login")
    def form() -> Response:
        return HTMLResponse(TEMPLATES.get_template("login.html").render(problem=""))

    @app.post("/login")
    def log_in(request: Request, name: Annotated[str, Form()] = "", password: Annotated[str, Form()] = "") -> Response:
        name = name.strip().lower()
        if not (senders.allows(request.client.host if request.client else "") and attempts.allows(name)):
            problem, status = "Too many attempts. Wait a minute.", 429
        elif not name.isprintable() or not logins.verify(name, password):
            problem, status = "That name and password do not match.", 401
        else:
            request.session.update(login=name, stamp=logins.stamp(name))
            return RedirectResponse("/", 303)
        return HTMLResponse(TEMPLATES.get_template("login.html").render(problem=problem), status)

    @app.post("/logout")
    def log_out(request: Request) -> Response:
        request.session.clear()
        return RedirectResponse("/", 303)
