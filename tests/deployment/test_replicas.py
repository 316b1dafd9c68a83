"""Several real servers on the same stores, while they and the stores go down."""

import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import pytest

from bot.outages import AWAY
from tests.servers import until
from tests.slack.people import Person
from tests.slack.workspace import BOT_TOKEN, Workspace
from tests.web.browsing import chromium, chromium_path, say

USERS = ("UADA", "UBOB", "UCY")
MOVES = ("mercury", "1 2", "show 1", "open 1", "back", "back", "sourdough")


class Running:
    def __init__(self, stack, home, *arguments, until, **variables):
        self.process, self.said = stack.enter_context(home.serving(*arguments, until=until, **variables))
        self.monitor = "http://127.0.0.1:" + re.search(r"metrics: .*port (\d+)", self.said)[1]
        self.port, self.log = int(re.search(r"http://127.0.0.1:(\d+)", self.said)[1]), []
        threading.Thread(target=lambda: self.log.extend(self.process.stderr), daemon=True).start()

    def get(self, path):
        return httpx.get(self.monitor + path, timeout=30)


@pytest.fixture
def stack():
    with ExitStack() as running:
        yield running


class Crowd:
    """People who talk without a pause. Each event goes to every replica, and again until one acknowledges it."""

    def __init__(self, workspace, bots):
        self.workspace, self.bots, self.sent, self.done = workspace, bots, {name: [] for name in USERS}, False

    def talk(self, name):
        person, sent = Person(self.workspace, name), self.sent[name]
        while not self.done:
            sent.append(MOVES[len(sent) % len(MOVES)])
            event = person.message(sent[-1])
            until(lambda event=event: 200 in [self._deliver(event, bot) for bot in self.bots])
            until(lambda: len(self.answers(person.direct)) >= len(sent))

    def answers(self, channel=None):
        """A post that is made again, after a replica died between posting and recording that, counts once."""
        posts = [each for each in self.workspace.posts if channel in (None, each["channel"]) and "blocks" in each]
        return {json.dumps(each["blocks"]) for each in posts}

    def goes_on(self):
        before = len(self.answers())
        until(lambda: len(self.answers()) >= before + 2 * len(USERS))

    def delays(self):
        return Counter(each["channel"] for each in self.workspace.posts if each["text"].startswith(AWAY))

    def _deliver(self, event, bot):
        with suppress(OSError):
            return self.workspace.deliver(*event, port=bot.port)


def test_slack_replicas_lose_and_double_nothing_whatever_goes_down(stack, writer, replica, postgres, seaweed):
    workspace = stack.enter_context(closing(Workspace(USERS)))
    variables = workspace.environment | {"RESCATTER_LOG_LEVEL": "info"}
    bots = [Running(stack, replica(), "slack", "--port", 0, until="Answering", **variables) for _ in range(2)]
    crowd = Crowd(workspace, bots)
    with ThreadPoolExecutor(len(USERS)) as pool:
        talking = [pool.submit(crowd.talk, name) for name in USERS]
        try:
            until(lambda: all("rescatter_turns_total{" in bot.get("/metrics").text for bot in bots))
            for store, part in ((postgres, "database"), (seaweed, "index")):
                told = crowd.delays().total()
                store.stop()
                try:
                    until(lambda told=told: crowd.delays().total() > told)
                    assert bots[0].get("/readyz").json()[part] is False
                    assert (bots[0].get("/readyz").status_code, bots[0].get("/healthz").status_code) == (503, 200)
                finally:
                    store.start()
                crowd.goes_on()
            posted = [json.dumps(each["blocks"]) for each in workspace.posts if "blocks" in each]
            assert len(posted) == len(set(posted))
            errors = "".join(bot.get("/metrics").text for bot in bots)
            bots[1].process.kill()
            crowd.goes_on()
        finally:
            crowd.done = True
        assert [each.result() for each in talking] == [None] * len(USERS)

    until(lambda: writer.rows("SELECT count(*) FROM inbox WHERE due IS NOT NULL") == [(0,)])
    turns = writer.rows(
        "SELECT user_id, message, reply_type FROM turns JOIN sessions s ON s.id = session_id ORDER BY turns.id"
    )
    assert {name: [row[1] for row in turns if row[0].endswith(name)] for name in USERS} == crowd.sent
    assert [row for row in turns if row[2] == "error"] == []
    assert len(crowd.answers()) == len(turns)
    assert (bots[0].get("/readyz").status_code, workspace.violations) == (200, [])
    assert all(re.search(f'errors_total{{cause="{part}"}} [1-9]', errors) for part in ("database", "index"))
    assert 'rescatter_stage_seconds_count{stage="retrieve"}' in errors
    lines = [json.loads(line) for line in bots[0].log]
    assert {"mercury", "sourdough", "freddie", "hunter2", BOT_TOKEN}.isdisjoint(
        re.findall(r"[\w-]+", str(lines).lower())
    )
    assert any(line["event"] == "turn" and line["move"] == "search" for line in lines)


@pytest.mark.skipif(not chromium_path(), reason="Chromium is not installed")
def test_a_page_goes_on_at_another_replica_and_says_when_the_database_is_away(stack, writer, replica, postgres):
    first, second = (Running(stack, replica(), "web", "--port", 0, until="Ctrl-C") for _ in range(2))
    assert "key=" not in first.said
    page = stack.enter_context(chromium()).new_page()
    page.goto(f"http://127.0.0.1:{first.port}")
    say(page, "mercury")
    page.get_by_text("36 documents").first.wait_for()
    first.process.kill()
    # As a load balancer would: the page that one replica served now talks to the other.
    page.route("**/*", lambda route: route.fulfill(response=route.fetch(**_rerouted(route.request, first, second))))
    postgres.stop()
    try:
        say(page, "show 1")
        page.get_by_text(AWAY).wait_for()
    finally:
        postgres.start()
    say(page, "show 1")
    page.locator(".list .title").first.wait_for()
    assert page.get_by_text(AWAY).is_hidden()
    assert writer.rows("SELECT message FROM turns ORDER BY id") == [("mercury",), ("show 1",)]
    page.unroute_all(behavior="ignoreErrors")


def _rerouted(request, old, new):
    headers = {name: value.replace(str(old.port), str(new.port)) for name, value in request.headers.items()}
    return {"url": request.url.replace(str(old.port), str(new.port)), "headers": headers}
