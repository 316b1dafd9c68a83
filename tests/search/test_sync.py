import os
import shutil
import time

import pytest

from bot.schedule import scheduled_syncs
from search.encoders.int8 import Int8Encoder
from search.readers import folders, isolation


@pytest.fixture
def drive(empty):
    (folder := empty.folder / "drive" / "animals").mkdir(parents=True)
    for name, text in {"otters": "Otters swim.", "badgers": "Badgers dig.", "quokkas": "Quokkas smile."}.items():
        (folder / f"{name}.md").write_text(f"# On {name}\n\n{text}")
    empty.add(folder.parent)
    return folder


def texts(home):
    return sorted(each.text for each in home.documents())


def test_only_what_changed_is_encoded_and_a_renamed_document_stays_saved(empty, drive, monkeypatch):
    chat, encoded, encode = empty.chat(), [], Int8Encoder.encode_documents
    chat('"otters"', "save 1")
    monkeypatch.setattr(Int8Encoder, "encode_documents", lambda self, new: encoded.extend(new) or encode(self, new))
    (drive / "otters.md").rename(drive.parent / "lutra.md")
    shutil.copy(drive / "quokkas.md", drive / "copy.md")
    (drive / "quokkas.md").unlink()
    (drive / "badgers.md").write_text("# On badgers\n\nBadgers sleep.")
    report = empty.sync()
    assert (report.added, report.changed, report.moved, report.removed) == (1, 1, 1, 1)
    assert encoded == ["On badgers\nBadgers sleep."]
    assert chat.ids("saved") == {str(drive.parent / "lutra.md")}
    (drive / "otters.md").write_text("Another text under the old name.")
    empty.sync()
    assert (len(texts(empty)), chat.ids("saved")) == (4, {str(drive.parent / "lutra.md")})


def test_an_unchanged_file_is_not_opened_but_an_edit_that_hides_its_time_is_seen(empty, drive, monkeypatch):
    monkeypatch.setattr(folders, "SETTLING_SECONDS", 0)
    empty.sync()
    published = empty.installation.catalog().state()
    with monkeypatch.context() as patch:
        patch.delattr(isolation.Parser, "read")
        assert empty.sync().unchanged == 3
    assert empty.installation.catalog().state() == published
    before = (drive / "otters.md").stat()
    (drive / "otters.md").write_text("# On otters\n\nOtters dive.")
    os.utime(drive / "otters.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert empty.sync().changed == 1


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_drive_that_is_not_mounted_deletes_nothing_and_is_reported(empty, drive, mount_point_stays):
    away = drive.parent.rename(empty.folder / "away")
    if mount_point_stays:
        drive.parent.mkdir()
    run = empty.run("sync")
    assert (run.returncode, "nothing was deleted" in run.stderr, len(texts(empty))) == (1, True, 3)
    assert "the last sync failed" in empty.run("status").stdout
    away.replace(drive.parent)
    assert empty.sync().failures == []
    assert empty.installation.catalog().state().roots[0].problem == ""


def test_a_file_that_has_become_unreadable_keeps_its_document(empty, drive):
    (drive / "otters.md").write_bytes(bytes(range(256)) * 4)
    assert (empty.sync().removed, len(texts(empty))) == (0, 3)


def test_what_is_removed_stays_out_and_leaves_no_trace_until_it_is_added_again(empty, drive):
    chat = empty.chat()
    chat("overview", "save 1-3", '"smile"', "open 1")
    assert empty.run("remove", drive / "quokkas.md").stdout == "Documents removed: 1.\n"
    empty.add(drive.parent)
    assert texts(empty) == ["Badgers dig.", "Otters swim."]
    assert not [move for move in ("back", "saved", "export", "history", "resume 2") if "Quokkas" in chat(move)["text"]]
    files = [path for path in (empty.installation.home / "index").rglob("*") if path.is_file()]
    assert not [path for path in files if b"smile" in path.read_bytes()]
    assert [path for path in files if b"swim" in path.read_bytes()]
    empty.add(drive / "quokkas.md")
    assert len(texts(empty)) == 3
    (drive / "quokkas.md").unlink()
    report = empty.sync()
    assert (report.removed, report.failures) == (1, [])


def test_a_file_that_was_added_by_itself_and_fails_is_reported_beside_those_that_do_not(empty, drive):
    empty.hold(["Herons wade."])
    (empty.folder / "documents.jsonl").write_text("not json\nat all\n")
    assert ([each.line for each in empty.sync().failures], len(texts(empty))) == ([1], 4)


def test_one_record_can_be_removed_for_good(empty):
    empty.hold(["Otters swim.", "Badgers dig."])
    with empty.installation.indexer() as indexer:
        assert indexer.remove([], "documents", ["1"]) == 1
    empty.hold(["Otters swim.", "Badgers dig.", "Herons wade."])
    assert texts(empty) == ["Herons wade.", "Otters swim."]


def test_a_server_syncs_on_its_schedule_and_reports_a_failure(new_home, empty, drive, caplog):
    home = new_home(empty, sync_minutes=0.001)
    (drive / "herons.txt").write_text("Herons wade.")

    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    chat = home.chat()
    with scheduled_syncs(home.installation):
        wait_for(lambda: len(chat.dialog.explorer(None).corpus) == 4)
        shutil.rmtree(drive.parent)
        wait_for(lambda: "A scheduled sync failed" in caplog.text)
    assert "The last scheduled sync failed" in home.run("status").stdout


def test_a_backup_made_while_it_serves_is_a_whole_home(linked, new_home):
    linked.chat()("Man Utd", "save 1")
    restored = new_home()
    assert linked.run("backup", restored.folder / "home").returncode == 0
    shutil.rmtree(linked.installation.home)
    chat = restored.chat()
    assert (chat("trail")["total"], chat("saved")["total"], chat("about iPod")["kind"]) == (2, 1, "entity")
