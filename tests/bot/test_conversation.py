"""Transcripts over the articles, in which "mercury" is a planet, a metal and a singer."""

import csv
import io

import pytest


def group_of(reply, topic):
    return next(group for group in reply["groups"] if group["documents"][0]["id"].startswith(topic))


def ids(holder):
    return {document["id"] for document in holder["documents"]}


def test_a_search_separates_the_senses_and_names_them(chat):
    reply = chat("mercury")
    assert (reply["kind"], reply["total"], reply["documents"]) == ("groups", 36, [])
    assert reply["text"].startswith('36 documents on "mercury", in 3 groups.')
    for topic, word in (("planet", "planet"), ("metal", "toxic"), ("singer", "freddie")):
        group = group_of(reply, topic)
        assert ids(group) == {f"{topic}-{number}" for number in range(1, 13)}
        assert word in group["label"].lower()
    assert sorted(each["rank"] for group in reply["groups"] for each in group["documents"]) == list(range(1, 37))


def test_every_summary_sentence_is_quoted_from_a_document_of_its_group(chat, articles):
    texts = {article["id"]: article["text"] for article in articles}
    groups = chat("mercury")["groups"]
    for group in groups:
        assert len(group["summary"]) == 2
        assert all(each["id"] in ids(group) and each["text"] in texts[each["id"]] for each in group["summary"])
    assert len({each["text"] for group in groups for each in group["summary"]}) == 6


@pytest.mark.parametrize(
    ("message", "numbers"),
    [("2", [2]), ("1 3", [1, 3]), ("1, 2 and 3", [1, 2, 3]), ("2-3", [2, 3]), ("the first two", [1, 2])]
    + [(message, [1, 3]) for message in ("drop 2", "all but 2", "not 2")],
)
def test_gathering_regroups_exactly_the_picked_documents(chat, message, numbers):
    groups = chat("mercury")["groups"]
    assert chat.ids(message) == {each for number in numbers for each in ids(groups[number - 1])}


def test_a_group_can_be_picked_by_name(chat):
    singer = group_of(chat("mercury"), "singer")
    assert chat.ids("the freddie one") == ids(singer)


def test_show_open_and_back(chat, articles):
    first = chat("mercury")
    listing = chat("show 2")
    assert (listing["kind"], ids(listing)) == ("documents", ids(first["groups"][1]))
    assert [entry["number"] for entry in listing["page"]] == list(range(1, 11))
    rest = chat("more")
    assert [entry["number"] for entry in rest["page"]] == [11, 12]
    document = chat("open 12")
    assert document["kind"] == "document"
    assert next(each["text"] for each in articles if each["id"] == rest["page"][1]["id"]) in document["text"]
    assert chat("back")["page"] == rest["page"]
    assert chat("back")["groups"] == first["groups"]


def test_a_citation_can_be_opened(chat):
    cited = chat("mercury")["groups"][1]["summary"][0]
    assert chat.ids(f"open {cited['number']}") == {cited["id"]}


def test_a_bare_number_refers_to_the_last_list(chat):
    listing = chat("mercury", "show 1")
    reply = chat("2")
    assert (reply["kind"], ids(reply)) == ("document", {listing["page"][1]["id"]})


@pytest.mark.parametrize("message", ["7", "show 9", "open 40", "drop 1-3", "why 1 2", "more", "99 groups", "back 5"])
def test_a_mistake_gets_a_hint_and_changes_nothing(chat, message):
    chat("mercury")
    before = chat.step
    assert chat(message)["kind"] == "notice"
    assert chat.step == before


@pytest.mark.parametrize("message", ["hello", "thanks!", "👍", ":tada:", "", "help", "helpful", "trail", "why 1"])
def test_talk_changes_nothing(chat, message):
    chat("mercury")
    before = chat.step
    assert chat(message)["kind"] == "notice"
    assert chat.step == before


def test_a_number_far_outside_the_list_is_a_search(chat):
    assert chat.ids("mercury", "1984") == {"other-9"}


