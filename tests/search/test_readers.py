import csv
import datetime
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.documents import Document
from search.errors import SearchError
from search.readers import read, read_stream
from search.readers.dates import parse_date
from search.readers.faults import Fault
from search.readers.reading import Options, Reading

TEXT = "The café in Zürich charges €4 for a crème brûlée, and the naïve critic called it “très cher”."


@pytest.fixture
def reading(tmp_path):
    def items(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [each for each in read(tmp_path / name) if isinstance(each, Document) or each.effect != "read"]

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
    with pytest.raises(SearchError, match="16 MB"):
        reading("a.txt.gz", gzip.compress(b"a" * (17 << 20), 1))


@given(st.dates(datetime.date(1975, 1, 1), datetime.date(2100, 1, 1)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y"]))
def test_unambiguous_dates_are_read(day, spelling):
    assert parse_date(day.strftime(spelling)) == day


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(ValueError, match="day or month first"):
        parse_date("01/02/2024")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Title,Text\nOwls,"They hunt, at night."\nBats,They fly.\n'),
        ("a.csv", "sep=;\nAnimal report\n;\nTITLE ;Body\nOwls;They hunt, at night.\n;\nBats;They fly.\n"),
        ("a.tsv", "subject\tdescription\nOwls\tThey hunt, at night.\nBats\tThey fly."),
        ("a.json", '[{"title": "Owls", "text": "They hunt, at night."},\n{"title": "Bats", "text": "They fly."}]'),
        ("a.jsonl", '{"title": "Owls", "text": "They hunt, at night."}\n{"title": "Bats", "body": "They fly."}'),
        (
            "a.json",
            '{"count": 2, "issues": [{"fields": {"summary": "Owls", "description": "They hunt, at night."}},'
            '{"fields": {"summary": "Bats", "description": "They fly."}}]}',
        ),
    ],
)
def test_records_are_the_same_however_they_are_saved(reading, name, content):
    found = [(each.title, each.text) for each in reading(name, content)]
    assert found == [("Owls", "They hunt, at night."), ("Bats", "They fly.")]


def test_fields_are_found_by_content_and_named_and_options_override(tmp_path):
    rows = [
        f"{n},Nachricht Nummer {n},Der Drucker im zweiten Stock druckt seit gestern nicht mehr {n},offen"
        for n in range(9)
    ]
    (file := tmp_path / "a.csv").write_text("\n".join(["Nr,Betreff,Inhalt,Status", *rows]))
    assert next(read(file)).reason == 'title "Betreff", text "Inhalt"'
    assert list(read(file, Options("status", ("BETREFF",))))[1].content == "offen\n\nNachricht Nummer 0"
    with pytest.raises(SearchError, match='no field "body", only Nr, Betreff'):
        list(read(file, Options(text_fields=("body",))))


def test_patents_are_their_abstract_and_claims(reading):
    (patent,) = reading(
        "a.jsonl", '{"title": "Spoke", "abstract": "A rod.", "claims": ["One.", "Two."], "label": "B60B"}'
    )
    assert patent.text == "A rod.\n\nOne.\n\nTwo."


def test_a_columns_other_dates_settle_an_ambiguous_one(reading):
    assert reading("a.csv", "date,text\n01/02/2024,a\n25/02/2024,b")[0].date == datetime.date(2024, 2, 1)


CELL = st.text(st.sampled_from('abé ,;"\n|\t'), max_size=20).map(lambda text: f"w{text}ord")


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_is_read_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("author", "text"), *rows])
    items = read_stream(io.BytesIO(out.getvalue().encode("utf-8-sig")), "a.csv", Reading("a.csv", Options()))
    assert [(each.author, each.text) for each in items if isinstance(each, Document)] == rows
