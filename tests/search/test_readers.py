import datetime
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.documents import Document
from search.errors import SearchError
from search.readers import read
from search.readers.dates import parse_date
from search.readers.faults import Fault
from search.readers.folders import files_under

TEXT = "The café in Zürich charges €4 for a crème brûlée, and the naïve critic called it “très cher”."


@pytest.fixture
def reading(tmp_path):
    def items(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(tmp_path / name))

    return items


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends_give_the_same_text(reading, encoding, newline):
    record = json.dumps({"Title": "Menu", "TEXT": TEXT}, ensure_ascii=False)
    for name, content in (("a.jsonl", f"\n{record}\n\n"), ("a.TXT", f"Menu\n\n{TEXT}\n"), ("a.md", f"# Menu\n{TEXT}")):
        (document,) = reading(name, content.replace("\n", newline).encode(encoding))
        assert (document.title, document.text) == ("Menu", TEXT)


def test_only_title_and_text_are_content(reading):
    line = b'{"id": 7, "title": "Owls", "text": "They hunt.", "label": "birds", "date": "3 May 2020"}'
    (document,) = reading("a.jsonl.gz", gzip.compress(line))
    assert (document.id, document.content, document.date) == ("7", "Owls\n\nThey hunt.", datetime.date(2020, 5, 3))
    assert document.metadata["label"] == "birds"


def test_a_bad_line_is_named_and_its_neighbours_are_kept(reading):
    items = reading("a.jsonl", '{"text": "a"}\n{"text": \n' + "[" * 100_000 + '\n{"text": "b"}')
    assert [item.text for item in items if isinstance(item, Document)] == ["a", "b"]
    assert [item.line for item in items if isinstance(item, Fault)] == [2, 3]


def test_markdown_loses_its_markup_and_keeps_its_front_matter(reading):
    (document,) = reading("a.md", "---\ntitle: Rota\ndate: 2021-02-03\n---\nSee [the *list*](http://127.0.0.1/x).\n")
    assert (document.title, document.text, document.date) == ("Rota", "See the list.", datetime.date(2021, 2, 3))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.txt", bytes(range(256)) * 4, "binary"), ("a.txt.gz", b"plain", "cannot be read"), ("a.xyz", b"", "format")],
    ids=["binary", "not gzip", "unknown"],
)
def test_an_unreadable_file_names_the_cause(reading, name, content, cause):
    with pytest.raises(SearchError, match=cause):
        reading(name, content)


def test_a_document_past_the_size_limit_is_refused(reading):
    with pytest.raises(SearchError, match="32 MB"):
        reading("a.txt.gz", gzip.compress(b"a" * (33 << 20), 1))


@given(st.dates(datetime.date(1975, 1, 1), datetime.date(2100, 1, 1)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y"]))
def test_unambiguous_dates_are_read(day, spelling):
    assert parse_date(day.strftime(spelling)) == day


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(ValueError, match="day or month first"):
        parse_date("01/02/2024")


def test_folders_leave_out_hidden_files_dependencies_and_links_that_lead_away(tmp_path):
    for name in ("in/a.md", "in/.secret.txt", "in/.git/b.txt", "in/node_modules/c.md", "out.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    (tmp_path / "in" / "link.txt").symlink_to(tmp_path / "out.txt")
    assert [item.name for item in files_under(tmp_path / "in") if not isinstance(item, Fault)] == ["a.md"]
