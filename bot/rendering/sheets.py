"""Briefs and exports as Markdown or CSV, in which a document's words can only be words."""

import csv
import io
import re
from collections.abc import Iterator

from bot.rendering.sources import Sources, one_line
from bot.replies import Sheet, counted
from kg.cards import DBPEDIA_CREDIT
from kg.iris import DBR

EXTENSIONS = {"markdown": "md", "csv": "csv", "rdf": "ttl"}

_MARKUP = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)](?= )")
_FORMULA = ("=", "+", "-", "@")


def file_name(sheet: Sheet) -> str:
    return f"rescatter-{'saved' if sheet.saved else 'results'}.{EXTENSIONS[sheet.format or 'markdown']}"


def sheet_text(sheet: Sheet, sources: Sources) -> str:
    if sheet.format == "rdf":
        from bot.rendering.rdf import turtle  # rdflib is slow to import

        return "".join(f"# {line}\n" for line in filter(None, [sources.credit])) + turtle(sheet, sources)
    return _table(sheet, sources) if sheet.format == "csv" else "\n".join(_markdown(sheet, sources))


def sheet_bytes(sheet: Sheet, sources: Sources) -> bytes:
    """Excel needs the byte-order mark to read UTF-8."""
    return sheet_text(sheet, sources).encode("utf-8-sig" if sheet.format == "csv" else "utf-8")


def _markdown(sheet: Sheet, sources: Sources) -> Iterator[str]:
    if sheet.groups:
        trail = [escaped(sources.say(caption)) for caption in sheet.trail]
        total = counted(sum(card.size for card in sheet.groups), "document")
        yield from (f"# {trail[0]}", "", f"{total}. Trail: {' › '.join(trail)}", "")
    for card in sheet.groups:
        yield from (f"## {escaped(sources.label(card.label))} ({card.size:,})", "")
        yield from (f"- {escaped(sources.quote(each.quote))} [{each.number}]" for each in card.summary)
        yield ""
    if cited := {each.number: each.quote.key for card in sheet.groups for each in card.summary}:
        yield from ("## Sources", "", *(f"{number}. {_reference(key, sources)}" for number, key in cited.items()), "")
    if sheet.documents:
        yield from ("## Reading list" if sheet.saved else "## Documents", "")
        yield from (*(f"- {_reference(document.key, sources)}" for document in sheet.documents), "")
    yield from filter(None, [sources.credit])


def _reference(key: int, sources: Sources) -> str:
    return escaped(sources.title(key) + (f" ({sources.origin(key)})" if key in sources.headings else ""))


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: "\\" + match[0], text)


def _table(sheet: Sheet, sources: Sources) -> str:
    labels = {
        member.key: sources.label(card.label) for card in sheet.groups if card.number for member in card.documents
    }
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(
        ["rank", "title", "id", "source", "collection", "date", "group", *(["credit"] if sources.credit else [])]
    )
    for key, rank in sheet.documents:
        if heading := sources.headings.get(key):
            row = (sources.title(key), heading.id, heading.source, heading.collection, str(heading.date or ""))
            credit = [DBPEDIA_CREDIT if heading.id.startswith(DBR) else ""] if sources.credit else []
            writer.writerow([rank, *map(cell, (*row, labels.get(key, ""))), *credit])
    return out.getvalue()


def cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; after an apostrophe it is text."""
    line = one_line(text)
    return f"'{line}" if line.startswith(_FORMULA) else line
