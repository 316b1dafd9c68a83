"""Each format, written by a library that people's own tools resemble."""

import datetime
import gzip
import io
import json
import os
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pptx
import pytest
from reportlab.pdfgen.canvas import Canvas

from search.documents import Document
from search.errors import SearchError
from search.readers import limits, read
from search.readers.faults import Fault
from search.readers.isolation import Parser
from search.readers.reading import Options
from search.text.sentences import sentences

SENTENCE = "The café in Zürich serves crème brûlée on every day of the week."


def documents(path, options=None):
    return [each for each in read(path, options) if isinstance(each, Document)]


def prose(document):
    return " ".join(document.text[start:end] for start, end, is_prose in sentences(document.text) if is_prose)


def write_pdf(path, pages, **options):
    canvas = Canvas(str(path), **options)
    canvas.setTitle("Staff handbook")
    canvas.setAuthor("People team")
    for number, text in enumerate(pages, start=1):
        for height, line in ((800, "Acme internal and confidential"), (700, text), (40, f"Page {number} of 3")):
            canvas.drawString(50, height, line if text else "")
        canvas.showPage()
    canvas.save()
    return path


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_a_pdf_keeps_its_facts_and_pages_and_its_running_header_is_not_quoted(empty):
    path = write_pdf(empty.folder / "a.pdf", ["Holidays are booked ahead.", SENTENCE, "Otters may not be brought in."])
    (document,) = documents(path)
    assert (document.title, document.author, bool(document.date)) == ("Staff handbook", "People team", True)
    assert SENTENCE in prose(document)
    assert "Acme" not in prose(document)
    empty.add(path)
    chat = empty.chat()
    assert "a.pdf · p. 3 · People team" in chat("otters")["text"]
    assert "Acme internal" in chat("open 1")["text"]


def test_word_tables_and_insertions_are_read_in_order(tmp_path):
    made = docx.Document()
    made.add_heading("Menu")
    table = made.add_table(1, 2)
    table.cell(0, 0).text, table.cell(0, 1).text = "Soup", "€4"
    paragraph = made.add_paragraph(SENTENCE)
    for change, words in (("ins", " Added."), ("del", " Struck.")):
        run = paragraph.add_run(words).element
        run.addprevious(wrapper := docx.oxml.OxmlElement(f"w:{change}"))
        wrapper.append(run)
    made.save(tmp_path / "a.docx")
    assert documents(tmp_path / "a.docx")[0].content == f"Menu\n\n| Soup | €4 |\n\n{SENTENCE} Added."