def test_asides_are_dropped(chat):
    assert chat("tell me about mercury")["text"].startswith('36 documents on "mercury"')


def test_nonsense_finds_nothing(chat):
    reply = chat("zxqv blorft")
    assert (reply["kind"], reply["total"]) == ("notice", 0)
    assert reply["text"].startswith("Nothing found")


def test_a_slip_gets_a_spelling_to_try(chat):
    assert '"thermometer"' in chat("thermomter")["text"]
    assert "metal-2" in chat.ids("yes")


def test_a_few_documents_are_listed(chat):
    reply = chat("sourdough bread")
    assert (reply["kind"], reply["groups"], ids(reply)) == ("documents", [], {"other-1", "other-2"})


def test_overview_counts_every_document(chat):
    reply = chat("what's in here?")
    assert reply["total"] == sum(group["size"] for group in reply["groups"]) == 48


def test_narrow_keeps_the_current_documents_that_match(chat):
    assert chat.ids("mercury", "narrow fish") == {"metal-1", "metal-5", "metal-7", "metal-12"}


def test_a_narrow_that_matches_nothing_offers_a_search(chat):
    assert 'search everything for "narrow sourdough"' in chat("mercury", "narrow sourdough")["text"]
    assert "other-1" in chat.ids("yes")


def test_a_date_filter_counts_the_undated(chat):
    reply = chat("mercury", "since 2011")
    assert ids(reply) == {"planet-11", "metal-11", "singer-11"}
    assert "no date: 9 documents" in reply["text"]


def test_in_names_a_collection_only_where_there_is_one(library):
    library.hold(["Mercury thermometers are banned from the office."], "handbook")
    chat = library.chat()
    assert chat.ids("mercury", "in Handbook") == {"0"}
    assert chat("in vitro")["text"].startswith("Nothing found")


def test_widen_and_like_add_similar_documents(chat):
    few = chat.ids("mercury", "narrow fish")
    wider = chat.ids("widen")
    assert few < wider
    assert sum(each.startswith("metal") for each in wider - few) >= 4
    assert chat.ids("goalkeeper", "like 1") == {"other-6", "other-7"}


def test_regrouping_splits_the_same_documents(chat):
    everything = chat.ids("mercury")
    for message, count in (("more groups", 5), ("8 groups", 8), ("fewer groups", 6)):
        reply = chat(message)
        assert len(reply["groups"]) == len({group["label"] for group in reply["groups"]}) == count
        assert {each for group in reply["groups"] for each in ids(group)} == everything


def test_a_question_is_answered_from_the_current_documents_and_the_step_stays(chat):
    groups = chat("overview")["groups"]
    reply = chat("who holds the keys?")
    assert "The caretaker holds the keys" in reply["page"][0]["excerpt"]
    assert chat.ids("1") == ids(groups[0])


def test_a_question_that_nothing_here_fits_offers_to_search_everything(chat):
    assert chat("mercury", "who holds the keys?")["text"].startswith("No passage")
    assert "other-10" in chat.ids("yes")


def test_why_gives_a_groups_telling_terms(chat):
    number = group_of(chat("mercury"), "singer")["number"]
    assert "Queen" in chat(f"why {number}")["text"]


def test_trail_start_over_history_and_resume(chat):
    first = chat("mercury")
    gathered = chat("1 2")
    assert first["groups"][0]["label"] in chat("trail")["text"]
    assert chat("start over")["groups"] == first["groups"]
    assert "2  mercury › " in chat("sourdough", "history")["text"]
    assert chat("resume 2")["groups"] == gathered["groups"]


def test_the_reading_list_and_its_export(chat):
    first = chat("mercury")
    listed = chat("show 1")["page"][4]["id"]
    assert chat("save 5", "save group 2")["total"] == 13
    assert chat.ids("saved") == {listed} | ids(first["groups"][1])
    chat("unsave 1")
    rows = list(csv.DictReader(io.StringIO(chat("export csv")["file"]["content"])))
    assert {row["id"] for row in rows} == ids(first["groups"][1])


