import gc
import json
import signal
import subprocess
import sys

import pytest

from kg import iris, layout
from kg.build import load, unload
from kg.cards import card
from kg.errors import GraphError
from kg.graph import Graph, published

LOADER = """
import os, signal, sys
from pathlib import Path
from kg.build import load

def progress(stage, done, total):
    if sys.argv[3:] == [stage] and done == total:
        os.kill(os.getpid(), signal.SIGKILL)

load([Path(sys.argv[1])], Path(sys.argv[2]), progress)
"""
READER = """
import sys
from pathlib import Path
from kg.graph import Graph

graph = Graph.open(Path(sys.argv[1]))
print(sorted({"numpy", "pyarrow", "filelock"} & set(sys.modules)), flush=True)
sys.stdin.read()
print([target.value for _, target, _ in graph.store.about(next(graph.ranked()).iri)])
"""


def labels(home):
    return sorted(entity.label for entity in Graph.open(home).ranked())


def stored(home):
    return len(list((home / "versions").iterdir())), len(list((home / "sources").iterdir()))


def test_nothing_is_published_before_a_load(home):
    assert (published(home), Graph.open(home)) == (None, None)


def test_a_later_load_adds_and_reads_only_the_new_file(terms, home):
    first = terms("a.nt", "anvil")
    load([first], home)
    first.unlink()
    report = load([terms("b.nt", "bolt")], home)
    assert (labels(home), report.triples, report.version) == (["anvil", "bolt"], 2, published(home))
    assert Graph.open(home).date is None


def test_loading_a_changed_file_replaces_its_triples(terms, home):
    load([terms("a.nt", "anvil", "awl"), terms("b.nt", "bolt")], home)
    assert load([terms("a.nt", "anvil", "axe")], home).triples == 3
    assert labels(home) == ["anvil", "axe", "bolt"]
    assert stored(home) == (1, 2)


def test_an_unchanged_file_changes_nothing_and_a_moved_one_does_not_double(terms, home):
    version = load([terms("a.nt", "anvil")], home).version
    assert load([terms("a.nt", "anvil")], home).version == version
    assert load([terms("moved.nt", "anvil")], home).triples == 1


def test_loading_a_folder_again_drops_the_files_that_left_it(terms, home):
    gone, folder = terms("in/a.nt", "anvil"), terms("in/b.nt", "bolt").parent
    load([folder], home)
    gone.unlink()
    load([folder], home)
    assert labels(home) == ["bolt"]


def test_unloading_takes_a_source_out(terms, home):
    one, other = terms("a.nt", "anvil"), terms("b.nt", "bolt")
    load([one, other], home)
    unload([one], home)
    assert labels(home) == ["bolt"]
    with pytest.raises(GraphError, match="Nothing was loaded"):
        unload([one], home)
    assert unload([other], home).entities == 0
    assert Graph.open(home).link("An anvil and a bolt.") == []


def test_a_folder_is_searched_and_what_is_passed_over_is_explained(terms, home):
    folder = terms("in/a.nt", "anvil").parent
    terms("in/more/b.nt", "bolt")
    terms("in/raw-samples/c.nt", "chisel")
    (folder / "NOTES.md").write_text("notes")
    (folder / "broken.nt.gz").write_text("notes")
    report = load([folder], home)
    assert labels(home) == ["anvil", "bolt"]
    assert {path.name for path in report.skipped} == {"NOTES.md", "raw-samples", "broken.nt.gz"}
    assert load([folder / "raw-samples"], home).entities == 3


def test_missing_and_empty_paths_are_errors(tmp_path, home):
    with pytest.raises(GraphError, match="no file or folder"):
        load([tmp_path / "absent.ttl"], home)
    with pytest.raises(GraphError, match="No RDF files"):
        load([tmp_path], home)


def test_the_order_of_loads_makes_no_difference(inputs, tmp_path, graph):
    for name in "ops.ttl", "dbpedia.ttl":
        load([inputs / name], tmp_path)
    assert list(Graph.open(tmp_path).ranked()) == list(graph.ranked())


