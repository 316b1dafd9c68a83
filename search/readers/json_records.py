"""JSON Lines, which streams; and JSON that holds a list of records. Either may go by the other's suffix."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from search.errors import SearchError
from search.readers import limits
from search.readers.decoding import lines_of
from search.readers.faults import Fault
from search.readers.fields import TEXT, Numbered, Record, documents, plain
from search.readers.reading import Item, Reading

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r"\s*(?:\[|\{\s*$)")
_GAP = re.compile(r"[\s,]*")
_TEXT = frozenset(chain(*TEXT))
DEEPEST = 3  # of objects around the records, and of objects inside one


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    lines = lines_of(stream)
    head = list(islice(lines, 50))
    filled = [line for line in head if not line.isspace()]
    if len(filled) == 0 or (len(filled) > 1 and _is_by_line(filled[0], reading.name)):
        records = _by_line(chain(head, lines), reading.source)
    else:
        records = _whole(chain(head, lines), reading)
    yield from documents(records, reading)


def _is_by_line(first: str, name: str) -> bool:
    return _object(first) is not None or not (name.endswith(".json") or _OPENING.match(first))


def _by_line(lines: Iterable[str], source: str) -> Iterator[Numbered | Fault]:
    for number, line in enumerate(lines, start=1):
        if line.isspace():
            continue
        if (record := _object(line)) is not None:
            yield number, _flat(record)
        else:
            yield Fault(source, "not a JSON object; write one whole object on each line", number)


def _object(line: str) -> Record | None:
    try:
        record = _DECODER.decode(line.lstrip("\ufeff").rstrip(", \n"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _whole(lines: Iterable[str], reading: Reading) -> Iterator[Numbered | Fault]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > limits.WHOLE_BYTES // 2:
            raise SearchError(limits.too_large(limits.WHOLE_BYTES // 2, "JSON") + ", or save it as JSON Lines")
    text, values, at = "".join(parts).strip(), [], 0
    while at < len(text):
        try:
            value, at = _DECODER.raw_decode(text, at)
        except ValueError as error:
            raise SearchError(
                f"not JSON ({error}); write a list of objects, or one whole object on each line"
            ) from None
        values.append(value)
        at = _GAP.match(text, at).end()  # type: ignore[union-attr]
    found = _records(values[0] if len(values) == 1 else values, DEEPEST)
    if (
        not found
        and isinstance(values[0], dict)
        and (reading.options.text_fields or not reading.name.endswith(".json"))
    ):
        found = [values[0]]
    if not found:
        yield Fault(reading.source, "holds no list of records, and no text field", effect="skipped")
    if any(each.get("type") == "message" and "ts" in each for each in found[:20]):
        raise SearchError("a day of a Slack conversation; add its whole export, which says what is public")
    yield from ((None, _flat(record)) for record in found)


def _records(value: object, depth: int) -> list[Record]:
    """A lone object counts only with a field named as text, which settings and tokens lack."""
    if isinstance(value, list):
        return [each if isinstance(each, dict) else {"text": each} for each in value if isinstance(each, dict | str)]
    if not isinstance(value, dict) or not depth:
        return []
    inner = {name: _records(each, depth - 1) for name, each in value.items() if _holds_objects(each)}
    longest = max(inner.values(), key=len, default=[])
    own_text = any(plain(name) in _TEXT and isinstance(each, str) for name, each in value.items())
    if own_text and not any(_TEXT.intersection(map(plain, record)) for record in longest[:5]):
        return [value]
    if len(inner) == len(value) and all(
        isinstance(each, dict) and inner[name] == [each] for name, each in value.items()
    ):
        return [{"id": name, **each} for name, each in value.items()]
    return longest


def _holds_objects(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(each, dict) for each in value[:5]))


def _flat(record: Record, depth: int = DEEPEST) -> Record:
    flat: dict[str, object] = {}
    for name, value in record.items():
        if isinstance(value, dict) and depth and plain(name) not in _TEXT:
            flat |= {f"{name}.{inner}": each for inner, each in _flat(value, depth - 1).items()}
        else:
            flat[name] = value
    return flat
