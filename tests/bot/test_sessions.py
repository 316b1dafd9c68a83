import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import BotError
from bot.sessions.database import Database
from bot.sessions.records import Address
from bot.sessions.tables import metadata
from migrations import HEAD


@pytest.fixture
def library(new_home, shelf, database_url):
    """On SQLite, and on PostgreSQL."""
    return new_home(shelf, database_url=database_url)


def stored_bytes(home):
    if home.installation.database.embedded:
        return b"".join(path.read_bytes() for path in home.installation.home.glob("sessions.db*"))
    return repr([home.rows(f"SELECT * FROM {table}") for table in metadata.tables]).encode()


def test_migrations_end_at_head_with_exactly_the_declared_tables(tmp_path, database_url):
    with Database(database_url or tmp_path / "100%.db").engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == HEAD
        assert compare_metadata(context, metadata) == []


def test_programs_that_start_together_migrate_once(library):
    command = library.command("login")
    programs = [subprocess.Popen(command, env=library.environment, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [program.wait() for program in programs] == [0, 0, 0]


def test_a_database_from_a_newer_release_is_refused(tmp_path, database_url):
    with Database(database_url or tmp_path / "db").writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BotError, match="Upgrade Rescatter"):
        Database(database_url or tmp_path / "db")


def test_a_users_first_turns_may_come_at_once(library):
    dialog = library.installation.dialog()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: dialog.answer(Address("ada", "test"), "mercury\0", None), range(6)))
    assert library.rows("SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM turns)") == [(1, 6)]


def test_a_session_survives_a_restart_and_belongs_to_its_user(library):
    groups = library.chat("ada")("mercury")["groups"]
    assert library.chat("bob")("show 1")["text"].startswith("Search for something first")
    assert library.chat("ada")("show 1")["documents"] == groups[0]["documents"]


def test_every_turn_is_recorded_with_its_reply_timing_and_feedback(library):
    library.chat()("mercury", "1", "thanks", "not helpful")
    turns = library.rows("SELECT message, reply_type, helpful, milliseconds, stages FROM turns ORDER BY id")
    assert [turn[:3] for turn in turns[:3]] == [
        ("mercury", "groups", None),
        ("1", "groups", 0),
        ("thanks", "notice", None),
    ]
    assert all(turn[3] > 0 for turn in turns)
    assert {"encode", "retrieve", "scatter"} <= json.loads(turns[0][4]).keys()
    assert "encode" not in json.loads(turns[1][4])


def test_transcripts_hold_no_document_text(library):
    library.chat()("mercury", "1", "show 1", "open 1", "brief", "export")
    assert b"mercury" in stored_bytes(library)
    assert not any(word in stored_bytes(library) for word in (b"Freddie", b"toxic", b"planet"))


def test_a_delivery_makes_one_step_however_often_it_arrives(library):
    dialog = library.installation.dialog()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: dialog.answer(Address("ada", "test"), "mercury", None, "m1"), range(4)))
    assert all(answer.reply == answers[0].reply for answer in answers)
    assert library.rows("SELECT (SELECT count(*) FROM steps), (SELECT count(*) FROM turns)") == [(1, 1)]


def test_forget_me_erases_only_once_confirmed_and_only_ones_own(library):
    ada, bob = library.chat("ada"), library.chat("bob")
    bob("mercury")
    ada("sourdough", "save 1", "forget me", "thanks", "yes")
    assert b"sourdough" in stored_bytes(library)
    assert "erased" in ada("forget me", "yes")["text"]
    assert b"sourdough" not in stored_bytes(library)
    assert library.rows("SELECT user_id FROM sessions UNION SELECT user_id FROM saved") == [("bob",)]
