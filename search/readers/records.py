"""JSON Lines: one object, one document."""

import io
import json
from collections.abc import Iterator, Mapping
from functools import partial
from typing import BinaryIO

from search.digests import digest
from search.documents import Document
from search.errors import SearchError
from search.readers.dates import parse_date
from search.readers.decoding import MOST_BYTES, TOO_LARGE, encoding_of
from search.readers.faults import Fault

# Field names in any letter case, the preferred first.
ID_FIELDS = ("id", "_id")
TITLE_FIELDS = ("title", "subject", "headline")
TEXT_FIELDS = ("text", "body", "content", "contents", "abstract", "description")
AUTHOR_FIELDS = ("author", "from", "creator")
LINK_FIELDS = ("url", "link", "permalink")
DATE_FIELDS = ("date", "published", "created", "created_at", "timestamp")

_SAMPLE_LINES = 200


def read_json_lines(stream: BinaryIO, source: str) -> Iterator[Document | Fault]:
    lines = io.TextIOWrapper(stream, _encoding(stream), errors="replace")
    for number, line in enumerate(iter(partial(lines.readline, MOST_BYTES + 1), ""), start=1):
        if len(line) > MOST_BYTES:
            raise SearchError(f"line {number} is {TOO_LARGE}")
        if line.isspace():
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield from _documents(record, source, number)
        else:
            yield Fault(source, "not a JSON object; write one whole object on each line", number)


def _encoding(stream: BinaryIO) -> str:
    """Only lines outside ASCII say anything about the encoding, and the first may come late in a large file."""
    sample = []
    for line in iter(partial(stream.readline, 1 << 20), b""):
        if not line.isascii() or b"\0" in line:
            sample.append(line)
            if len(sample) == _SAMPLE_LINES:
                break
    stream.seek(0)
    return encoding_of(b"".join(sample)) or "utf-8"


def _documents(record: dict[str, object], source: str, line: int) -> Iterator[Document | Fault]:
    names = {name.strip().lower(): name for name in record}
    if record and not names.keys() & {*TITLE_FIELDS, *TEXT_FIELDS}:
        yield Fault(source, f'no "title" or "text" field among {", ".join(list(record)[:6])[:80]}; rename one', line)
        return
    used = [
        _choose(record, names, fields) for fields in (ID_FIELDS, TITLE_FIELDS, TEXT_FIELDS, AUTHOR_FIELDS, LINK_FIELDS)
    ]
    own_id, title, text, author, link = (_as_text(record[name]) if name else "" for name in used)
    date_field = _choose(record, names, DATE_FIELDS)
    try:
        date = parse_date(record[date_field]) if date_field else None
    except ValueError as error:
        date = None
        yield Fault(source, str(error), line, lost=False)
    metadata = {name: value for name, value in record.items() if name not in used}
    # Without an id, the content names the record: a line number would shift when a row is inserted.
    yield Document(
        source, own_id or f"{digest(title, text):016x}", " ".join(title.split()), text, date, metadata, author, link
    )


def _choose(record: Mapping[str, object], names: Mapping[str, str], fields: tuple[str, ...]) -> str | None:
    return next((names[field] for field in fields if field in names and record[names[field]] not in (None, "")), None)


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(_as_text(part) for part in value if isinstance(part, str | int | float))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.replace("\r\n", "\n").encode(errors="replace").decode()  # JSON can spell half a surrogate pair
