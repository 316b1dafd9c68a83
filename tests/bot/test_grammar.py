import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.dialog.manager import HANDLERS
from bot.dialog.talking import EXAMPLES
from bot.moves import Move, Verb
from bot.moves.grammar import Context, parse

LABELS = ["iPod and MP3 players", "Mobile TV", "Mobile games", "Ringtones", "Piracy"]
GROUPS = Context(Verb.GATHER, 5, 5, 9, lambda: LABELS, ["handbook"], mid_trail=True)


@pytest.mark.parametrize(
    ("message", "verb", "numbers"),
    [
        ("1, 3 and 4", Verb.GATHER, (1, 3, 4)),
        ("2–4", Verb.GATHER, (2, 3, 4)),
        ("The last two, please", Verb.GATHER, (4, 5)),
        ("the ipod one", Verb.GATHER, (1,)),
        ("the mobile ones", Verb.GATHER, (2, 3)),
        ("7", Verb.GATHER, (7,)),
        ("all but 2", Verb.DROP, (2,)),
        ("SHOW 2 4", Verb.SHOW, (2, 4)),
        ("open [5]", Verb.OPEN, (5,)),
        ("like 3", Verb.LIKE, (3,)),
        ("8 groups", Verb.REGROUP, (8,)),
        ("save 5", Verb.SAVE, (5,)),
        ("save group 2", Verb.SAVE_GROUP, (2,)),
        ("resume 2", Verb.RESUME, (2,)),
        ("Back!", Verb.BACK, ()),
        ("what’s in here?", Verb.OVERVIEW, ()),
        ("not helpful", Verb.NOT_HELPFUL, ()),
    ],
)
def test_moves(message, verb, numbers):
    assert parse(message, GROUPS) == Move(verb, numbers)


@pytest.mark.parametrize(
    "message",
    ["back pain", "open source", "show business", "in vitro", "1984", "747", "drop shipping", "the chosen one"],
)
def test_a_message_that_is_not_wholly_a_move_is_a_search(message):
    assert parse(message, GROUPS) == Move(Verb.SEARCH, text=message)


def test_with_no_list_a_number_is_a_search_and_search_forces_one():
    assert parse("2", Context()) == parse("search 2", GROUPS) == Move(Verb.SEARCH, text="2")


def test_a_name_that_fits_two_groups_gets_a_hint():
    assert parse("the mobile one", GROUPS) == Move(Verb.HINT, text="That could be group 2 or 3. Type its number.")


def test_a_question_is_asked_only_mid_trail():
    assert parse("who holds the keys?", GROUPS).verb is Verb.ASK
    assert parse("who holds the keys?", Context()).verb is Verb.SEARCH


@pytest.mark.parametrize(
    ("message", "since", "before"),
    [
        ("since 2004", "2004-01-01", None),
        ("after 2004", "2005-01-01", None),
        ("before March 2021", None, "2021-03-01"),
        ("in feb 2020", "2020-02-01", "2020-03-01"),
        ("between 2019 and 2021-06-30", "2019-01-01", "2021-07-01"),
    ],
)
def test_periods(message, since, before):
    found = parse(message, GROUPS).filter
    assert (found.since, found.before) == tuple(day and datetime.date.fromisoformat(day) for day in (since, before))


def test_every_verb_has_a_handler_and_help_shows_only_moves_that_parse():
    assert set(HANDLERS) == set(Verb)
    searches = [example for example in EXAMPLES if parse(example, GROUPS).verb is Verb.SEARCH]
    assert searches == ["mobile music", "search 1984"]


@given(st.lists(st.integers(1, 5), min_size=1, unique=True), st.sampled_from([" ", ", ", ",", " and ", " + ", "; "]))
def test_any_list_of_shown_numbers_is_a_gather(numbers, joint):
    assert parse(joint.join(map(str, numbers)), GROUPS) == Move(Verb.GATHER, tuple(numbers))


WORDS = ["show", "the", "last", "0", "2", "٣", "-", "99999999", "since", "9999", "groups", "one", "?", '"', "in", "to"]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_every_message_parses_and_none_erases(message):
    assert parse(message, GROUPS).verb is not Verb.ERASE
