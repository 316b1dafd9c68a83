"""Graphs, and files to load into them."""

import pytest

from kg import iris
from kg.build import load
from kg.graph import Graph
from tests.dbpedia import resource


@pytest.fixture(scope="session")
def graph(inputs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    load([inputs], folder)
    return Graph.open(folder)


@pytest.fixture(scope="session")
def id_of():
    """The id of a DBpedia title, or of `:name` in the vocabulary."""
    return lambda name: iris.entity_id("http://example.org/ops#" + name[1:] if name[0] == ":" else resource(name))


@pytest.fixture
def home(tmp_path):
    return tmp_path / "graph"


@pytest.fixture
def terms(tmp_path):
    """Write a file that labels one concept for each word."""

    def write(name, *words):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f'<http://example.org/{word}> <{iris.RDFS}label> "{word}" .\n' for word in words))
        return path

    return write


@pytest.fixture
def raw_samples(shared):
    return shared / "dbpedia" / "raw-samples"
