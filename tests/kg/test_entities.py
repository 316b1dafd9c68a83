from concurrent.futures import ThreadPoolExecutor

import numpy as np

from kg import iris
from kg.build import load
from kg.cards import card
from kg.descriptions import describe, description
from kg.graph import Graph
from kg.index.edges import NEIGHBOURS
from kg.neighbours import Bearing, neighbours

ONTOLOGY = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY fleet "http://example.org/fleet#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
         xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:f="http://example.org/fleet#">
  <owl:Ontology rdf:about="http://example.org/fleet"><rdfs:label>Fleet ontology</rdfs:label></owl:Ontology>
  <owl:ObjectProperty rdf:about="&fleet;keptAt"><rdfs:label>kept at</rdfs:label></owl:ObjectProperty>
  <owl:Class rdf:about="&fleet;Vehicle"><rdfs:label>vehicle</rdfs:label></owl:Class>
  <owl:Class rdf:about="&fleet;CargoBike"><rdfs:subClassOf rdf:resource="&fleet;Vehicle"/></owl:Class>
  <f:CargoBike rdf:about="&fleet;b1"><rdfs:label>Bertha</rdfs:label><f:keptAt rdf:resource="&fleet;d"/></f:CargoBike>
  <rdf:Description rdf:about="&fleet;d"><rdfs:label>north depot</rdfs:label></rdf:Description>
</rdf:RDF>
"""


def reasons(graph, id, limit=10):
    return [(each.entity.label, each.reason) for each in neighbours(graph, id, limit)]


def test_an_id_is_the_same_in_every_release():
    assert iris.entity_id("http://dbpedia.org/resource/IPod") == 8044983167425278464


def test_an_entity_is_found_by_id_by_iri_and_through_redirects(graph, id_of):
    club = graph.entity(id_of("Manchester United F.C."))
    assert graph.find(club.iri) == graph.find(iris.DBR + "Man_u") == club
    assert club.prominence > graph.entity(id_of("Steve Jobs")).prominence


def test_categories_disambiguation_pages_classes_and_schemes_are_not_entities(graph, id_of):
    for name in "Category:Players", "Quicksilver (disambiguation)", ":scheme":
        assert graph.entity(id_of(name)) is None
    assert graph.find(iris.DBO + "Person") is None


def test_an_unknown_id_has_nothing(graph):
    assert (graph.entity(7), graph.find("not an IRI> }"), card(graph, 7)) == (None, None, None)
    assert graph.names(7) == neighbours(graph, 7, 5) == graph.neighbour_ids(7).tolist() == []


def test_names_start_with_the_plain_label(graph, id_of):
    assert graph.names(id_of("Java (programming language)")) == ["Java"]
    assert graph.names(id_of("Manchester United F.C.")) == [
        "Manchester United F.C.",
        "Manchester United",
        "Man u",
        "Man utd",
    ]
    assert graph.names(id_of(":outage")) == ["service outage", "downtime", "outtage"]


def test_the_date_comes_from_the_dumps_header(graph):
    assert graph.date == "2016-11-05"


def test_a_card_has_abstract_kind_facts_and_credit(graph, id_of):
    player, company = card(graph, id_of("IPod")), card(graph, id_of("Apple Inc."))
    assert (player.abstract, player.credit) == ("The iPod is a pocket music player.", "DBpedia, CC BY-SA")
    assert company.kind == "company"
    assert company.facts == [
        ("products", ["iPod"]),
        ("founded by", ["Steve Jobs"]),
        ("location", ["United States"]),
        ("ticker venue", ["New York"]),
    ]
    assert card(graph, id_of("Steve Jobs")).facts == [("born", ["1955-02-24"])]
    assert card(graph, id_of("Paris")).abstract is None


def test_the_kind_is_the_most_specific_class_or_the_qualifier(graph, id_of):
    assert card(graph, id_of("Tony Blair")).kind == "politician"
    assert card(graph, id_of("Mercury (planet)")).kind == "planet"


def test_a_teams_card_credits_its_vocabulary(graph, id_of):
    found = card(graph, id_of(":incident"))
    assert (found.abstract, found.credit) == ("Anything that interrupts a service.", "Operations glossary")
    assert found.facts == [("narrower", ["Data breaches", "service outage"])]


def test_cards_can_be_read_from_many_threads(graph, id_of):
    ids = [id_of("Apple Inc."), id_of(":outage")] * 50
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda id: card(graph, id), ids)) == [card(graph, id) for id in ids]


def test_reasons_are_from_the_neighbours_side_and_page_links_come_last(graph, id_of):
    first, second = neighbours(graph, id_of("IPod"), 2)
    assert (first.entity.label, first.reason, first.bearing) == ("Apple Inc.", "makes iPod", Bearing.RELATED)
    assert second.bearing == Bearing.MENTIONED
    assert ("iPod", "is made by Apple Inc.") in reasons(graph, id_of("Apple Inc."))
    assert ("New York", "ticker venue of Apple Inc.") in reasons(graph, id_of("Apple Inc."))


def test_a_hubs_neighbours_are_bounded(graph, id_of):
    ids = graph.neighbour_ids(id_of("United States"))
    assert (ids.dtype, len(set(ids)), ids[0]) == (np.int64, NEIGHBOURS, id_of("Apple Inc."))
    assert [each.entity.id for each in neighbours(graph, id_of("United States"), 1000)] == ids.tolist()


def test_the_hierarchy_is_known_from_both_ends(graph, id_of):
    assert set(graph.narrower_ids(id_of(":incident"))) == {id_of(":outage"), id_of(":breach")}
    assert graph.broader_ids(id_of(":breach")).tolist() == [id_of(":incident")]
    assert {each.bearing for each in neighbours(graph, id_of(":incident"), 5)} == {Bearing.NARROWER}
    assert reasons(graph, id_of(":breach")) == [("incident", "is broader than Data breaches")]


def test_an_owl_ontology_works_like_a_thesaurus(tmp_path, home):
    (tmp_path / "fleet.owl").write_text(ONTOLOGY)
    assert load([tmp_path / "fleet.owl"], home).entities == 4
    graph = Graph.open(home)
    bertha, bike, vehicle = (link.entity for link in graph.link("Bertha is one of our cargo bikes, a vehicle."))
    assert graph.narrower_ids(vehicle).tolist() == [bike]
    assert graph.narrower_ids(bike).tolist() == [bertha]
    assert description(graph, graph.entity(bertha)) == "Bertha is a cargo bike. It is kept at north depot."
    assert card(graph, bertha).credit == "Fleet ontology"
    assert ("Bertha", "is classed as Cargo Bike") in reasons(graph, bike)


def test_descriptions_come_best_linked_first_from_abstracts_or_facts(graph):
    found = list(describe(graph, 25))
    assert len(found) == 25
    assert (found[0].label, found[0].text) == (
        "United States",
        "The United States of America (USA, or US) is a country.",
    )
    assert {each.label: each.text for each in found}["Apple Inc."] == (
        "Apple Inc. is a company. It makes iPod, and was founded by Steve Jobs. "
        "It is in United States, and has New York as ticker venue."
    )
