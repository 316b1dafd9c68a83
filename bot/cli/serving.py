"""Commands that serve until they are stopped."""

import json
import logging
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
) -> None:
    """Serve the chat page and the review page."""
    serve_pages(installation(), host, port, url)


def serve_pages(home: "Installation", host: str, port: int | None, url: str | None, browse: bool = False) -> None:
    import webbrowser

    from bot import serving
    from bot.schedule import scheduled_syncs
    from bot.web.gate import Site
    from bot.web.logins import Logins

    logins = Logins(home.database)
    site = Site.of(host, url, logins)
    listening = serving.listen(host, PAGE_PORTS if port is None else [port])
    from bot.web.app import pages

    address, stop = site.address(listening.getsockname()[1]), serving.stop_signal()
    with serving.served(pages(home, site, logins), listening), scheduled_syncs(home):
        say(f"Chat:   {address}/")
        say(f"Review: {address}/review/?key={logins.owner_key()}")
        say("Keep the review link to yourself. Ctrl-C stops.")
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
    from bot.schedule import scheduled_syncs
    from bot.slack import server

    home = installation()
    server.credential("SLACK_BOT_TOKEN")
    secret = server.credential("SLACK_APP_TOKEN" if port is None else "SLACK_SIGNING_SECRET")
    workspace, stop = server.connect(), serving.stop_signal()
    listening = None if port is None else serving.listen(host, [port])
    logging.getLogger("bot").addHandler(logging.StreamHandler())
    for line in home.audiences().describe(home.catalog().state().collections):
        say(f"Who sees {line}")
    if not home.audiences().members():
        say("Nothing reaches Slack until you share it: rescatter share COLLECTION everyone")
    with server.answering(home, workspace, secret if listening else None) as app:
        if listening:
            way = f"at http://{host}:{listening.getsockname()[1]}/slack/events"
            connection = serving.served(Starlette(routes=[server.events_route(app)]), listening)
        else:
            way, connection = "over Socket Mode", server.socket_mode(app, workspace, secret)
        with connection, scheduled_syncs(home):
            say(f"Answering {workspace.workspace} {way}. Ctrl-C stops.")
            stop.wait()
