import pytest

from tests.slack.people import elements, words

both_ways = pytest.mark.parametrize("bot", ["http", "socket"], indirect=True)


def size(post, group):
    option = next(each for each in elements(post) if each["type"] == "checkboxes")["options"][group - 1]
    return int(option["text"]["text"].rpartition("(")[2][:-1])


@both_ways
def test_a_mention_is_answered_in_its_thread_where_moves_need_no_mention(bot, ada):
    mention = ada.mention("mercury")
    groups = ada.does(*mention)
    assert (groups["channel"], groups["thread_ts"]) == ("CTEAM", mention[0][1]["event"]["ts"])
    assert groups["text"].startswith('36 documents on "mercury"')
    listed = ada.says("show 1", "CTEAM", groups["thread_ts"])
    assert f"{size(groups, 1)} documents" in listed["text"]
    assert len(bot.settle()) == 2


@both_ways
def test_buttons_gather_show_open_save_and_go_back(bot, ada):
    groups = ada.says("mercury")
    assert (groups["channel"], groups["thread_ts"]) == ("DADA", None)
    assert ada.clicks(groups, "Gather")["text"].startswith("Tick one or more groups")
    gathered = ada.clicks(groups, "Gather", ticked=(1, 2))
    assert gathered["text"].startswith(f"{size(groups, 1) + size(groups, 2)} documents")
    listed = ada.clicks(gathered, "Show")
    assert "Showing 11 to 20" in ada.clicks(listed, "More")["text"]
    title = ada.clicks(listed, "Open", nth=1)["blocks"][0]["text"]["text"]
    assert title in ada.clicks(listed, "Save", nth=1)["text"]
    assert ada.clicks(gathered, "Back")["text"].startswith('36 documents on "mercury"')


@both_ways
def test_the_slash_command_answers_its_sender_alone_and_its_buttons_work(bot, ada):
    groups = ada.does(ada.command("mercury"))
    assert (groups["kind"], groups["channel"]) == ("ephemeral", "CTEAM")
    assert ada.clicks(groups, "Show", ticked=(1,))["kind"] == "ephemeral"
    assert "Type a word or two" in ada.does(ada.command(""))["text"]


def test_other_talk_in_a_thread_is_neither_answered_nor_stored(bot, ada, bob):
    thread = ada.asks("mercury")["thread_ts"]
    for text in ("lunch at the zebra cafe", "is the zebra open today?", "thanks", "yes", "the zebra one"):
        ada.sends(ada.message(text, "CTEAM", thread))
    bob.sends(bob.message("1", "CTEAM", thread), bob.message("1", "CTEAM"))
    ada.sends(ada.message("1", "CTEAM", thread, bot_id="B2"), ada.message("1", "CTEAM", thread, subtype="me_message"))
    assert len(bot.settle()) == 1
    assert bot.home.rows("SELECT message FROM turns UNION SELECT letter FROM inbox WHERE letter IS NOT NULL") == [
        ("mercury",)
    ]


def test_each_thread_and_user_has_a_session(bot, ada, bob):
    first, second = ada.asks("mercury")["thread_ts"], ada.asks("bread")["thread_ts"]
    bob.asks("goalkeeper", thread=first)
    assert "mercury" in ada.says("trail", "CTEAM", first)["text"]
    assert "bread" in ada.says("trail", "CTEAM", second)["text"]
    assert ada.says("trail")["text"].startswith("Search for something first")


def test_a_colleagues_click_branches_into_a_session_of_their_own(bot, ada, bob):
    thread = ada.asks("goalkeeper")["thread_ts"]
    groups = ada.asks("mercury", thread=thread)
    gathered = bob.clicks(groups, "Gather", ticked=(2,))
    assert gathered["text"].startswith(f"{size(groups, 2)} documents")
    assert elements(gathered)[0]["text"] == "Bob: gather 2"
    assert ada.says("trail", "CTEAM", thread)["text"].count("›") == 1
    assert ada.says("forget me", "CTEAM", thread)["kind"] == "ephemeral"
    assert "erased" in ada.says("yes", "CTEAM", thread)["text"]
    assert bob.says("back", "CTEAM", thread)["text"].startswith('36 documents on "mercury"')
    assert bob.says("back", "CTEAM", thread)["text"].startswith("There is nothing to go back to")
    assert "no longer stored" in bob.clicks(groups, "Show")["text"]
    bot.settle()
    assert b"UADA" not in str(bot.home.rows("SELECT * FROM inbox, sessions")).encode()


