import csv
import datetime
import io
import json

import pytest
from sqlalchemy import update

from bot.review.reruns import rerun_session
from bot.review.rules import Rulebook
from bot.review.statistics import overview
from bot.review.transcripts import Selection, Transcripts
from bot.sessions.tables import steps, turns
from search.documents import Quote


@pytest.fixture
def library(new_home, shelf, database_url):
    """On SQLite, and on PostgreSQL."""
    return new_home(shelf, database_url=database_url)


@pytest.fixture
def transcripts(library):
    library.chat("ada")("mercury", "1", "show 1", "open 1", "helpful", "bread")
    library.chat("bob")("=zxqv(1)", "not helpful", "Mercury")
    return Transcripts(library.installation.dialog())


def test_the_overview_counts_what_became_of_each_search(library, transcripts):
    figures = overview(library.installation.database, Selection(), None)
    assert (figures.turns, figures.users, figures.common[0]) == (9, 2, ("mercury", 2))
    assert figures.fruitless == [("=zxqv(1)", 1)]
    assert dict(figures.abandoned) == {"bread": 1, "mercury": 1}
    assert [bar for bar in figures.depths if bar[1]] == [("4 turns", 1)]
    assert dict(figures.feedback) == {"Helpful": 1, "Not helpful": 1}


def test_sessions_are_filtered_by_user_surface_date_words_and_feedback(transcripts):
    def users(**conditions):
        return [each.user for each in transcripts.sessions(Selection(**conditions), 10)]

    today = datetime.datetime.now(datetime.UTC).date()
    assert users(since=today - datetime.timedelta(1), until=today, surface="terminal") == ["bob", "ada"]
    assert users(user="ADA") == users(words="BREAD") == users(feedback="helpful") == ["ada"]
    assert users(surface="slack") == users(words="%") == users(until=today - datetime.timedelta(2)) == []


def test_exports_hold_every_turn_and_no_formula_or_removed_document(library, transcripts):
    assert "mercury" in library.run("transcripts").stdout
    assert "Freddie" in library.run("transcripts", "show", 1).stdout
    rows = list(csv.DictReader(io.StringIO(library.run("transcripts", "export", "--format", "csv").stdout)))
    assert (len(rows), rows[6]["message"]) == (9, "'=zxqv(1)")
    library.run("remove", "--collection", "documents")
    lines = library.run("transcripts", "export", "--format", "jsonl", "--user", "bob").stdout
    assert [json.loads(line)["helpful"] for line in lines.splitlines()] == [False, None, None]
    markdown = library.run("transcripts", "export").stdout
    assert "(document removed)" in markdown
    assert "Freddie" not in markdown


def test_purging_by_age_or_user_leaves_no_trace_of_what_it_takes(library, transcripts):
    long_ago = datetime.datetime.now(datetime.UTC) - datetime.timedelta(40)
    with library.installation.database.writing() as connection:
        for table in (steps, turns):
            connection.execute(update(table).values(created_at=long_ago))
    library.chat("ada")("goalkeeper", "save 1")
    assert library.run("transcripts", "purge", "--older-than", 30).stdout == "Turns erased: 9.\n"
    assert b"bread" not in b"".join(path.read_bytes() for path in library.installation.home.glob("sessions.db*"))
    assert library.chat("ada")("trail")["total"]
    assert transcripts.purge("ada", None) == 3
    assert library.rows("SELECT user_id FROM sessions UNION SELECT user_id FROM saved") == []


def test_a_rerun_shows_what_changed_and_is_not_recorded(library, transcripts):
    assert not any(each.changed for each in rerun_session(library.installation.dialog(), 1))
    library.add(library.write("new.jsonl", [{"text": "Rye bread keeps for a week."}]))
    assert [each.gained for each in rerun_session(library.installation.dialog(), 1)] == [0, 0, 0, 0, 0, 1]
    assert library.rows("SELECT count(*) FROM turns") == [(9,)]


def test_each_kind_of_correction_takes_effect_and_can_be_undone(linked):
    chat, rules = linked.chat(), Rulebook(linked.installation.database)
    messages = ("levain", "Man Utd", "mercury")
    before = [chat(message)["text"] for message in messages]
    sentence = chat("mercury")["groups"][0]["summary"][0]["text"]
    rules.add_words("synonym", "sourdough", "levain")
    rules.add_words("term", "man utd", "Manchester United")
    rules.block_sentence(Quote(0, 0, 0, 0), sentence)
    rules.block_entity(linked.explorer().graph.link_query("Freddie Mercury")[0].senses[0], "Freddie Mercury")
    assert "other-1" in chat.ids("levain")
    assert "Manchester United" not in chat("Man Utd")["text"].splitlines()[0]
    assert sentence not in chat("mercury")["text"]
    assert "entities" not in chat("Freddie Mercury")
    for rule in rules.all():
        rules.undo(rule.id)
    assert [chat(message)["text"] for message in messages] == before
