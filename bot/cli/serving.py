"""Commands that serve until they are stopped."""

import json
import logging
from typing import Annotated

import typer

from bot.cli.console import installation, say

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")]


def slack(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Serve /slack/events instead of using Socket Mode."),
    ] = None,
    host: Host = "127.0.0.1",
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
    listening = None if port is None else serving.listen(host, port)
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
        with connection:
            say(f"Answering {workspace.workspace} {way}. Ctrl-C stops.")
            stop.wait()
