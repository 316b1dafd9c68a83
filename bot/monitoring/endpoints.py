"""/healthz, /readyz and /metrics, on a port of their own that the public need never reach."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import select
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot import serving
from bot.errors import BotError
from bot.installation import Installation

METRICS_TYPE = "text/plain; version=0.0.4"


@contextmanager
def monitored(home: Installation) -> Iterator[threading.Event]:
    """The event is for the server to set while it takes work."""
    settings, working = home.settings, threading.Event()
    if settings.monitor_port is None:
        yield working
        return
    try:
        from bot.monitoring.metrics import Metrics
    except ImportError as error:
        raise BotError('monitor_port needs prometheus-client. Install it with: pip install ".[server]"') from error
    metrics, catalog = Metrics(), home.catalog()
    probes = {"database": lambda: home.database.rows(select(1)), "index": catalog.state}

    def ready(_: Request) -> Response:
        parts = {name: _passes(probe) for name, probe in probes.items()} if working.is_set() else {}
        return JSONResponse({"serving": working.is_set(), **parts}, 200 if parts and all(parts.values()) else 503)

    async def healthy(_: Request) -> Response:
        return JSONResponse({"alive": True})

    async def measured(_: Request) -> Response:
        return Response(metrics.text(), media_type=METRICS_TYPE)

    app = Starlette(routes=[Route("/healthz", healthy), Route("/readyz", ready), Route("/metrics", measured)])
    listening = serving.listen(settings.monitor_host, [settings.monitor_port])
    logging.getLogger().addHandler(metrics)
    with serving.served(app, listening):
        home.announce(f"Health and metrics: {settings.monitor_host}, port {listening.getsockname()[1]}")
        yield working


def _passes(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception:
        return False
    return True
