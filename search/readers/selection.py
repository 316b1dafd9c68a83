"""Which files of a folder or an archive are read, judged by their names."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from search.readers import UNKNOWN_FORMAT, module_for
from search.readers.reading import Options

Opener = Callable[[str], BinaryIO]

DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
SLACK_LISTS = frozenset({"channels.json", "groups.json", "dms.json", "mpims.json"})

_NOT_THE_TEAMS = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "venv", "vendor", "__pycache__"}
    | {"CVS", "_darcs", "__MACOSX", "$RECYCLE.BIN", "System Volume Information"}
)
_KEY_FILE = re.compile(
    r"id_(?:rsa|dsa|ecdsa|ed25519).*|.*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx|gpg|env)"
    r"|(?:.*[ _.-])?(?:credentials?|secrets?|passwords?|tokens?|(?:api|access|private)[ _-]?keys?|service[_-]account)"
    r"\.(?:json|txt|csv|xlsx)|client_secret.*\.json",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choice:
    name: str
    days: tuple[str, ...] = ()  # of a Slack channel, whose folder is one source
    objection: str | None = None
    doubtful: bool = False  # it might be wanted after all, so what was stored from it stays


def is_passed_over(name: str) -> bool:
    """Hidden files, lock files of Office, and version-control and dependency folders go unremarked."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in _NOT_THE_TEAMS


def objection(name: str) -> str | None:
    if _KEY_FILE.fullmatch(name):
        return "named like a file of keys or passwords; add it by its own path to include it"
    return None if module_for(name) else UNKNOWN_FORMAT


def select(names: Sequence[str], open_file: Opener, options: Options) -> Iterator[Choice]:
    """Names are paths with forward slashes."""
    folders = defaultdict(list)
    for name in sorted(names):
        if not any(map(is_passed_over, name.split("/"))):
            cut = name.rfind("/") + 1
            folders[name[:cut]].append(name[cut:])
    dated = {folder for folder, files in folders.items() if folder and any(map(DAY.fullmatch, files))}
    channels = {folder for folder in dated if SLACK_LISTS.intersection(folders.get(_parent(folder), ()))}
    public = {export: _public(export, folders[export], open_file) for export in set(map(_parent, channels))}
    for folder, files in folders.items():
        if folder in channels:
            yield _channel(folder, files, public[_parent(folder)], options)
        elif not folder.startswith(tuple(channels)):  # or it holds a channel's attachments
            own = (file for file in files if folder not in public or not file.endswith(".json"))  # not its user lists
            yield from (Choice(folder + file, objection=objection(file)) for file in own)


def _channel(folder: str, files: Sequence[str], public: set[str] | None, options: Options) -> Choice:
    name = folder.removesuffix("/")
    if options.private_channels or name.rpartition("/")[2] in (public or ()):
        return Choice(name, tuple(filter(DAY.fullmatch, files)))
    if public is None:
        return Choice(name, objection="channels.json cannot be read, so it may be private", doubtful=True)
    return Choice(name, objection="not a public channel; --private-channels includes it")


def _public(export: str, files: Sequence[str], open_file: Opener) -> set[str] | None:
    if "channels.json" not in files:
        return set()
    try:
        with open_file(f"{export}channels.json") as stream:
            return {channel["name"] for channel in json.load(stream) if not channel.get("is_private")}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _parent(folder: str) -> str:
    return folder[: folder.rfind("/", 0, -1) + 1]
