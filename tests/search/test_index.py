from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.errors import SearchError
from search.index import collection
from search.index.keys import Record, reconcile
from search.index.writer import CollectionWriter
from search.text.words import terms

RECORDS = st.lists(st.builds(lambda id, n: Record(id, n, n), st.integers(1, 4), st.integers(1, 5)), max_size=8)


def applied(records, stored):
    changes = reconcile("collection", "source", records, stored)
    kept = {key: record for key, record in stored.items() if key not in changes.remove}
    return kept | {key: records[at] for at, key in changes.write.items()}


def keys_by_text(home):
    corpus = home.explorer().corpus
    return {document.text: key for key, document in corpus.documents(corpus.keys.tolist()).items()}


@given(RECORDS, RECORDS)
def test_every_record_is_kept_and_no_key_comes_to_mean_another_id(first, second):
    before = applied(first, {})
    after = applied(second, before)
    assert sorted(after.values()) == sorted(second)
    assert all(before[key].name == after[key].name for key in before.keys() & after.keys())
    assert not reconcile("collection", "source", second[::-1], after).write


def test_inserting_a_row_repoints_nothing_and_repeated_ids_are_reported(empty):
    records = [{"text": "No id."}, {"id": "x", "text": "First x."}, {"id": "x", "text": "Second x."}]
    assert empty.hold(records).repeated_ids == ["x"]
    before = keys_by_text(empty)
    report = empty.hold([{"text": "Inserted."}, {"id": "x", "text": "Third x."}, *records])
    assert (report.added, report.unchanged) == (2, 3)
    assert before.items() <= keys_by_text(empty).items()


def test_adding_again_applies_edits_and_deletions_and_a_running_chat_sees_them(empty):
    empty.hold(["Otters swim.", "Badgers dig.", "Herons wade."])
    chat = empty.chat()
    assert chat.ids("badgers") >= {"1"}
    report = empty.hold(["Otters swim.", "Moles tunnel."])
    assert (report.added, report.changed, report.unchanged, report.removed) == (0, 1, 1, 1)
    assert chat.ids("overview") == {"0", "1"}
    frequency = empty.explorer().corpus.vocabulary.frequency(np.array(terms("otters badgers herons moles")))
    assert frequency.tolist() == [1, 0, 0, 1]


def test_a_line_that_cannot_be_read_deletes_nothing(empty):
    empty.hold(["Otters swim.", "Badgers dig."])
    file = empty.folder / "documents.jsonl"
    file.write_text(file.read_text()[:-9])
    assert empty.add(file).removed == 0
    assert len(keys_by_text(empty)) == 2


def test_an_interrupted_write_is_never_seen_and_is_made_good(empty, monkeypatch):
    empty.hold(["Otters swim."])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(CollectionWriter, "_index", lambda *_: 1 / 0)
        empty.hold(["Otters dive.", "Badgers dig."])
    assert list(keys_by_text(empty)) == ["Otters swim."]
    empty.hold(["Otters dive.", "Badgers dig."])
    assert sorted(keys_by_text(empty)) == ["Badgers dig.", "Otters dive."]
    assert len(empty.explorer().corpus.owners) == 2


def test_a_reader_keeps_its_state_while_another_is_published(empty):
    empty.hold(["Otters swim."])
    explorer = empty.explorer()
    empty.hold(["Badgers dig."])
    (hit,) = explorer.search("otters").hits
    assert explorer.corpus.documents([hit.key])[hit.key].text == "Otters swim."


def test_an_index_from_a_newer_release_is_refused(library):
    catalog = library.installation.catalog()
    catalog.publish(replace(catalog.state(), format=99))
    with pytest.raises(SearchError, match="Upgrade Rescatter"):
        library.explorer()


def test_a_collection_too_large_for_memory_gives_the_same_groups_from_disk(empty, articles, monkeypatch):
    numbered = [each | {"id": f"{each['id']}/{n}", "title": f"Part {n}"} for each in articles for n in range(7)]
    monkeypatch.setattr(collection, "RESIDENT_PASSAGES", 10)
    monkeypatch.setattr(collection, "EXACT_PASSAGES", 10)
    empty.hold(numbered)
    from_disk = empty.explorer().search("freddie mercury")
    assert empty.explorer().retrieve("baking", None, 10).hits
    monkeypatch.undo()
    assert from_disk.groups == empty.explorer().search("freddie mercury").groups


def test_a_large_collections_local_copy_follows_edits_and_takes_only_new_rows(empty, articles, monkeypatch):
    numbered = [each | {"id": f"{each['id']}/{n}", "title": f"Part {n}"} for each in articles for n in range(7)]
    monkeypatch.setattr(collection, "RESIDENT_PASSAGES", 10)
    empty.hold(numbered)
    engine = empty.installation.engine()
    before = engine.explorer(None)
    groups = before.search("mercury").groups
    empty.hold([numbered[0] | {"text": "Llamas hum to their young."}, *numbered[2:]])
    after = engine.explorer(None)
    assert len(after.corpus.collections[0]._copy) == len(numbered) + 1
    assert after.search('"llamas hum"').total == 1
    everything = np.arange(len(after.corpus.owners))
    assert after.corpus.passages(everything).table == empty.explorer().corpus.passages(everything).table
    assert before.search("mercury").groups == groups
