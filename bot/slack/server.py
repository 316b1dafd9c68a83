"""Put the app together, and connect it to Slack over a WebSocket or over HTTP."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from slack_bolt import App, BoltRequest
from slack_bolt.adapter.socket_mode import SocketModeHandler
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bot.errors import BotError
from bot.installation import Installation
from bot.slack.api import Slack
from bot.slack.courier import Courier
from bot.slack.directory import Directory
from bot.slack.inbox import Inbox
from bot.slack.intake import Intake
from bot.slack.lobby import Lobby
from bot.slack.responder import Responder

LARGEST_REQUEST = 1 << 20
_WHERE = {
    "SLACK_BOT_TOKEN": "the token that starts with xoxb-, under Install App",
    "SLACK_APP_TOKEN": "an app-level token (xapp-) with connections:write, made under Basic Information",
    "SLACK_SIGNING_SECRET": "the signing secret, under Basic Information",
}


def credential(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise BotError(f"{name} is not set. Set it to {_WHERE[name]}. To make the app: rescatter slack --manifest")
    return value


def connect() -> Slack:
    slack = Slack(credential("SLACK_BOT_TOKEN"), os.environ.get("SLACK_API_URL") or "https://slack.com/api/")
    for name in ("SLACK_BOT_TOKEN", "SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET"):  # or Bolt would authorise by itself
        os.environ.pop(name, None)
    return slack


@contextmanager
def answering(home: Installation, slack: Slack, signing_secret: str | None) -> Iterator[App]:
    """The Bolt app, for as long as what it takes in is being answered."""
    inbox, directory, audiences = Inbox(home.database), Directory(slack), home.audiences()
    dialog = home.dialog()
    dialog.engine.warm(audiences.members())
    lobby = Lobby(slack, inbox)
    courier = Courier(inbox, lobby, Responder(slack, directory, inbox, audiences, dialog))
    courier.start()
    try:
        yield Intake(slack, directory, inbox, lobby, audiences, courier.wake).app(signing_secret)
    finally:
        courier.stop()


@contextmanager
def socket_mode(app: App, slack: Slack, token: str) -> Iterator[None]:
    """Envelopes are taken in one at a time, which keeps their order."""
    handler = SocketModeHandler(app, token, web_client=slack.client, concurrency=1)
    try:
        opened = slack.check("SLACK_APP_TOKEN", lambda: slack.client.apps_connections_open(app_token=token))
        handler.client.wss_uri = opened["url"]
        handler.connect()  # type: ignore[no-untyped-call]
        yield
    finally:
        handler.close()  # type: ignore[no-untyped-call]


def events_route(app: App) -> Route:
    """Bolt's own adapter would store each letter on the event loop."""

    async def events(request: Request) -> Response:
        body = (await request.body()).decode(errors="replace")
        answer = await run_in_threadpool(lambda: app.dispatch(BoltRequest(body=body, headers=dict(request.headers))))
        return Response(answer.body, answer.status, answer.first_headers())

    return Route("/slack/events", events, methods=["POST"], max_body_size=LARGEST_REQUEST)
