import bz2
import gzip
import json
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat

from kg import iris, parsing
from kg.build import load
from kg.errors import GraphError
from kg.graph import Graph

LABEL = iris.RDFS + "label"
TRIPLE = f'<http://example.org/a> <{LABEL}> "gadget" .\n'
TURTLE = f'@prefix r: <{iris.RDFS}> .\n<http://example.org/a>\n  r:label "gadget" .\n'
XML = (
    f'<rdf:RDF xmlns:rdf="{iris.RDF}" xmlns:r="{iris.RDFS}">'
    '<rdf:Description rdf:about="http://example.org/a"><r:label>gadget</r:label></rdf:Description></rdf:RDF>'
)
JSON_LD = json.dumps({"@context": {"name": LABEL}, "@id": "http://example.org/a", "name": "gadget"})
BAD_LINES = [
    rb'<http://example.org/a\"b> <http://example.org/p> "x" .',
    rb'<http://example.org/a b> <http://example.org/p> "x" .',
    rb'<http://example.org/a> <http://example.org/p> "\q" .',
    rb'<http://example.org/a> <http://example.org/p> "unclosed .',
    rb"<http://example.org/a> <http://example.org/p> <http://example.org/cut",
    rb"<http://example.org/a> <http://example.org/p>",
    b'<http://example.org/a> <http://example.org/p> "\xff\xfe" .',
    b"plain words",
]


def numbered(number):
    return f'<http://example.org/{number}> <{LABEL}> "{number}" .'.encode()


@pytest.fixture
def listener():
    """A loopback address that must get no visitors."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/elsewhere"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.nt", TRIPLE.encode()),
        ("a.NT.GZ", gzip.compress(TRIPLE.encode())),
        ("a.ttl.bz2", bz2.compress(b"# two streams\n") + bz2.compress(TRIPLE.encode())),
        ("a.ttl.bzip2", bz2.compress(TURTLE.encode())),
        ("a.ttl", TURTLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.ttl", f'<#a> <{LABEL}>\n "gadget" .'.encode()),
        ("a.tql", TRIPLE.replace(" .", " <http://example.org/g> .").encode()),
        ("a.rdf", XML.encode()),
        ("a.owl", XML.encode()),
        ("a.owl", TURTLE.encode()),
        ("a.jsonld", JSON_LD.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_syntax_and_compression_loads(tmp_path, home, name, content):
    (tmp_path / name).write_bytes(content)
    report = load([tmp_path / name], home)
    assert (report.triples, report.entities, report.bad_lines) == (1, 1, {})
    assert len(Graph.open(home).link("a gadget")) == 1


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.one_of(st.integers(0, 99), st.sampled_from(BAD_LINES)), max_size=20),
    st.sampled_from([RdfFormat.N_TRIPLES, RdfFormat.TURTLE, RdfFormat.N_QUADS]),
)
def test_bad_lines_are_counted_and_cost_no_neighbour(items, syntax):
    good = [item for item in items if isinstance(item, int)]
    block = b"\n".join(numbered(item) if isinstance(item, int) else item for item in items)
    triples, bad = parsing.parse_lines(block, syntax)
    assert ([int(triple.object.value) for triple in triples], bad) == (good, len(items) - len(good))


def test_a_dump_is_read_in_batches_that_end_on_whole_lines(tmp_path, home, monkeypatch):
    monkeypatch.setattr(parsing, "BATCH_BYTES", 1000)
    path = tmp_path / "dump.ttl"
    path.write_bytes(b"\n".join([*map(numbered, range(40)), *BAD_LINES, *map(numbered, range(40, 80))]))
    report = load([path], home)
    assert (report.triples, report.bad_lines) == (80, {path: len(BAD_LINES)})


def test_a_tagged_string_without_its_tag_is_kept():
    line = f'<http://example.org/a> <{LABEL}> "gadget"^^<{iris.RDF}langString> .'
    (triple,), bad = parsing.parse_lines(line.encode(), RdfFormat.N_TRIPLES)
    assert (triple.object.value, bad) == ("gadget", 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl.bz2", bz2.compress(TRIPLE.encode())[:-9], "fresh copy"),
        ("a.nt.gz", b"not compressed", "fresh copy"),
        ("a.ttl", TURTLE.encode()[:-4], "not valid RDF"),
        ("a.rdf", XML.encode()[:-30], "not valid RDF"),
        ("a.rdf", XML.removesuffix("</rdf:RDF>").encode(), "not valid RDF"),
        ("a.jsonld", b"{", "not valid RDF"),
        ("a.nt", b"<html>Not found</html>", "no RDF triples"),
        ("a.nt", b"", "no RDF triples"),
        ("a.csv", b"a,b", "not an RDF file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_a_one_line_error(tmp_path, home, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GraphError, match=message) as raised:
        load([tmp_path / name], home)
    assert name in str(raised.value)
    assert "\n" not in str(raised.value)
    assert Graph.open(home) is None


def test_a_remote_context_is_refused(tmp_path, home, listener):
    (tmp_path / "a.jsonld").write_text(json.dumps({"@context": listener, "@id": "http://example.org/a", "name": "x"}))
    with pytest.raises(GraphError, match="remote JSON-LD context"):
        load([tmp_path / "a.jsonld"], home)


def test_an_external_entity_is_refused(tmp_path, home, listener):
    declaration = f'<!DOCTYPE rdf:RDF [<!ENTITY outside SYSTEM "{listener}">]>'
    (tmp_path / "a.rdf").write_text(declaration + XML.replace("gadget", "&outside;"))
    with pytest.raises(GraphError, match="external XML entity"):
        load([tmp_path / "a.rdf"], home)


def test_an_import_is_reported_and_not_followed(tmp_path, home, listener):
    (tmp_path / "a.ttl").write_text(f"{TURTLE}<http://example.org/> <{iris.IMPORTS}> <{listener}> .")
    (notice,) = load([tmp_path / "a.ttl"], home).notices
    assert f"imports {listener}, which was not fetched" in notice


def test_real_dump_samples_load_with_all_their_faults(raw_samples, home):
    report = load([raw_samples], home)
    faulty = next(path for path in report.files if "lang=de" in path.name)
    assert (len(report.files), report.skipped, report.bad_lines) == (18, {}, {})
    assert report.files[faulty] > 73  # more than the lines that a strict parser refuses
    assert Graph.open(home).link_query("british airways")
