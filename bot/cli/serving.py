"""Commands that serve until they are stopped."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, say

if TYPE_CHECKING:
    from bot.installation import Installation

LOOPBACK, PAGE_PORTS = "127.0.0.1", range(7860, 7880)

Port = Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="By default, the first free from 7860.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")]


def web(
    port: Port = None,
    host: Host = LOOPBACK,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The address that people use, behind a proxy.")
    ] = None,
    review_link: Annotated[bool, typer.Option("--review-link", help="Print the review page's link, and stop.")] = False,
) -> None:
    """Serve the chat page and the review page."""
    home = installation()
    if review_link:
        from bot.web.gate import Site
        from bot.web.logins import Logins

        address = Site(host, url and url.rstrip("/"), guarded=False).address(port or PAGE_PORTS[0])
        print(f"{address}/review/?key={Logins(home.database).owner_key()}")
    else:
        serve_pages(home, host, port, url)


def serve_pages(home: "Installation", host: str, port: int | None, url: str | None, browse: bool = False) -> None:
    import webbrowser

    from bot import serving
    from bot.web.gate import Site
    from bot.web.logins import Logins

    logins = Logins(home.database)
    site = Site.of(host, url, logins)
    listening = serving.listen(host, PAGE_PORTS if port is None else [port])
    from bot.web.app import pages

    address, stop = site.address(listening.getsockname()[1]), serving.stop_signal()
    with _operated(home) as working, serving.served(pages(home, site, logins), listening), working():
        say(f"Chat:   {address}/")
        if home.settings.log_level == "warning" and home.settings.monitor_port is None:
            say(f"Review: {address}/review/?key={logins.owner_key()}")
            say("Keep the review link to yourself. Ctrl-C stops.")
        else:  # a service's output is collected, and the link is a key
            say("For the review page's link, run: rescatter web --review-link. Ctrl-C stops.")
        if browse:
            webbrowser.open(address)
        stop.wait()


def slack(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Serve /slack/events instead of using Socket Mode."),
    ] = None,
    host: Host = LOOPBACK,
    manifest: Annotated[bool, typer.Option("--manifest", help="Print the app's manifest, and stop.")] = False,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="For an HTTP manifest, the public address of /slack/events.")
    ] = None,
) -> None:
    """Run the Slack app."""
    from bot.slack import manifest as described

    if manifest:
        print(json.dumps(described.manifest(url), indent=2))
        return
    from starlette.applications import Starlette

    from bot import serving
    from bot.slack import server

    home = installation()
    server.credential("SLACK_BOT_TOKEN")
    secret = server.credential("SLACK_APP_TOKEN" if port is None else "SLACK_SIGNING_SECRET")
    workspace, stop = server.connect(), serving.stop_signal()
    listening = None if port is None else serving.listen(host, [port])
    for line in home.audiences().describe(home.catalog().state().collections):
        say(f"Who sees {line}")
    if not home.audiences().members():
        say("Nothing reaches Slack until you share it: rescatter share COLLECTION everyone")
    with _operated(home) as working, server.answering(home, workspace, secret if listening else None) as app:
        if listening:
            way = f"at http://{host}:{listening.getsockname()[1]}/slack/events"
            connection = serving.served(Starlette(routes=[server.events_route(app)]), listening)
        else:
            way, connection = "over Socket Mode", server.socket_mode(app, workspace, secret)
        with connection, working():
            say(f"Answering {workspace.workspace} {way}. Ctrl-C stops.")
            stop.wait()


@contextmanager
def _operated(home: "Installation") -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Logs and health endpoints, from before a server warms up. It is ready inside the context that this gives."""
    from bot.monitoring.endpoints import monitored
    from bot.monitoring.logs import log_to
    from bot.schedule import following, scheduled_syncs

    @contextmanager
    def working() -> Iterator[None]:
        with scheduled_syncs(home), following(home):
            ready.set()
            yield
            ready.clear()

    log_to(logging.StreamHandler(), home.settings.log_level, home.settings.log_details)
    with monitored(home) as ready:
        yield working