def test_an_old_button_acts_on_what_it_showed_after_a_restart(bot, ada):
    groups = ada.says("mercury")
    ada.says("bread")
    bot.stop()
    bot.start()
    assert ada.clicks(groups, "Gather", ticked=(1,))["text"].startswith(f"{size(groups, 1)} documents")


def test_feedback_lands_on_the_reply_that_was_clicked(bot, ada):
    first = ada.asks("mercury")
    ada.asks("zxqv", thread=first["thread_ts"])
    assert ada.clicks(first, "Not helpful")["kind"] == "ephemeral"
    assert bot.home.rows("SELECT message FROM turns WHERE NOT helpful") == [("mercury",)]


def test_export_uploads_a_file(bot, ada):
    thread = ada.asks("mercury")["thread_ts"]
    file = ada.says("export csv", "CTEAM", thread)
    assert (file["name"], file["thread_ts"], len(file["content"].splitlines())) == ("rescatter-results.csv", thread, 37)


def test_the_home_has_help_searches_and_saved_documents(bot, ada):
    ada.says("mercury")
    ada.clicks(ada.says("goalkeeper"), "Save")
    home = ada.opens_home()
    assert all(part in words(home) for part in ("drop 2", "mercury", "A new goalkeeper"))
    resumed = ada.clicks(home, "Resume", nth=1)
    assert (resumed["channel"], resumed["text"][:12]) == ("DADA", "36 documents")
    assert "club record fee" in words(ada.clicks(home, "Open"))


def test_slacks_own_markup_and_typography_are_undone(bot, ada):
    assert ada.says("“Bank of England”")["text"].startswith("1 document")
    assert '"fish &amp; tuna.org"' in ada.says("fish &amp; <http://tuna.org|tuna.org>")["text"]
    assert "Type a word or two" in ada.says("`help`")["text"]


def test_every_reply_fits_and_is_inert_whatever_the_documents_hold(bot, ada):
    evil = "<!channel> @here <@UBOB> *bold* <http://127.0.0.1/x|bank> 😀 &lt; ```"
    topics = ["tiger", "violin", "glacier", "pastry", "engine", "tennis"] * 7
    records = [
        {
            "id": f"{evil} {at}",
            "title": f"{topic} {at} {evil * 9}",
            "text": f"The zoo {topic} {evil} is {'😀very ' * 150}odd {at}.\n\n{'😀' * 2500} {'<@' * 900}",
            "url": f"http://127.0.0.1/{'x' * 450}" if at % 2 else "javascript:alert(1)",
        }
        for at, topic in enumerate(topics)
    ]
    bot.home.hold(records, "zoo")
    bot.audiences.share("zoo", ["everyone"])
    moves = [
        "20 groups",
        "why 1",
        "brief",
        "2-20",
        "trail",
        "show",
        "open 1",
        "more",
        "save",
        "saved",
        "history",
        "help",
    ]
    for message in ["zoo", *moves, "what is odd about the tiger?", "&lt;!channel&gt; @everyone zoo", "x" * 5_000]:
        post = ada.says(message)
        assert post["kind"] == "file" or post["blocks"], message
    assert ada.opens_home()["blocks"]


def test_a_document_has_a_button_for_its_link(bot, ada):
    bot.home.hold([{"text": "Zebras graze.", "url": "https://wiki.example.org/zebra"}], "wiki")
    bot.audiences.share("wiki", ["everyone"])
    assert "https://wiki.example.org/zebra" in [each.get("url") for each in elements(ada.says("zebra"))]
