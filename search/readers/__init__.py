"""Files in, documents out. A new format is a module in this package with a `read` function, and a line in READERS."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from typing import BinaryIO

from search.documents import Document
from search.errors import SearchError
from search.readers import limits
from search.readers.faults import Fault
from search.readers.reading import Item, Options, Reading

# Modules are imported when their format is met: their libraries take seconds to load.
READERS = {
    "archives": (".zip", ".gz"),
    "delimited": (".csv", ".tsv", ".tab"),
    "html": (".html", ".htm", ".xhtml"),
    "json_records": (".json", ".jsonl", ".ndjson"),
    "mail": (".eml", ".mbox"),
    "markdown": (".md", ".markdown"),
    "pdf": (".pdf",),
    "plain": (".txt", ".text"),
    "restructured": (".rst",),
    "slides": (".pptx",),
    "spreadsheets": (".xlsx", ".xlsm", ".xls", ".ods"),
    "word": (".docx",),
}
UNKNOWN_FORMAT = "not a format that can be read"

_MODULES = {suffix: module for module, suffixes in READERS.items() for suffix in suffixes}
_BARE = frozenset({"readme", "changelog", "notes", "todo"})  # plain text that goes without a suffix
_CONTROLS = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\ufeff\ufffe\ud800-\udfff]")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z0-9+/]{40}")


def module_for(name: str) -> str | None:
    path = PurePath(name.lower())
    if path.suffix == ".gz" and not module_for(path.stem):
        return None
    return "plain" if path.name in _BARE else _MODULES.get(path.suffix)


def read(path: Path, options: Options | None = None, original: str | None = None) -> Iterator[Item]:
    """Yield a file's documents, and a fault for each record that cannot be one. An unreadable file raises.

    `original` is the address that the documents name, where the file is a copy.
    """
    reading = Reading(spelled(original or str(path)), options or Options())
    try:
        if path.is_dir():
            from search.readers.slack_export import read_channel

            yield from map(tidied, read_channel(partial(_open, path.parent), path.name, _days(path), reading))
            return
        if path.stat().st_size > limits.STREAMED_BYTES:
            raise SearchError(limits.too_large(limits.STREAMED_BYTES, "a file"))
        with path.open("rb") as stream:
            yield from map(tidied, read_stream(stream, path.name, reading))
    except OSError as error:
        raise Inaccessible(f"cannot be read ({error.strerror or error})") from error


class Inaccessible(SearchError):
    """The fault is not in the file's content, so it is worth trying again."""


def read_stream(stream: BinaryIO, name: str, reading: Reading) -> Iterator[Item]:
    if (module := module_for(name)) is None:
        raise SearchError(f"{UNKNOWN_FORMAT}; use {', '.join(sorted(_MODULES))}")
    try:
        yield from import_module(f"{__name__}.{module}").read(stream, replace(reading, name=name.lower()))
    except MemoryError:
        raise SearchError(f"takes over {limits.PARSER_MEMORY // limits.MEGABYTE:,} MB to parse") from None
    except SearchError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        if isinstance(error, OSError) and error.errno:
            raise
        cause = " ".join(str(error).split())[:100] or type(error).__name__
        raise SearchError(f"cannot be read as {PurePath(name).suffix}: it is damaged or encrypted ({cause})") from error


def read_part(stream: BinaryIO, name: str, reading: Reading) -> Iterator[Item]:
    """A member of an archive, or an attachment. One that cannot be read does not stop the others."""
    try:
        yield from read_stream(stream, name, reading.inside(name))
    except SearchError as error:
        yield Fault(f"{reading.source}/{name}", str(error))


def spelled(path: str) -> str:
    """A file's name may hold bytes that are no text."""
    return path.encode(errors="backslashreplace").decode()


def tidied(item: Item) -> Item:
    if not isinstance(item, Document):
        return replace(item, source=spelled(item.source), reason=spelled(item.reason))
    if len(item.content) > limits.DOCUMENT_BYTES:
        return Fault(item.source, limits.too_large(limits.DOCUMENT_BYTES, "one document"))
    if "PRIVATE KEY" in item.text and _PRIVATE_KEY.search(item.text):
        return Fault(item.source, "holds a private key", effect="skipped")
    title, author, link = (" ".join(_clean(each).split()) for each in (item.title, item.author, item.link))
    names = {"source": spelled(item.source), "id": spelled(item.id)}
    return Document(
        **names, title=title, text=_clean(item.text), date=item.date, metadata=item.metadata, author=author, link=link
    )


def _clean(text: str) -> str:
    return unicodedata.normalize(
        "NFC", _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\x0b", "\n").replace("\xa0", " "))
    )


def _open(folder: Path, name: str) -> BinaryIO:
    return (folder / name).open("rb")


def _days(folder: Path) -> list[str]:
    return [each.name for each in folder.iterdir() if not each.is_symlink()]
