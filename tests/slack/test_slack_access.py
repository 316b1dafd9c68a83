import pytest

from tests.slack.people import Person, words

SECRETS = [
    {"title": "Project Quokka", "text": "The quokka merger closes in May, and mercury prices will follow."},
    {"title": "Salaries", "text": "Quokka bonuses are paid in the spring."},
]


@pytest.fixture
def secret(bot):
    bot.home.hold(SECRETS, "board")
    bot.audiences.share("board", ["UADA"])


def seen_in_channels(bot):
    return words([post for post in bot.settle() if post["channel"][0] == "C" and post["kind"] != "ephemeral"])


def test_nothing_reaches_slack_until_it_is_shared(bot, ada):
    bot.audiences.unshare("documents")
    assert ada.says("mercury")["text"].startswith("No documents are shared with you")


@pytest.mark.parametrize("name", ["UGUEST", "UOUT"])
def test_everyone_leaves_out_guests_and_outsiders(bot, workspace, name):
    post = Person(workspace, name).asks("mercury", "CGUESTS")
    assert (post["kind"], post["text"][:23]) == ("ephemeral", "No documents are shared")


@pytest.mark.parametrize("channel", ["CGUESTS", "CCONNECT", "CUNKNOWN"])
def test_where_others_could_read_it_the_answer_goes_to_the_askers_dm(bot, ada, workspace, channel):
    mention = ada.mention("mercury", channel)
    assert ada.does(*mention)["channel"] == "DADA"
    assert "direct message" in workspace.next_post()["text"]
    assert ada.says("show 1", channel, mention[0][1]["event"]["ts"])["channel"] == "DADA"
    assert seen_in_channels(bot) == "[]"


def test_a_guest_who_joins_makes_the_next_answer_private(bot, ada, workspace):
    groups = ada.asks("mercury")
    workspace.channels["CTEAM"]["members"].append("UGUEST")
    ada.sends(ada.event(type="member_joined_channel", channel="CTEAM"))
    shown = ada.clicks(groups, "Show")
    assert (shown["channel"], shown["text"][:21]) == ("DADA", "mercury: 36 documents")


def test_a_named_collection_reaches_only_its_users_and_only_privately(bot, secret, ada, bob):
    assert "Project Quokka" in ada.says("quokka")["text"]
    assert ada.says("mercury")["text"].startswith("37 documents")
    assert ada.asks("mercury")["text"].startswith("36 documents")
    for person, channel in ((ada, "CTEAM"), (bob, None)):
        assert "quokka" not in words(person.asks("quoka", channel) if channel else person.says("quoka")).lower()
    assert bob.says("overview")["text"].startswith("48 documents")
    assert "board" not in words(bob.opens_home())


def test_a_private_replys_button_does_nothing_for_anyone_else(bot, secret, ada, bob):
    private = ada.says("quokka")
    for place in ({"channel": "DBOB"}, {"channel": "CTEAM", "thread_ts": ada.asks("bread")["thread_ts"]}):
        assert "is not yours" in bob.clicks(private | place, "Open")["text"]
    assert "no longer stored" in bob.clicks(ada.opens_home(), "Resume")["text"]


def test_history_the_reading_list_and_its_export_are_always_private(bot, secret, ada, workspace):
    ada.clicks(ada.says("quokka merger"), "Save")
    thread = ada.asks("mercury")["thread_ts"]
    for move in ("history", "saved", "resume 1", "export"):
        ada.sends(ada.message(move, "CTEAM", thread))
    file = next(post for post in bot.settle() if post["kind"] == "file")
    assert (file["channel"], file["content"][:9]) == ("DADA", "# mercury")
    assert "Project Quokka" in file["content"]
    assert "quokka" not in seen_in_channels(bot).lower()


def test_unsharing_closes_old_buttons(bot, secret, ada):
    listed = ada.says("quokka")
    bot.audiences.unshare("board", ["uada"])
    assert "quokka" not in words(ada.clicks(listed, "Open")).lower()


@pytest.mark.parametrize("faults", [["user_not_found"], [500] * 4])
def test_if_membership_cannot_be_checked_the_bot_refuses(bot, ada, workspace, faults):
    workspace.faults["users.info"] = faults
    assert ada.says("mercury")["text"].startswith("I could not check your membership")


def test_a_large_channel_is_checked_through_the_list_of_members(bot, ada, workspace):
    crowd = {f"U{number}": {"team_id": "T1", "is_restricted": number == 39} for number in range(40)}
    workspace.people |= crowd
    workspace.channels["CTEAM"]["members"] += crowd
    assert ada.asks("mercury")["channel"] == "DADA"
    assert workspace.calls.count("users.info") == 1


def test_share_and_unshare_say_who_sees_what(library):
    assert library.run("share", "Documents", "everyone", "UADA").stdout == "documents: everyone; privately uada\n"
    assert library.run("unshare", "documents", "everyone").stdout == "documents: privately uada\n"
    assert "no collection" in library.run("share", "nothing", "everyone").stderr


def test_a_new_collection_does_not_inherit_a_removed_namesakes_audience(library):
    library.installation.audiences().share("board", ["everyone"])
    library.run("add", library.write("board.jsonl", SECRETS), "--collection", "board")
    assert library.installation.audiences().members() == {}
