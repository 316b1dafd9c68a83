"""The index on object storage, what replicas copy from it, and moving there."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from bot.sessions.database import in_utc
from bot.sessions.tables import metadata
from bot.web.logins import Logins
from search.errors import SearchError
from search.index import locks
from search.index.catalog import Catalog, State

SCRIPT = "mercury\n1 2\nshow 1\nopen 1\nabout mercury\nloaf\n"


def replies(home, user):
    run = home.run("chat", "--json", "--user", user, input=SCRIPT)
    assert run.stderr == ""
    return [json.loads(line) for line in run.stdout.splitlines()]


def everything(home):
    tables = (
        home.installation.database.rows(select(each).order_by(*each.primary_key)) for each in metadata.sorted_tables
    )
    return [[[in_utc(cell) if hasattr(cell, "tzinfo") else cell for cell in row] for row in rows] for rows in tables]


def test_a_bare_replica_answers_as_an_embedded_installation_does(writer, replica, linked, inputs):
    assert writer.run("kg", "load", inputs).returncode == 0
    expected, bare = replies(linked, "ada"), replica()
    assert "DBpedia" in expected[0]["text"]
    assert replies(bare, "ada") == expected
    assert writer.run("kg", "unload", inputs).returncode == 0
    assert "DBpedia, CC" not in replies(bare, "bob")[0]["text"]


def test_moving_keeps_every_row_and_the_conversation_goes_on(linked, stores):
    Logins(linked.installation.database).set("ada", "long enough")
    linked.installation.audiences().share("documents", ["ada"])
    chat, moved = linked.chat("ada"), type(linked)(linked.folder, **stores)
    groups = chat("mercury", "save 1", "helpful", "1 2")["groups"]
    assert "is in use" in moved.run("move").stderr
    before = everything(linked)
    linked.installation.database.engine.dispose()
    assert "rescatter move" in moved.run("status").stdout
    assert "Moved 48 documents" in moved.run("move").stdout
    assert everything(moved) == before
    assert moved.chat("ada")("show 1")["documents"] == groups[0]["documents"]
    assert moved.chat("bob")("mercury", "1 2")["groups"] == groups
    assert (moved.sync().unchanged, moved.run("status").returncode) == (48, 0)
    (linked.folder / "home" / "sessions.db.moved").rename(linked.folder / "home" / "sessions.db")
    assert "has data already" in moved.run("move").stderr


def test_writers_on_two_machines_take_turns_and_removal_reaches_a_reader(new_home, stores, articles):
    homes, reader = [new_home(**stores) for _ in range(2)], new_home(**stores).chat()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda half: homes[half].hold(articles[half::2]), (0, 1)))
    assert reader("overview")["total"] == 48
    assert homes[0].run("remove", homes[1].folder / "documents.jsonl").returncode == 0
    assert reader("overview")["total"] == 24


def test_a_dead_writers_lease_is_taken_over_and_a_stalled_one_may_not_publish(seaweed, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 2)
    url, said = seaweed.new_url(), []
    with monkeypatch.context() as stalled:
        stalled.setattr(locks.Lease, "_renew", lambda *_: None)
        first = Catalog(url)
        with locks.write_lock(first, said.append):
            stalled.undo()
            with locks.write_lock(second := Catalog(url), said.append):
                threading.Event().wait(2.5)  # longer than the lease, which is renewed
                second.publish(State(publication=1))
                with pytest.raises(SearchError, match="lock was lost"):
                    first.publish(State(publication=2))
    assert (said, first.state().publication) == ([locks.WAITING], 1)


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"RESCATTER_DATABASE_URL": "postgres://ada:hunter2@127.0.0.1:9/x?password=hunter2"}, "its server runs"),
        ({"RESCATTER_INDEX_URL": "s3://missing/index"}, "Create the bucket"),
        ({"AWS_SECRET_ACCESS_KEY": "hunter2"}, "Check AWS_ACCESS_KEY_ID"),
        ({"AWS_ENDPOINT_URL": "http://127.0.0.1:9"}, "the object store runs"),
    ],
)
def test_status_says_what_to_fix_and_checks_the_other_parts(replica, variables, advice):
    run = replica().run("status", **variables)
    (problem,) = [line for line in run.stdout.splitlines() if line.startswith("PROBLEM")]
    assert (run.returncode, advice in problem, "Knowledge graph" in run.stdout) == (1, True, True), problem
    assert "hunter2" not in run.stdout + run.stderr
