"""Decide which stored document each record of a source is, so that a key never comes to mean another one."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from search.digests import digest
from search.documents import Document


class Record(NamedTuple):
    name: int
    digest: int
    revision: int


@dataclass(frozen=True)
class Changes:
    write: dict[int, int]  # by position in the source, the key of each record to store
    remove: list[int]


def record_of(document: Document, origin: str) -> Record:
    """Its name is its place in the file and its id, and so stays the same when the file is moved."""
    name = digest(document.source.removeprefix(origin), "" if document.id == document.source else document.id)
    return Record(name, document.digest, document.revision)


def reconcile(
    collection: str, origin: str, records: Sequence[Record], stored: dict[int, Record], taken: Container[int] = ()
) -> Changes:
    """A record is a stored document if name and content agree, or if no other has its name on either side."""
    by_content = defaultdict(list)
    for key, record in sorted(stored.items()):
        by_content[record[:2]].append(key)
    keys = {at: by_content[record[:2]].pop() for at, record in enumerate(records) if by_content.get(record[:2])}
    now, before = Counter(record.name for record in records), Counter(record.name for record in stored.values())
    only = {record.name: key for key, record in stored.items() if before[record.name] == 1}
    serials: defaultdict[tuple[int, int], count[int]] = defaultdict(count)
    for at, record in enumerate(records):
        alone = now[record.name] == 1 and before[record.name] <= 1
        if at not in keys and alone and record.name in only:
            keys[at] = only[record.name]
        elif at not in keys:
            parts = (collection, origin, str(record.name), "" if alone else str(record.digest))
            fresh = (digest(*parts, str(n)) for n in (count() if alone else serials[record[:2]]))
            keys[at] = next(key for key in fresh if key not in stored and key not in taken)
    write = {at: key for at, key in keys.items() if stored.get(key) != records[at]}
    return Changes(write, sorted(stored.keys() - keys.values()))
