"""The real Bolt app, connected to the stand-in workspace."""

import time
from contextlib import ExitStack

import pytest
from starlette.applications import Starlette

from bot import serving
from bot.slack import server
from bot.slack.api import Slack
from bot.slack.inbox import Inbox
from tests.slack.people import Person
from tests.slack.workspace import APP_TOKEN, BOT_TOKEN, SECRET, Workspace


class Bot:
    def __init__(self, home, workspace):
        self.home, self.workspace, self.audiences = home, workspace, home.installation.audiences()
        self._running = ExitStack()

    def start(self, transport="http"):
        slack = Slack(BOT_TOKEN, self.workspace.environment["SLACK_API_URL"])
        enter = self._running.enter_context
        app = enter(server.answering(self.home.installation, slack, SECRET if transport == "http" else None))
        if transport == "http":
            listening = serving.listen("127.0.0.1", [0])
            self.workspace.port = listening.getsockname()[1]
            enter(serving.served(Starlette(routes=[server.events_route(app)]), listening))
        else:
            enter(server.socket_mode(app, slack, APP_TOKEN))

    def spawn(self, *arguments):
        """The real program. Returns it with what it said as it started."""
        program = self.home.serving("slack", *arguments, until="Answering", **self.workspace.environment)
        process, said = self._running.enter_context(program)
        self.workspace.port = int(said.rpartition(":")[2].partition("/")[0]) if "http://" in said else None
        return process, said

    def stop(self):
        self._running.close()

    def settle(self):
        """Wait until every letter is answered, and return all the posts."""
        deadline = time.monotonic() + 60
        while Inbox(self.home.installation.database).waiting():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return self.workspace.posts


@pytest.fixture
def workspace():
    workspace = Workspace()
    yield workspace
    workspace.close()
    assert workspace.violations == []


@pytest.fixture
def idle_bot(library, workspace):
    bot = Bot(library, workspace)
    bot.audiences.share("documents", ["everyone"])
    yield bot
    bot.stop()


@pytest.fixture
def bot(idle_bot, request):
    idle_bot.start(getattr(request, "param", "http"))
    return idle_bot


@pytest.fixture
def ada(workspace):
    return Person(workspace, "UADA")


@pytest.fixture
def bob(workspace):
    return Person(workspace, "UBOB")
