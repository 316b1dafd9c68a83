"""The sequences that models learn the graph from."""

import pytest

from kg import build
from kg.forest import breadth_first, spoken
from kg.graph import Graph
from kg.iris import DBO, DBR, local_name
from kg.progress import silent
from kg.walks import Walker
from tests.dbpedia import VOCABULARY

EDGES = ["AB", "AC", "BD", "CE", "DA", "EF", "XY", "PF", "QF"]


def loaded(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    build.load([folder / name], folder / "graph", silent)
    return Graph.open(folder / "graph")


@pytest.fixture
def forest(tmp_path):
    return loaded(tmp_path, "edges.ttl", "".join(f"<{DBR}{a}> <{DBO}leadsTo> <{DBR}{b}> .\n" for a, b in EDGES))


def letters(graph, seed):
    return [local_name(each.head) + local_name(each.tail) for each in breadth_first(graph, seed)]


def test_every_edge_of_every_tree_comes_once_in_an_order_that_the_seed_decides(forest):
    orders = [letters(forest, seed) for seed in range(6)]
    assert all(sorted(order) == sorted(EDGES) for order in orders)
    assert orders[0] == letters(forest, 0)
    assert len(set(map(tuple, orders))) > 1


def test_a_tree_is_walked_level_by_level(forest):
    from_a = next(order for seed in range(99) if (order := letters(forest, seed))[0] == "AB")
    assert from_a[:6] == ["AB", "AC", "BD", "CE", "DA", "EF"]


def test_a_teams_vocabulary_comes_first_with_its_definitions(forest, tmp_path):
    graph = loaded(tmp_path, "ops.ttl", VOCABULARY)
    said = [spoken(graph, triple) for triple in breadth_first(graph)]
    assert said.index("incident definition Anything that interrupts a service.") < said.index("A leads to B")
    assert "service outage broader incident" in said
    assert not any("Störfall" in each for each in said)


def test_walks_alternate_entities_and_relations(forest):
    walks = {"/".join(map(local_name, walk)) for walk in Walker(forest).walks(DBR + "A", 20, 2)}
    assert walks == {"A/leads To/B/leads To/D", "A/leads To/C/leads To/E"}


def test_vertices_share_a_weisfeiler_lehman_label_exactly_when_their_subtrees_agree(forest):
    walker = Walker(forest)
    p, q, x = (walker.label(DBR + name, 1) for name in "PQX")
    assert p == q != x
    plain, relabelled = walker.walks(DBR + "C", 1, 1, relabellings=1)
    assert (plain[-1], relabelled[-1]) == (DBR + "E", p)
