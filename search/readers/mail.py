"""A message or a mailbox. Each message is a document, and so is each attachment that can be read."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import BinaryIO

from search.digests import digest
from search.readers import read_part
from search.readers.decoding import decoded
from search.readers.faults import Fault
from search.readers.reading import Item, Reading, whole
from search.readers.selection import objection

_ENVELOPE = re.compile(rb"From \S+ .*\d\d:\d\d")
_ESCAPED = re.compile(rb"^>(>*From )")


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    if reading.name.endswith(".eml"):
        yield from _message(whole(stream), reading, boxed=False)
        return
    for line, data in _split(stream):
        try:
            yield from _message(data, reading, boxed=True)
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
            yield Fault(reading.source, f"a message cannot be read ({type(error).__name__})", line)


def _split(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The mailbox module needs a file of its own, which a member of an archive is not."""
    first, lines = 1, list[bytes]()
    for number, line in enumerate((line for chunk in stream for line in chunk.splitlines(keepends=True)), start=1):
        if _ENVELOPE.match(line.removeprefix(b"\xef\xbb\xbf")):
            yield from [(first, b"".join(lines))] if any(map(bytes.strip, lines)) else ()
            first, lines = number, []
        else:
            lines.append(_ESCAPED.sub(rb"\1", line))
    yield first, b"".join(lines)


def _message(data: bytes, reading: Reading, boxed: bool) -> Iterator[Item]:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved again by an editor
        data = decoded(io.BytesIO(data)).encode()
    message = message_from_bytes(data.lstrip(), policy=policy.default)
    subject, text = str(message["subject"] or ""), _body(message).strip()
    sent = message["date"].datetime if message["date"] else None
    document = reading.document(subject, text, sent, str(message["from"] or ""))
    own_id = str(message["message-id"] or "").strip("<> \t") or f"{digest(subject, text, str(sent)):016x}"
    yield replace(document, id=own_id, title=subject) if boxed else document
    holder = replace(reading, source=f"{reading.source}/{own_id}") if boxed else reading
    for part in message.walk():
        if (name := part.get_filename()) and part.get_content_maintype() not in ("image", "message", "multipart"):
            if reason := objection(name):
                yield Fault(f"{holder.source}/{name}", reason, effect="skipped")
            elif isinstance(content := part.get_payload(decode=True), bytes):
                yield from read_part(io.BytesIO(content), name, holder)


def _body(message: EmailMessage) -> str:
    if (part := message.get_body(("plain", "html"))) is None:
        return ""
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    try:
        text = payload.decode(part.get_content_charset("ascii"))
    except (LookupError, UnicodeDecodeError):  # what it declares is missing or wrong
        text = decoded(io.BytesIO(payload))
    if part.get_content_subtype() == "html":
        from search.readers.html import all_text

        return all_text(text)
    return text