def test_a_team_can_add_a_synonym_to_a_dbpedia_entity(inputs, tmp_path, home, id_of):
    (tmp_path / "slang.nt").write_text(f'<{iris.DBR}IPod> <{iris.SKOS}altLabel> "white brick" .')
    load([inputs / "dbpedia.ttl", tmp_path / "slang.nt"], home)
    (link,) = (graph := Graph.open(home)).link("my old white brick")
    assert (link.entity, graph.names(link.entity)) == (id_of("IPod"), ["iPod", "white brick"])


def test_the_core_keeps_the_best_linked_with_their_names_and_any_vocabulary(inputs, home, id_of):
    load([inputs], home, core=10)
    graph = Graph.open(home)
    assert sum(entity.iri.startswith(iris.DBR) for entity in graph.ranked()) == 10
    assert graph.link_query("man utd")[0].senses == (id_of("Manchester United F.C."),)
    assert card(graph, id_of("Apple Inc.")).facts[0] == ("location", ["United States"])
    assert graph.entity(id_of(":outage"))
    assert graph.entity(id_of("James Gosling")) is None
    load([inputs], home)
    assert Graph.open(home).entity(id_of("James Gosling"))


def test_a_given_date_stands_in_for_a_missing_header(terms, home):
    load([terms("a.nt", "anvil")], home, date="2016-10")
    assert Graph.open(home).date == "2016-10"


def test_progress_reaches_each_stages_total(terms, home):
    last = {}
    load([terms("a.nt", "anvil")], home, lambda stage, done, total: last.update({stage: done / total}))
    assert last == {"Reading triples": 1, "Indexing entities": 1}


def test_a_failed_load_leaves_the_graph_as_it_was(terms, home):
    version = load([terms("a.nt", "anvil")], home).version
    with pytest.raises(GraphError):
        load([terms("b.nt", "bolt"), terms("empty.nt")], home)
    assert (published(home), stored(home)) == (version, (1, 1))


@pytest.mark.parametrize("stage", ["Reading triples", "Indexing entities"])
def test_a_killed_load_leaves_the_old_graph_and_the_next_tidies_up(terms, home, stage):
    load([terms("a.nt", "anvil")], home)
    killed = subprocess.run([sys.executable, "-c", LOADER, terms("a.nt", "axe"), home, stage], check=False)
    assert (killed.returncode, labels(home)) == (-signal.SIGKILL, ["anvil"])
    load([terms("b.nt", "bolt")], home)
    assert (labels(home), stored(home)) == (["anvil", "bolt"], (1, 2))


def test_loads_at_once_all_land(terms, home):
    words = ["anvil", "bolt", "chisel"]
    loaders = [subprocess.Popen([sys.executable, "-c", LOADER, terms(f"{word}.nt", word), home]) for word in words]
    assert [loader.wait() for loader in loaders] == [0, 0, 0]
    assert labels(home) == words


def test_readers_in_other_processes_start_light_and_survive_a_switch(terms, home):
    load([terms("a.nt", "anvil")], home)
    command = [sys.executable, "-c", READER, home]
    readers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [reader.stdout.readline() for reader in readers] == ["[]\n"] * 2
    load([terms("a.nt", "axe")], home)
    assert [reader.communicate()[0] for reader in readers] == ["['anvil']\n"] * 2


def test_an_old_version_goes_once_its_last_reader_has(terms, home):
    load([terms("a.nt", "anvil")], home)
    reader = Graph.open(home)
    load([terms("a.nt", "axe")], home)
    assert stored(home) == (2, 2)
    del reader
    gc.collect()
    load([terms("a.nt", "axe")], home)
    assert stored(home) == (1, 1)


def test_a_newer_format_is_refused_and_left_alone(terms, home):
    manifest = layout.version_folder(home, load([terms("a.nt", "anvil")], home).version) / layout.MANIFEST
    manifest.write_text(json.dumps({"format": layout.FORMAT + 1}))
    with pytest.raises(GraphError, match="newer release"):
        Graph.open(home)
    with pytest.raises(GraphError, match="newer release"):
        load([terms("b.nt", "bolt")], home)
    assert stored(home) == (1, 1)


@pytest.mark.parametrize("name", ["manifest.json", "names.trie", "entity.id.int64"])
def test_a_damaged_graph_says_what_to_do(terms, home, name):
    (layout.version_folder(home, load([terms("a.nt", "anvil")], home).version) / name).unlink()
    with pytest.raises(GraphError, match="delete that folder"):
        Graph.open(home)
