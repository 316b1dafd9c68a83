import functools
import shutil
import socket
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from search.enrichment.wordnet import WordNet
from search.errors import SearchError

CARS = {"other-3", "other-4", "other-5"}


def variants(home, text):
    return {each.text: each for each in home.explorer().retrieve(text, None, 100).query.variants}


def test_a_synonym_finds_what_the_word_does_not_and_is_shown(chat, shared):
    assert chat.ids("automobile") == CARS
    assert "Also searched: car" in chat("automobile")["text"]


def test_only_terms_that_occur_are_kept_and_each_weighs_less_than_the_users(library, shared):
    found = variants(library, "automobile")
    assert found["car"].origin == "wordnet"
    assert "motorcar" not in found
    assert all(0 < each.weight < 1 for each in found.values())


def test_a_quoted_phrase_is_not_enriched(linked):
    chat = linked.chat()
    assert chat('"automobile"')["total"] == chat('"Man Utd"')["total"] == 0


def test_enrichment_can_be_turned_off(new_home, linked):
    assert variants(new_home(linked, enrich=False), "Man Utd") == {}


def test_the_collections_own_words_supply_the_nearest(library):
    assert variants(library, "vocalist")["singer"].origin in {"embedding", "wordnet"}
    assert variants(library, "spaceship")["spacecraft"].origin == "embedding"


def test_a_glove_file_supplies_them_instead(new_home, shelf, tmp_path):
    (tmp_path / "words.txt").write_text("sedan 1 0.1 0\ncar 1 0 0\nbanger 1 0.2 0\nbread 0 1 0\n")
    assert set(variants(new_home(shelf, word_vectors=tmp_path / "words.txt"), "sedan")) == {"car"}


def test_a_file_that_is_not_glove_is_named(new_home, shelf, tmp_path):
    (tmp_path / "words.txt").write_text("this is prose\n")
    with pytest.raises(SearchError, match="cannot be read as GloVe"):
        variants(new_home(shelf, word_vectors=tmp_path / "words.txt"), "sedan")


def test_the_graph_supplies_other_names(linked):
    chat = linked.chat()
    assert chat.ids("Man Utd") == {"other-6", "other-7"}
    assert "Also searched: Manchester United" in chat("Man Utd")["text"]


def test_a_vocabulary_supplies_synonyms_and_narrower_terms(linked):
    texts = ["The downtime lasted an hour on Friday.", "Two data breaches were reported to the regulator."]
    linked.hold(texts, "ops")
    chat = linked.chat(allowed={"ops"})
    assert "0" in chat.ids("service outage")
    assert chat.ids("incident") == {"0", "1"}


def test_wordnet_is_fetched_once(shared, tmp_path, monkeypatch):
    corpora = shared / "words" / "nltk_data" / "corpora"
    if (corpora / "wordnet.zip").exists():
        shutil.copy(corpora / "wordnet.zip", tmp_path)
    else:
        shutil.make_archive(tmp_path / "wordnet", "zip", corpora, "wordnet")
    monkeypatch.setenv("NLTK_DATA", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    said = []
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}/wordnet.zip"
        WordNet(tmp_path / "cache", url, said.append).prepare()
        site.shutdown()
    assert "car" in {each.text for each in WordNet(tmp_path / "cache", url, said.append).synonyms("automobiles")}
    assert len(said) == 1


def test_a_silent_wordnet_host_costs_one_line_and_is_not_asked_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    said = []
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/wordnet.zip"
        for _ in range(2):
            assert list(WordNet(tmp_path, url, said.append).synonyms("automobile")) == []
    assert len(said) == 2
    assert said[1].startswith("WordNet could not be fetched (timed out)")


def test_a_synonym_in_passing_adds_no_document_where_the_word_itself_is_common(empty, shared):
    shows = [f"The television series about {topic} drew many viewers." for topic in "abcdefghij"]
    filler = " ".join(f"The council debated item {number} of its roads budget." for number in range(20))
    empty.hold([*shows, "The new TV series drew many viewers.", f"{filler} One member had seen it on TV."])
    assert empty.chat().ids("television") == set(map(str, range(11)))


def test_a_capped_vague_search_leaves_room_for_each_subject(new_home, shelf):
    plain, enriched = (new_home(shelf, max_hits=14, enrich=on).chat().ids("mercury") for on in (False, True))
    assert len(plain) == len(enriched) == 14
    assert sum(each.startswith("singer") for each in enriched) > sum(each.startswith("singer") for each in plain)
