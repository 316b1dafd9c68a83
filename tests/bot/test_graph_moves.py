"""Conversations with the small DBpedia loaded."""

import bz2
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import rdflib

from kg import fetch
from tests.dbpedia import resource

GADGETS = [
    {"id": "ipod", "title": "Players sell well", "text": "Apple Inc. sold more of the iPod than ever last winter."},
    {"id": "jobs", "title": "A keynote", "text": "On Monday Steve Jobs showed a smaller iPod to the crowd."},
    {"id": "shares", "title": "Shares rise", "text": "Shares in Apple Inc. rose after Steve Jobs spoke."},
    {"id": "tool", "title": "Our tools", "text": "Zorbix is the scheduler that runs our nightly jobs. Use Zorbix."},
]


@pytest.fixture
def chat(linked):
    linked.hold(GADGETS, "gadgets")
    return linked.chat()


def test_documents_are_linked_whether_added_before_or_after_the_load(chat):
    assert chat("about Freddie Mercury")["total"] == 12
    assert chat("about iPod")["total"] == 2


def test_groups_separate_a_querys_senses_and_are_named_for_them(chat):
    groups = chat("mercury")["groups"]
    kinds = {group["label"]: {each["id"].split("-")[0] for each in group["documents"]} for group in groups}
    assert all(len(found) == 1 for found in kinds.values())
    assert kinds["Mercury (planet)"] == {"planet"}
    assert kinds["Freddie Mercury"] == {"singer"}


def test_a_search_offers_the_entities_beside_its_hits_with_their_credit(chat):
    reply = chat("apple")
    assert [each["name"] for each in reply["entities"]][:1] == ["Apple Inc."]
    assert "DBpedia, CC BY-SA" in reply["text"]


def test_about_gives_a_card_and_yes_its_documents(chat):
    card = chat("about iPod")
    assert (card["kind"], card["entity"]["iri"]) == ("entity", resource("IPod"))
    for part in ("device", "pocket music player", "Mentioned in 2 of your", "CC BY-SA", "dates from 2016-11"):
        assert part in card["text"]
    assert chat.ids("yes") == {"ipod", "jobs"}
    assert chat("about Apple Inc.")["entity"]["facts"]["founded by"] == ["Steve Jobs"]


def test_about_takes_the_sense_of_the_current_documents(chat):
    assert chat("planet orbit craters", "about Mercury")["entity"]["name"] == "Mercury (planet)"


def test_about_quotes_the_documents_when_no_entity_fits(chat):
    text = chat("about Zorbix")["text"]
    assert 'No entity in the graph fits "Zorbix"' in text
    assert "Zorbix is the scheduler" in text


def test_related_topics_have_reasons_and_documents_behind_them(chat):
    topics = chat("iPod", "related")["entities"]
    assert (topics[0]["name"], topics[0]["reason"]) == ("Apple Inc.", "makes iPod")
    assert all(each["documents"] for each in topics)
    assert chat.ids("1") == {"ipod", "shares"}


def test_entity_counts_do_not_cross_collections(chat, linked):
    assert "None of your documents" in linked.chat(allowed={"documents"})("about iPod")["text"]


def test_why_shows_a_groups_entities(chat):
    number = next(group["number"] for group in chat("mercury")["groups"] if group["label"] == "Freddie Mercury")
    assert "Freddie Mercury" in [each["name"] for each in chat(f"why {number}")["entities"]]


def test_rdf_export_links_saved_documents_to_dbpedia(chat):
    graph = rdflib.Graph().parse(data=chat("keynote", "save 1", "export rdf")["file"]["content"], format="turtle")
    assert resource("Steve Jobs") in {str(each) for each in graph.objects(None, rdflib.SDO.mentions)}


def test_kg_index_makes_entities_a_collection_that_replies_name(linked):
    assert linked.run("kg", "index", "--limit", 25).stdout.startswith('Added 25 documents to "dbpedia"')
    reply = linked.chat()("pocket music player")
    assert (reply["documents"][0]["id"], reply["documents"][0]["collection"]) == (resource("IPod"), "dbpedia")
    assert "dbpedia ·" in reply["text"]
    assert "CC BY-SA" in reply["text"]


def test_kg_unload_takes_a_vocabulary_out(linked, inputs):
    assert linked.chat()("about downtime")["kind"] == "entity"
    assert linked.run("kg", "unload", inputs / "ops.ttl").returncode == 0
    assert linked.chat()("about downtime")["kind"] == "notice"


def test_kg_fetch_states_sizes_then_downloads_and_loads(library, inputs, tmp_path):
    for path in fetch.PATHS:
        content = (inputs / "dbpedia.ttl").read_bytes() if "labels" in path else f"# {path}\n".encode()
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(bz2.compress(content) if path.endswith(".bz2") else content)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        run = library.run("kg", "fetch", "--base", f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
    assert "kB  labels_en.ttl.bz2" in run.stderr
    assert library.chat().ids("Man Utd") == {"other-6", "other-7"}


def test_a_company_that_goes_by_its_first_word_names_its_group(linked):
    cars = [
        f"My jaguar needs a new {part}, as old cars do."
        for part in ("clutch", "tyre", "engine", "door", "seat", "horn")
    ]
    cats = [f"The jaguar hunts {prey} in the rain forest." for prey in ("deer", "fish", "caimans", "birds", "turtles")]
    linked.hold(cars + cats, "jaguars")
    first = linked.chat(allowed={"jaguars"})("jaguar")["groups"][0]
    assert (first["label"], {each["id"] for each in first["documents"]}) == ("Jaguar Cars", set("012345"))
