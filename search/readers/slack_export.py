"""One channel of a Slack export. A thread is a document, and so is a message outside any."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from search.documents import Document
from search.errors import SearchError
from search.readers import limits
from search.readers.dates import date_or_none
from search.readers.decoding import decoded
from search.readers.faults import Fault
from search.readers.reading import Item, Reading
from search.readers.selection import DAY, Opener
from search.readers.slack_markup import unmarked

Message = dict[str, Any]

_SAID = (None, "thread_broadcast", "file_share", "file_comment", "me_message", "bot_message")
# Old exports word an upload as a sentence around the file's address, which can carry an access token.
_UPLOAD = re.compile(
    r"^<@[^>]*> (?:uploaded a file:|shared a file:|commented on .*?file) <[^|>]*\|?([^>]*)>(?: and commented)?"
)
_TOKEN = re.compile(r"[?&](?:amp;)?t=xox[\w-]+|xox[a-z]-[\w-]{10,}")
_EMOJI = re.compile(r"(?<![\w:]):[a-z+][\w+-]*:(?::[\w-]+:)*")


def read_channel(
    open_file: Opener, channel: str, files: Sequence[str], reading: Reading, export: str = ""
) -> Iterator[Item]:
    """A reply lies in the file of its own day, so the whole channel is read before any thread is complete."""
    names: dict[str, str] = {}
    for listing in ("channels.json", "org_users.json", "users.json"):
        with suppress(OSError, KeyError, ValueError, SearchError):
            names |= {each["id"]: _name(each) for each in _load(open_file, export + listing)}
    threads: defaultdict[str, dict[str, Message]] = defaultdict(dict)
    for day in sorted(filter(DAY.fullmatch, files)):
        try:
            for message in _load(open_file, f"{export}{channel}/{day}"):
                if message.get("subtype") in _SAID and "ts" in message:
                    threads[str(message.get("thread_ts") or message["ts"])][str(message["ts"])] = message
        except (ValueError, SearchError) as error:
            yield Fault(f"{reading.source}/{day}", f"not a list of Slack messages ({str(error)[:80]})")
    for root, messages in threads.items():
        said = [(_speaker(each, names), _text(each, names)) for _, each in sorted(messages.items())]
        text = "\n\n".join([said[0][1], *(f"[{speaker}]\n{words}" for speaker, words in said[1:] if words)]).strip()
        yield Document(
            reading.source, f"{channel}/{root}", "", text, date_or_none(root), {"channel": channel}, said[0][0]
        )


def _load(open_file: Opener, name: str) -> list[Message]:
    with open_file(name) as stream:
        listed = json.loads(decoded(stream, limits.WHOLE_BYTES))
    if not isinstance(listed, list):
        raise ValueError("no list")
    return [each for each in listed if isinstance(each, dict)]


def _name(person: Message) -> str:
    profile = person.get("profile") or person
    return str(profile.get("display_name") or profile.get("real_name") or person.get("name") or "")


def _speaker(message: Message, names: Mapping[str, str]) -> str:
    own = _name(message.get("user_profile") or {}) or message.get("username") or message.get("user") or "someone"
    return names.get(message.get("user", "")) or str(own)


def _text(message: Message, names: Mapping[str, str]) -> str:
    text = _UPLOAD.sub(r"\1", _TOKEN.sub("", str(message.get("text") or "")))
    titles = [str(each.get("title") or "") for each in (*message.get("files", ()), *message.get("attachments", ()))]
    return "\n\n".join(filter(None, [_EMOJI.sub("", unmarked(text, names)).strip(), *titles]))
