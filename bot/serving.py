"""What the Slack and web servers share: a listening socket, and running until told to stop."""

import signal
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from bot.errors import BotError

CLOSING_SECONDS = 5


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """On the first of the ports that is free."""
    try:
        listening = socket.create_server((host, ports[0]), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if ports[1:]:
            return listen(host, ports[1:])
        raise BotError(
            f"Cannot listen on {host}, port {ports[0]} ({error.strerror}). Choose another --port."
        ) from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each response waits 40 ms for an ACK
    return listening


@contextmanager
def served(app: ASGIApp, listening: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=CLOSING_SECONDS
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listening],), name="http")
    thread.start()
    try:
        while not server.started and thread.is_alive():
            thread.join(0.01)
        yield
    finally:
        server.should_exit = True
        thread.join()


def stop_signal() -> threading.Event:
    """Set by SIGTERM or Ctrl-C."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop
