"""Decide which stored document each record of a source is, so that a key never comes to mean another one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from search.digests import digest


class Record(NamedTuple):
    id: str
    digest: int
    revision: int


@dataclass(frozen=True)
class Changes:
    write: dict[int, tuple[int, Record]]  # by position in the source, each record to store and its key
    replaced: set[int]  # keys among those that are already in use
    remove: list[int]
    repeated_ids: list[str]


def reconcile(collection: str, source: str, records: Sequence[Record], stored: dict[int, Record]) -> Changes:
    """A record is a stored document if id and content agree, or if its id is the only one of its kind on both sides."""
    by_content = defaultdict(list)
    for key, record in sorted(stored.items()):
        by_content[record[:2]].append(key)
    keys = {at: by_content[record[:2]].pop() for at, record in enumerate(records) if by_content.get(record[:2])}
    now, before = Counter(record.id for record in records), Counter(record.id for record in stored.values())
    only = {record.id: key for key, record in stored.items() if before[record.id] == 1}
    taken = set(stored)
    serials: defaultdict[Record, count[int]] = defaultdict(count)
    for at, record in enumerate(records):
        if at in keys:
            continue
        if now[record.id] == 1 and before[record.id] <= 1:
            keys[at] = only.get(record.id) or digest(collection, source, record.id)
        else:
            parts = (collection, source, record.id, str(record.digest))
            keys[at] = next(key for n in serials[record] if (key := digest(*parts, str(n))) not in taken)
            taken.add(keys[at])
    write = {at: (key, records[at]) for at, key in keys.items() if stored.get(key) != records[at]}
    return Changes(
        write,
        stored.keys() & (key for key, _ in write.values()),
        sorted(stored.keys() - keys.values()),
        [own_id for own_id, times in now.items() if times > 1],
    )
