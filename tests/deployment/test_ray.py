"""Indexing on a real cluster of two nodes."""

import json
import subprocess
from contextlib import closing

import numpy as np
import pytest

from tests.servers import Cluster, until


def stored(home):
    explorer = home.explorer()
    corpus, order = explorer.corpus, np.argsort(explorer.corpus.mentions.positions, kind="stable")
    mentions = corpus.mentions.entities[order].tolist()
    passages = corpus.passages(np.arange(len(corpus.owners))).table
    return home.documents(), passages, corpus.vocabulary.counts.tolist(), mentions, explorer.search("mercury")


@pytest.fixture
def folder(tmp_path, articles):
    """Enough for several batches, in files of three formats, and one that cannot be read."""
    (folder := tmp_path / "files").mkdir()
    for part in range(8):
        records = (each | {"text": f"{each['text']} Part {part}." + " " * 3_000 + "End."} for each in articles)
        (folder / f"{part}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    (folder / "Mercury notes.txt").write_text(" ".join(each["text"] for each in articles))
    (folder / "guide.md").write_text("# Guide\n\nFreddie Mercury sang for Queen.")
    (folder / "broken.docx").write_text("no archive")
    return folder


def test_a_cluster_that_loses_a_node_stores_exactly_what_one_machine_does(new_home, linked_shelf, folder):
    here, spread = new_home(linked_shelf), new_home(linked_shelf)
    expected = here.run("add", folder)
    with closing(Cluster()) as cluster:
        command, variables = spread.command("add", folder, "--ray", cluster.address), cluster.environment
        options = {"env": spread.environment | variables, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **options) as adding:
            until(lambda: any((cluster.folder / "node").rglob("model.json")))  # it has begun on a batch
            assert adding.poll() is None
            cluster.kill_node()
            said, warned = adding.communicate(timeout=240)
    assert said.endswith(expected.stdout)  # after Ray's own report of the loss
    assert "broken.docx" in expected.stderr in warned
    assert stored(spread) == stored(here)


def test_a_new_index_is_encoded_by_torch_on_the_node_that_has_a_gpu(empty, library, articles):
    file = empty.write("articles.jsonl", articles)
    with closing(Cluster(gpus=1)) as cluster:
        assert empty.run("add", file, "--ray", cluster.address, **cluster.environment).returncode == 0
        assert any((cluster.folder / "node").rglob("model.safetensors"))
        said = empty.run("status", "--ray", cluster.address, **cluster.environment).stdout
    assert ("(torch)" in said, "2 CPUs and 1 GPUs" in said) == (True, True)
    assert empty.chat().ids("mercury") == library.chat().ids("mercury")


@pytest.mark.parametrize("address", ["127.0.0.1:9", "127.0.0.1"])
def test_a_wrong_address_is_named_at_once(empty, address):
    run = empty.run("add", empty.write("a.jsonl", [{"text": "A line."}]), "--ray", address)
    assert (run.returncode, f"Ray cannot be reached at {address}" in run.stderr) == (1, True)
