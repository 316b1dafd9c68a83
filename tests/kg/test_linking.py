from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PIECES = ["Tony", "Blair", "Mr", "US", "U.S.", "İ", "ß", "e\u0301", "😀", "\0", "\ud800", "Iraq", "&", "C++", "ﷺ"]
GAPS = [" ", "\n", "\n\n", ". ", "'", "-", "incident", "mobile phone", "½"]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES + GAPS)).map("".join))


def links(graph, text):
    return [(text[link.start : link.end], graph.entity(link.entity).label) for link in graph.link(text)]


def senses(graph, text):
    return {text[m.start : m.end]: [graph.entity(id).label for id in m.senses] for m in graph.link_query(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He read the New York Times there.", [("New York Times", "New York Times")]),
        ("Fans of Man Utd cheered.", [("Man Utd", "Manchester United F.C.")]),
        ("Fans of Man U cheered.", [("Man U", "Manchester United F.C.")]),
        ("😀 says Jose Mourinho's agent", [("Jose Mourinho", "José Mourinho")]),
        ("says Jose\u0301 Mourinho", [("Jose\u0301 Mourinho", "José Mourinho")]),
        ("Iraq Plan Is Over\n\nTalks go on.", [("Iraq", "Iraq")]),
        ("written in C++ today", [("C++", "C++")]),
        ("they sell mobile phones and the iPod", [("mobile phones", "Mobile phone"), ("iPod", "iPod")]),
        ("prices in the US rose", [("US", "United States")]),
        ("prices in the U.S. rose", [("U.S.", "United States")]),
        ("they talked about the\nwrapped name Tony\nBlair today", [("Tony\nBlair", "Tony Blair")]),
        ("doctors at the WHO know who did it", [("WHO", "WHO")]),
    ],
)
def test_names_are_linked_however_they_are_written(graph, text, expected):
    assert links(graph, text) == expected


def test_a_name_of_eight_words_is_matched_whole(graph):
    name = "Royal Society for the Prevention of Cruelty Everywhere"
    assert links(graph, f"She joined the {name} in spring.") == [(name, name)]


@pytest.mark.parametrize(
    "text",
    [
        "Police said the game was over. Reading is fun.",
        "Police Warn Over The Game Of Reading",
        "WHO TOLD US TO GET THE POLICE",
        "She ate an apple and drank some java.",
        "The letter came from Paris Winterbottom and Janet Bristol. Later Bristol wrote again.",
        "Shares in the Savings Bank of Bristol fell.",
        pytest.param("Tony" + " " * 50_000 + "Blair", id="far apart"),
        "We thank Mr Bristol for the gift.",
        "Write to someone@Paris.example or see Iraq.txt instead.",
        "What is new? York is old. It was New. York was not.",
        "",
    ],
)
def test_lookalikes_are_not_linked(graph, text):
    assert links(graph, text) == []


def test_a_surname_follows_the_full_name_before_or_after_it(graph):
    text = "Blair under fire\n\nCritics say that Tony Blair erred. Mr Blair denies it."
    assert [label for _, label in links(graph, text)] == ["Tony Blair"] * 3


def test_a_surname_shared_with_a_stranger_is_left_alone(graph):
    assert links(graph, "They met Tony Blair and Zelda Blair, and later Blair left.") == [("Tony Blair", "Tony Blair")]


def test_initials_follow_the_full_name(graph):
    assert links(graph, "They asked the IMF for help.") == []
    assert links(graph, "They asked the International Monetary Fund. The IMF agreed.")[1] == (
        "IMF",
        "International Monetary Fund",
    )


def test_other_entities_choose_the_sense(graph):
    assert ("Java", "Java") in links(graph, "They sailed to Java last year.")
    assert ("Java", "Java (programming language)") in links(graph, "At Sun Microsystems, James Gosling made Java.")
    assert ("Mercury", "Mercury (planet)") in links(graph, "The probe passed Venus and then Mercury.")
    assert ("Apple", "Apple Inc.") in links(graph, "The new iPod from Apple is here, said Steve Jobs.")
    assert links(graph, "The probe found Mercury there.") == []


def test_in_sport_a_place_is_not_linked_where_it_stands_for_a_team(graph):
    text = "The coach said his squad can beat Bristol in the cup match in Paris."
    assert links(graph, text) == [("Paris", "Paris")]


def test_a_teams_terms_link_in_any_case_and_number(graph):
    text = "Downtime again: two service outages, one data breach, an outtage and a Störfall. Call the CALL line."
    assert [label for _, label in links(graph, text)] == [
        "service outage",
        "service outage",
        "Data breaches",
        "service outage",
        "incident",
        "on-call rota",
    ]


def test_queries_link_in_lower_case_with_every_sense(graph):
    assert senses(graph, "man utd") == {"man utd": ["Manchester United F.C."]}
    assert senses(graph, "java") == {"java": ["Java", "Java (programming language)"]}
    assert senses(graph, "mercury") == {"mercury": ["Mercury (planet)", "Mercury (element)"]}
    assert senses(graph, "tony blair iraq") == {"tony blair": ["Tony Blair"], "iraq": ["Iraq"]}
    assert senses(graph, "quicksilver") == {"quicksilver": ["Mercury (element)"]}
    assert senses(graph, "downtime") == {"downtime": ["service outage"]}


def test_a_querys_other_names_order_the_senses(graph):
    assert senses(graph, "java james gosling")["java"][0] == "Java (programming language)"


@pytest.mark.parametrize("query", ["who told us", "police powers", "rules of the game", "zxqv blorft", "anti-java", ""])
def test_everyday_query_words_name_nothing(graph, query):
    assert senses(graph, query) == {}


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(texts)
def test_any_text_gives_ordered_spans_of_known_entities(graph, text):
    for found in graph.link(text), graph.link_query(text):
        assert all(0 <= each.start < each.end <= len(text) for each in found)
        assert all(one.end <= other.start for one, other in pairwise(found))
    assert all(graph.entity(link.entity) for link in graph.link(text))
    assert all(mention.senses and all(map(graph.entity, mention.senses)) for mention in graph.link_query(text))


def test_threads_get_the_same_links(graph):
    documents = [f"On day {n}, Tony Blair flew from Paris to Iraq. Blair had an iPod." for n in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(graph.link, documents)) == [graph.link(text) for text in documents]