def test_the_brief_has_each_groups_label_count_and_five_cited_sentences(chat):
    groups = chat("mercury")["groups"]
    text = chat("brief")["text"]
    assert all(f"## {group['label']} (12)" in text for group in groups)
    assert sum(line.startswith("- ") and line.endswith("]") for line in text.splitlines()) == 15
    assert "Trail: mercury" in text


def test_a_capped_search_says_so_and_narrows_before_the_cap(new_home, shelf):
    chat = new_home(shelf, max_hits=10).chat()
    assert chat("mercury")["text"].startswith("Best 10 of about 40 documents")
    assert chat.ids("narrow fish") == {"metal-1", "metal-5", "metal-7", "metal-12"}


def test_without_dbpedia_the_chat_says_once_how_to_get_it(library):
    assert "rescatter kg" in library.chat()("mercury")["text"]
    assert "rescatter kg" not in library.chat()("sourdough")["text"]


def test_an_empty_installation_says_how_to_add_documents(empty):
    chat = empty.chat()
    assert all("rescatter add" in chat(message)["text"] for message in ("mercury", "overview", "since 2004"))


def test_an_overlong_message_is_refused(chat):
    assert chat("mercury " * 1000)["kind"] == "error"


def test_copies_fold_into_one_entry_that_expands(empty):
    notice = "The lift in the north wing is out of order until the engineer has been."
    empty.hold([notice] * 12 + [notice.replace("is out", "is not out")])
    chat = empty.chat()
    reply = chat("lift")
    assert (reply["kind"], reply["total"], len(reply["documents"])) == ("documents", 13, 13)
    assert sorted(entry["copies"] for entry in reply["page"]) == [1, 12]
    number = next(entry["number"] for entry in reply["page"] if entry["copies"] == 12)
    assert chat(f"expand {number}")["total"] == 12


def test_a_long_document_is_found_by_its_last_passage_counts_once_and_is_paged(empty, articles):
    filler = " ".join(article["text"] for article in articles[:36])
    empty.hold([{"id": "book", "title": "Almanac", "text": f"{filler} {filler} Puffins nest in burrows."}])
    chat = empty.chat()
    assert chat("mercury")["total"] == 1
    assert "Puffins nest in burrows." in chat("puffins")["page"][0]["excerpt"]
    assert "Page 1 of 4. The match is on page 4" in chat("open 1")["text"]
    assert "Puffins" in chat("more", "page 4")["text"]


def test_old_steps_show_nothing_of_a_removed_document(empty, articles):
    empty.hold(articles)
    chat = empty.chat()
    singer = group_of(chat("mercury"), "singer")
    chat(f"save group {singer['number']}", "1")
    empty.hold([article for article in articles if not article["id"].startswith("singer")])
    reply = chat("back")
    assert reply["total"] == 24
    for text in (reply["text"], chat("brief")["text"], chat("export")["text"], chat("history")["text"]):
        assert "Freddie" not in text
        assert "Queen" not in text


def test_a_collection_out_of_sight_reaches_no_reply(library):
    library.hold(["The takeover of Quillfeather is planned for May."], "board")
    assert library.chat().ids("Quillfeather") == {"0"}
    chat = library.chat("guest", {"documents"})
    assert chat("Quillfeather")["total"] == 0
    assert "quillfeather" not in chat("Quilfeather")["text"].lower()
    assert chat("overview")["total"] == 48


def test_documents_cannot_drive_the_terminal_a_spreadsheet_or_markdown(empty):
    empty.hold([{"title": "=cmd() \x1b[2J", "text": "Otters \x1b]0;x\x07 see ![it](http://127.0.0.1/x) <b>now</b>."}])
    chat = empty.chat()
    assert "\x1b" not in chat("otters")["text"] + chat("open 1")["text"]
    assert list(csv.reader(io.StringIO(chat("export csv")["text"])))[1][1].startswith("'=cmd")
    assert "![it]" not in chat("export")["text"]
