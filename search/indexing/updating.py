"""One run of `add` or `sync` over a collection: list, read what has changed, encode that, then apply deletions."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from search.digests import digest
from search.documents import Document
from search.errors import SearchError
from search.index.catalog import is_under
from search.index.keys import Changes, Record, reconcile, record_of
from search.index.rows import Filed
from search.index.sources import Source
from search.index.writer import BATCH_CHARACTERS, weight
from search.indexing.drafts import Draft
from search.indexing.reports import Progress, Report
from search.readers import Inaccessible, limits, spelled
from search.readers.faults import Fault
from search.readers.folders import Listed, listing
from search.readers.isolation import is_site
from search.readers.reading import Options

MOST_FAULTS = 100  # that are named for one file, of each effect; the rest are counted


class Update:
    def __init__(self, draft: Draft, progress: Progress) -> None:
        self._draft, self._progress, self._report = draft, progress, Report()
        self._batch: dict[int, Filed] = {}
        self._replaced: list[int] = []
        self._weight = 0
        self._read: dict[str, Source] = {}  # sources whose last documents are still in the batch
        self._gone: list[int] = []

    def run(self, roots: Sequence[str]) -> Report:
        draft, report = self._draft, self._report
        for root in roots:  # what was added from inside another folder, and has gone, is that folder's to delete
            if (
                not is_site(root)
                and not Path(root).exists()
                and any(is_under(root, each) for each in roots if each != root)
            ):
                del draft.roots[root]
        roots = [root for root in roots if root in draft.roots]
        listed, vanished = dict[str, Listed](), set[str]()
        for root in roots:
            self._survey(root, listed, vanished)
        due = [each for address, each in listed.items() if not self._is_current(address, each)]
        for address in listed.keys() - {spelled(each.address) for each in due}:
            self._count(draft.sources[address], unchanged=draft.sources[address].documents)
        moved_from = {draft.sources[each].likeness: each for each in vanished if draft.sources[each].likeness}
        done, total = 0, sum(each.size for each in due)
        with closing(draft.workshop.reader([(each, self._options(each)) for each in due])) as self._reader:
            for each in due:
                before = None if spelled(each.address) in draft.sources else moved_from.pop(each.likeness, None)
                for share in self._take(each, before):
                    self._progress("Indexing", done + int(share * each.size), total or None)
                done += each.size
        self._flush()
        for address in vanished:
            self._gone += self._stored.get(address, ()) if draft.sources.pop(address).documents else ()
        report.removed += len(self._gone)
        draft.writer.remove(self._gone)
        self._record_failures(roots)
        draft.publish()
        report.faults.sort(key=lambda fault: fault.source)
        return report

    def _survey(self, root: str, listed: dict[str, Listed], vanished: set[str]) -> None:
        """What cannot be listed may be on a drive that is not mounted, and loses no document."""
        draft = self._draft
        own = {address: each for address, each in draft.sources.items() if draft.root_of(address) == root}
        try:
            found = [Listed(root)] if is_site(root) else list(listing(Path(root), draft.roots[root].options))
            if not found and any(each.documents for each in own.values()):
                raise OSError(0, "it is empty; if that is meant, use rescatter remove")
        except OSError as error:
            self._report.failures.append(Fault(root, f"cannot be read ({error.strerror}), so nothing was deleted"))
            return
        unread = [each.source for each in found if isinstance(each, Fault) and each.effect == "unread"]
        present = set()
        for each in found:
            address = spelled(each.address) if isinstance(each, Listed) else each.source
            if draft.root_of(address) != root or any(rule.covers(address, None) for rule in draft.exclusions):
                continue
            present.add(address)
            if isinstance(each, Listed):
                listed[address] = replace(each, stamp=each.stamp and self._stamp(address, each, root))
                continue
            self._report.faults.append(each)
            kept = own[address].documents if address in own else 0
            if kept and each.effect == "skipped":
                self._gone += self._stored.pop(address, ())
            draft.sources[address] = Source(documents=0 if each.effect == "skipped" else kept, faults=(each,))
        for address in own.keys() - present:
            if not any(is_under(address, each) for each in unread) and not (
                own[address].mounted and _unmounted(address, root)
            ):
                vanished.add(address)

    def _stamp(self, address: str, listed: Listed, root: str) -> int:
        exclusions = [each for each in self._draft.exclusions if is_under(each.address, address) or each.id]
        return digest(str(listed.stamp), repr(self._draft.roots[root].options), repr(exclusions))

    def _options(self, listed: Listed) -> Options:
        return self._draft.roots[self._draft.root_of(spelled(listed.address)) or ""].options

    def _is_current(self, address: str, listed: Listed) -> bool:
        return (
            bool(listed.stamp) and address in self._draft.sources and self._draft.sources[address].stamp == listed.stamp
        )

    @cached_property
    def _stored(self) -> dict[str, dict[int, Record]]:
        origins: defaultdict[str, dict[int, Record]] = defaultdict(dict)
        for batch in self._draft.writer.stored(("key", "origin", *Record._fields)).to_batches(10_000):
            for key, origin, *record in zip(*batch.to_pydict().values(), strict=True):
                origins[origin][key] = Record(*record)
        return dict(origins)

    @cached_property
    def _keys(self) -> set[int]:
        return set(self._draft.writer.stored(("key",))["key"].to_pylist())

    def _take(self, listed: Listed, moved_from: str | None) -> Iterator[float]:
        """Bring one source's documents up to date, yielding the share that is done."""
        origin, report = spelled(listed.address), self._report
        source = Source(listed.stamp, listed.likeness, listed.mounted)
        folder = self._draft.catalog.scratch
        with tempfile.SpooledTemporaryFile(8 * limits.MEGABYTE, dir=str(folder) if folder else None) as spool:
            try:
                source, records = self._parse(listed, source, spool)
            except SearchError as error:
                stamp = 0 if isinstance(error, Inaccessible) else source.stamp
                kept, faults = len(self._stored.get(origin, ())), (Fault(origin, str(error)),)
                self._read[origin] = replace(source, stamp=stamp, documents=kept, faults=faults, failed=True)
                return report.faults.extend(faults)
            self._draft.sources[origin] = replace(
                source, stamp=0, documents=len(records) + 1
            )  # as a checkpoint finds it
            stored = self._stored.pop(moved_from or "", {}) | self._stored.pop(origin, {})
            changes = reconcile(self._draft.name, origin, records, stored, self._keys)
            doubtful = any(fault.effect == "unread" for fault in source.faults) and not moved_from
            removed = [] if doubtful else changes.remove  # what seems deleted may be just what could not be read
            spool.seek(0)
            yield from self._write(spool, origin, changes, bool(moved_from))
        self._replaced += removed
        report.removed += len(removed)
        self._read[origin] = replace(source, documents=len(records) + len(changes.remove) - len(removed))
        self._count(source, unchanged=len(records) - len(changes.write))

    def _parse(self, listed: Listed, source: Source, spool: IO[bytes]) -> tuple[Source, list[Record]]:
        origin, records, names, empty = spelled(listed.address), [], set(), 0
        faults: defaultdict[str, list[Fault]] = defaultdict(list)
        for item in self._reader.read(listed.address, self._options(listed)):
            if isinstance(item, Fault):
                _note(faults[item.effect], item, origin)
            elif item.blank:
                empty += 1
            elif not any(each.covers(item.source, item.id) for each in self._draft.exclusions):
                records.append(record := record_of(item, origin))
                if record.name in names:
                    self._report.repeated_ids.append(item.id)
                names.add(record.name)
                pickle.dump(item, spool)
        if not records and not faults["unread"] and not faults["skipped"] and not self._draft.exclusions:
            faults["skipped"], empty = [Fault(origin, "has no text", effect="skipped")], 0
        found = tuple(each for same in faults.values() for each in same)
        return replace(source, empty=empty, faults=found, failed=bool(faults["unread"]) and not records), records

    def _write(self, spool: IO[bytes], origin: str, changes: Changes, moved: bool) -> Iterator[float]:
        report, done = self._report, 0
        for position in range(max(changes.write, default=-1) + 1):
            document: Document = pickle.load(spool)
            if (key := changes.write.get(position)) is None:
                continue
            if key in self._keys:
                self._replaced.append(key)
                report.moved, report.changed = report.moved + moved, report.changed + (not moved)
            else:
                self._keys.add(key)
                report.added += 1
            self._batch[key] = Filed(document, origin, self._draft.publication)
            self._weight, done = self._weight + weight(document), done + 1
            if self._weight >= BATCH_CHARACTERS:
                self._flush()
                self._draft.checkpoints.reach(partial(self._draft.publish, final=False))
                yield done / len(changes.write)

    def _flush(self) -> None:
        draft = self._draft
        if self._batch:
            draft.writer.add(self._batch, draft.encoder, self._replaced)
        else:
            draft.writer.remove(self._replaced)
        draft.sources |= self._read
        self._batch, self._replaced, self._weight, self._read = {}, [], 0, {}

    def _count(self, source: Source, unchanged: int) -> None:
        self._report.unchanged += unchanged
        self._report.empty += source.empty
        self._report.faults += source.faults

    def _record_failures(self, roots: Sequence[str]) -> None:
        """A file or site that was added by itself fails as a whole. One that has never given anything is dropped."""
        draft, report = self._draft, self._report
        for root in roots:
            source = draft.sources.get(root, Source())
            failure = next((each for each in report.failures if each.source == root), None)
            if source.failed and not failure:
                report.failures.append(failure := next(each for each in source.faults if each.effect == "unread"))
            draft.roots[root] = replace(draft.roots[root], problem=failure.reason if failure else "")
            if source.failed and not source.documents:
                draft.forget([root])


def _note(faults: list[Fault], fault: Fault, origin: str) -> None:
    if len(faults) < MOST_FAULTS or not fault.line:
        faults.append(fault)
    elif faults[-1].line:
        faults.append(Fault(origin, f"has more lines like those, from line {fault.line}", effect=fault.effect))


def _unmounted(address: str, root: str) -> bool:
    """Whether what is left of its path lies on the root's own device."""
    remaining = next(folder for folder in Path(address).parents if folder.exists())
    return remaining.stat().st_dev == Path(root).stat().st_dev
