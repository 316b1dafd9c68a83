"""The real program, in a temporary home."""

import gzip
import json
import random
import re
import socket
from urllib.request import urlopen

import pexpect
import pytest
from pexpect.popen_spawn import PopenSpawn


def replies(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def partition(reply):
    return {(group["label"], frozenset(each["id"] for each in group["documents"])) for group in reply["groups"]}


def test_add_status_and_remove(empty):
    notes = empty.folder / "notes"
    (notes / "deep").mkdir(parents=True)
    (notes / "deep" / "tea.md").write_text("# Tea\n\nSteep **green** tea for two minutes.\n")
    (notes / "blank.txt").write_text("\n")
    (notes / "photo.png").write_bytes(b"\x89PNG")
    (empty.folder / "r.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Grind the coffee."}\n{"text": ""}\n'))
    run = empty.run("add", "notes", "r.jsonl.gz", "--collection", "kitchen")
    assert run.stdout.startswith('Added 2 documents to "kitchen", 1 empty and skipped, 2 skipped')
    assert "photo.png" in run.stderr
    assert "Collection kitchen: 2 documents" in empty.run("status").stdout
    assert empty.run("remove", "notes").stdout == "Documents removed: 1.\n"
    assert empty.chat()("overview")["total"] == 1


def test_json_chat_prints_one_object_a_message_without_torch_or_the_network(library):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        messages = "mercury\n\nshow 1\nopen 1\nzxqv\n"
        run = library.run("chat", "--json", input=messages, PYTHONPROFILEIMPORTTIME="1", HF_ENDPOINT=hub)
    found = replies(run)
    assert [reply["kind"] for reply in found] == ["groups", "notice", "documents", "document", "notice"]
    assert all({"kind", "text", "total", "groups", "documents"} <= reply.keys() for reply in found)
    group = found[0]["groups"][0]
    assert {"number", "label", "size", "summary", "documents"} <= group.keys()
    assert {"id", "source", "title", "rank"} <= group["documents"][0].keys()
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "huggingface_hub"}


def test_each_json_reply_is_flushed_before_the_next_message_is_read(library):

    child = PopenSpawn(library.command("chat", "--json"), env=library.environment, timeout=120)
    child.sendline("hello")
    assert json.loads(child.readline())["kind"] == "notice"
    child.sendeof()
    assert child.wait() == 0


def test_the_terminal_edits_lines_colours_wraps_and_exports(library):
    program, *arguments = library.command("chat")
    environment = library.environment | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": ""}
    child = pexpect.spawn(program, arguments, 120, cwd=library.folder, env=environment, dimensions=(40, 60))
    child.expect("> ")
    child.send("ercury\x01m\r")  # Ctrl-A goes to the start of the line
    child.expect("Pick groups")
    assert b'\x1b[1m36 documents on "mercury"' in child.before
    assert child.before.count(b"\n") > 18
    child.expect("> ")
    child.send("export csv\r")
    child.expect("Written to")
    child.expect("> ")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    assert len((library.folder / "rescatter-results.csv").read_text().splitlines()) == 37


def test_cluster_stores_nothing_and_ignores_order_ids_and_labels(empty, articles):
    shuffled = [article | {"label": "x"} for article in random.Random(1).sample(articles, len(articles))]
    first, second = (
        replies(empty.run("cluster", empty.write("in.jsonl", records), "--groups", 4, "--json"))[0]
        for records in (articles, shuffled)
    )
    assert (first["total"], len(first["groups"])) == (48, 4)
    assert partition(first) == partition(second)
    assert not (empty.folder / "home").exists()


@pytest.mark.parametrize(
    ("texts", "kind", "total"),
    [
        ([], "notice", 0),
        (["", " "], "notice", 0),
        (["One text."], "documents", 1),
        (["Same text."] * 20, "documents", 20),
    ],
)
def test_cluster_has_a_reply_for_none_blank_one_and_identical(empty, texts, kind, total):
    (reply,) = replies(empty.run("cluster", empty.write("in.jsonl", [{"text": text} for text in texts]), "--json"))
    assert (reply["kind"], reply["total"], len(reply["documents"])) == (kind, total, total)


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["add", "nowhere"], {}, "Check the path"),
        (["add", "bad.jsonl"], {}, "one whole object on each line"),
        (["add", "bad.jsonl", "--collection", "a/b"], {}, "Name a collection"),
        (["remove"], {}, "Say what to remove"),
        (["cluster", "bad.jsonl", "--groups", "0"], {}, "--help"),
        (["chatter"], {}, "--help"),
        (["kg", "load", "nowhere"], {}, "nowhere"),
        (["status"], {"RESCATTER_MAX_HITS": "many"}, "RESCATTER_MAX_HITS"),
        (["chat"], {"RESCATTER_DATABASE_URL": "nonsense"}, "RESCATTER_DATABASE_URL"),
    ],
)
def test_a_users_error_is_one_line_that_says_what_to_do(empty, arguments, variables, advice):
    (empty.folder / "bad.jsonl").write_text("not json\n")
    run = empty.run(*arguments, **variables)
    assert run.returncode != 0
    assert run.stdout == ""
    assert len(run.stderr.splitlines()) == 1
    assert advice in run.stderr


def test_settings_come_from_the_file_and_the_environment_wins(library):
    (library.installation.home / "settings.toml").write_text("max_hits = 10\n")
    assert replies(library.run("chat", "--json", input="mercury\n"))[0]["total"] == 10
    assert replies(library.run("chat", "--json", input="mercury\n", RESCATTER_MAX_HITS="20"))[0]["total"] == 20


def test_the_demo_indexes_the_standard_library_in_a_home_of_its_own(library):
    with library.serving("demo", "--port", 0, until="Review") as (_, said):
        assert b"Rescatter" in urlopen(re.search(r"Chat: +(\S+)", said)[1]).read()
    (reply,) = replies(library.run("demo", "--terminal", "--json", input="compression\n"))
    found = {each["id"] for holder in (reply, *reply["groups"]) for each in holder["documents"]}
    assert {"gzip", "bz2", "lzma"} <= found
    assert library.chat()("overview")["total"] == 48