def test_slides_keep_their_numbers_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    for title in ("Roadmap", "Risks"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Flood"
    slide.notes_slide.notes_text_frame.text = SENTENCE
    deck.save(tmp_path / "a.pptx")
    (document,) = documents(tmp_path / "a.pptx")
    assert document.title == "Roadmap"
    assert [document.page_at(document.content.index(each)) for each in ("Flood", SENTENCE)] == [2, 2]


def test_each_visible_sheet_is_a_table(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Tickets in 2024"],
        [],
        ["ID", "Subject", "Description", "Created"],
        [7, "Menu", SENTENCE, datetime.date(2024, 2, 1)],
    ):
        book.active.append(row)
    for name, state in (("Stock", "visible"), ("Pay", "hidden")):
        sheet = book.create_sheet(name)
        sheet.sheet_state = state
        sheet.append(["Item", "Count"])
        sheet.append(["Spoon", 12])
    book.save(tmp_path / "a.xlsx")
    ticket, stock = documents(tmp_path / "a.xlsx")
    assert (ticket.id, ticket.content, ticket.date) == ("7", f"Menu\n\n{SENTENCE}", datetime.date(2024, 2, 1))
    assert stock.text == "Item: Spoon; Count: 12"


@pytest.mark.parametrize("body", [f"<main><p>{SENTENCE}</p></main>", SENTENCE, f"<table><tr><td>{SENTENCE}</table>"])
def test_a_page_gives_its_main_text_however_short(tmp_path, body):
    page = f"<title>Menu</title><nav><a href=/>Home</a></nav><script>var x</script>{body}<footer>Imprint</footer>"
    (tmp_path / "a.HTML").write_text(page, encoding="cp1252")
    (document,) = documents(tmp_path / "a.HTML")
    assert (document.title, document.text.strip("| ")) == ("Menu", SENTENCE)


def test_restructured_text_keeps_sphinxs_content_and_includes_no_file(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    source = (
        f"Menu\n====\n\nCall :func:`brew` *now*.\n\n.. seealso::\n\n   {SENTENCE}\n\n.. include:: {tmp_path}/secret\n"
    )
    (tmp_path / "a.rst").write_text(source)
    assert documents(tmp_path / "a.rst")[0].content == f"Menu\n\nCall brew now.\n\n{SENTENCE}"


@pytest.mark.parametrize(
    ("tail", "subtype"),
    [
        ("\n\nBest regards,\nA. Sender\nHead of Lunch\n\nOn Monday, B wrote:\n> Where do we eat today?", "plain"),
        ("\n\n-----Original Message-----\nFrom: B\nSent: Monday\n\nWhere do we eat today?", "plain"),
        ("<blockquote><p>Where do we eat today?</p></blockquote>", "html"),
    ],
)
def test_mail_keeps_quotes_and_signatures_for_reading_only(tmp_path, tail, subtype):
    message = EmailMessage()
    message["Subject"], message["From"], message["Date"] = "Re: Café", "a@example.org", "Thu, 1 Feb 2024 10:00:00 +0000"
    message.set_content(SENTENCE + tail, subtype)
    message.add_attachment("Soup of the day", filename="menu.txt")
    (tmp_path / "a.eml").write_bytes(bytes(message))
    mail, attachment = documents(tmp_path / "a.eml")
    assert (mail.title, mail.author, mail.date) == ("Re: Café", "a@example.org", datetime.date(2024, 2, 1))
    assert (prose(mail), "Where do we eat" in mail.text, attachment.text) == (SENTENCE, True, "Soup of the day")
    (tmp_path / "a.mbox").write_bytes((b"From a@example.org Thu Feb  1 10:00:00 2024\n" + bytes(message) + b"\n") * 2)
    assert [each.text for each in documents(tmp_path / "a.mbox")] == [mail.text, attachment.text] * 2


EXPORT = {
    "channels.json": [{"id": "C1", "name": "general"}],
    "groups.json": [{"id": "G1", "name": "board"}],
    "users.json": [{"id": "U1", "name": "ada", "profile": {"real_name": "Ada"}}, {"id": "U2", "name": "bob"}],
    "general/2024-02-01.json": [
        {"type": "message", "subtype": "channel_join", "user": "U2", "ts": "1706700000.1", "text": "has joined"},
        {
            "type": "message",
            "user": "U1",
            "ts": "1706781600.1",
            "text": "<@U2> see <#C1> &amp; <https://x.example|this> :tada:",
        },
    ],
    "general/2024-02-02.json": [
        {"type": "message", "user": "U2", "ts": "1706868000.1", "thread_ts": "1706781600.1", "text": "Seen it."}
    ],
    "board/2024-02-01.json": [{"type": "message", "user": "U1", "ts": "1706781600.2", "text": "The merger is on."}],
    "D1/2024-02-01.json": [{"type": "message", "user": "U1", "ts": "1706781600.3", "text": "A private word."}],
}


@pytest.mark.parametrize("packed", [False, True])
def test_a_slack_export_in_a_larger_folder_gives_its_public_threads(empty, packed):
    members = {f"export/{name}": json.dumps(content) for name, content in EXPORT.items()}
    (drive := empty.folder / "drive").mkdir()
    if packed:
        (drive / "a.zip").write_bytes(zipped(members))
    else:
        zipfile.ZipFile(io.BytesIO(zipped(members))).extractall(drive)
    assert sum("not a public channel" in fault.reason for fault in empty.add(drive).faults) == 2
    (thread,) = empty.documents()
    assert (thread.text, thread.author) == ("@bob see #general & this\n\n[bob]\nSeen it.", "Ada")
    assert thread.date == datetime.date(2024, 2, 1)
    for private, count in ((True, 3), (False, 1)):
        empty.add(drive, options=Options(private_channels=private))
        assert len(empty.documents()) == count


def test_the_real_slack_export_has_no_markup_or_notices_left(shared):
    export = shared / "data" / "slack-export"
    texts = [each.text for channel in export.iterdir() if channel.is_dir() for each in documents(channel)]
    assert len(texts) > 964
    assert not [text for text in texts if "<@U" in text or "has joined the channel" in text]


def test_one_bad_file_stops_nothing_and_each_is_named_now_and_in_status(empty):
    (drive := empty.folder / "drive").mkdir()
    write_pdf(drive / "scan.pdf", [""])
    write_pdf(drive / "locked.pdf", [SENTENCE], encrypt="secret")
    (drive / "broken.docx").write_bytes(b"PK nonsense")
    (drive / "app.html").write_text("<script>render()</script>")
    (drive / "blank.txt").write_text("\n")
    (drive / "credentials.json").write_text('{"text": "hunter2"}')
    (drive / "setup.md").write_text("-----BEGIN RSA PRIVATE KEY-----\n" + "A" * 64)
    (drive / "mixed.zip").write_bytes(zipped({"bad.pdf": "no", "in/good.txt.gz": gzip.compress(SENTENCE.encode())}))
    (drive / "away.txt").symlink_to(write_pdf(empty.folder / "outside.pdf", [SENTENCE]))
    for hidden in (".notes.txt", ".git/a.txt", "node_modules/a.md", "env/pyvenv.cfg", "env/a.txt"):
        (drive / hidden).parent.mkdir(exist_ok=True)
        (drive / hidden).write_text(SENTENCE)
    run = empty.run("add", drive)
    assert run.stdout == 'Added 1 document to "documents", 9 skipped.\n'
    reasons = (
        "scan.pdf: has no text",
        "locked.pdf: encrypted",
        "broken.docx: cannot be read",
        "blank.txt: has no text",
    )
    for said in (run.stderr, empty.run("status").stdout):
        assert all(reason in said for reason in (*reasons, "mixed.zip/bad.pdf", "away.txt: a link", "private key"))


def test_bombs_and_deep_nesting_are_refused_within_the_parsers_limits(tmp_path):
    nothing, nested = b"\n" * (limits.FREELY_UNPACKED + 1), zipped({"a.txt": "deep"})
    for _ in range(limits.NESTING):
        nested = zipped({"a.zip": nested})
    files = {
        "a.zip": zipped({"a.txt": nothing}),
        "a.docx": zipped({"a": nothing}),
        "a.csv.gz": gzip.compress(b"a" * len(nothing)),
    }
    parser = Parser()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(SearchError, match="unpacks to over 200 times"):
            list(parser.read(str(tmp_path / name), Options()))
    (tmp_path / "deep.zip").write_bytes(nested)
    (fault,) = parser.read(str(tmp_path / "deep.zip"), Options())
    assert isinstance(fault, Fault)
    assert "nested more than 4" in fault.reason
    parser.close()


def test_a_parser_that_hangs_is_given_up_and_the_next_file_is_read(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "endless.txt")
    (tmp_path / "a.txt").write_text(SENTENCE)
    parser = Parser()
    with monkeypatch.context() as patch, pytest.raises(SearchError, match="took over 1 seconds"):
        patch.setattr(limits, "SILENT_SECONDS", 1)
        list(parser.read(str(tmp_path / "endless.txt"), Options()))
    assert [each.text for each in parser.read(str(tmp_path / "a.txt"), Options())] == [SENTENCE]
    parser.close()
