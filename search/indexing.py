"""Bring a collection up to date with files and folders."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg.graph import Graph
from search.documents import Document
from search.encoders.cache import ModelCache
from search.errors import SearchError
from search.index.catalog import Catalog
from search.index.keys import Changes, Record, reconcile
from search.index.writer import CollectionWriter
from search.readers import read
from search.readers.faults import Fault
from search.readers.folders import files_under

BATCH_CHARACTERS = 300_000  # a few seconds of encoding: the progress bar moves, and writes are not tiny
CHECKPOINT_SECONDS = 120  # an interrupted run loses at most this much, or ten times what publishing takes

Progress = Callable[[str, int, int | None], None]  # a stage's name, how much of it is done, and of how much


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    empty: int = 0
    repeated_ids: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def documents(self) -> int:
        return self.added + self.changed + self.unchanged


@dataclass(frozen=True)
class Indexer:
    """The caller holds the index's write lock."""

    catalog: Catalog
    models: ModelCache
    encoder: str | None  # None takes the index's own, or for a new index the default
    graph: Graph | None

    def add(self, paths: Sequence[Path], collection: str, progress: Progress = lambda *_: None) -> Report:
        """Read everything once to see what changed, and again to encode only that."""
        roots = [_root(path) for path in paths]
        writer = CollectionWriter(self.catalog, collection, self.graph)
        stored = _by_source(writer)
        report = Report()
        plans = {}
        for path in _files(roots, report):
            if (changes := _plan(path, collection, stored.get(str(path), {}), report)) is not None:
                plans[path] = changes
        gone = [key for changes in plans.values() for key in changes.remove] + _vanished(roots, stored, plans)
        report.removed = len(gone)
        writer.roots.update(str(root) for root in roots if any(path.is_relative_to(root) for path in plans))
        self._write(writer, plans, progress)
        writer.remove(gone)
        writer.publish()
        return report

    def remove(self, paths: Sequence[Path], collection: str) -> int:
        """Take out the documents that came from these paths; with no paths, the whole collection."""
        writer = CollectionWriter(self.catalog, collection, self.graph)
        roots = [path.expanduser().resolve() for path in paths]
        sources = _by_source(writer).items()
        keys = [key for source, records in sources if not roots or _under(source, roots) for key in records]
        writer.roots = {root for root in writer.roots if not _under(root, roots)}
        writer.remove(keys)
        writer.publish()
        return len(keys)

    def relink(self) -> int:
        """Link the stored documents to the current graph, and count them."""
        collections = self.catalog.state().collections
        for name in collections:
            CollectionWriter(self.catalog, name, self.graph).publish()
        return sum(state.documents for state in collections.values())

    def _write(self, writer: CollectionWriter, plans: dict[Path, Changes], progress: Progress) -> None:
        total, done = sum(len(changes.write) for changes in plans.values()), 0
        replaced = {key for changes in plans.values() for key in changes.replaced}
        if not total:
            return
        encoder, identity = self.models.for_indexing(self.encoder, self.catalog.state().encoder)
        progress("Indexing", done, total)
        checkpoint = time.monotonic() + CHECKPOINT_SECONDS
        for batch in _batches(_planned(plans)):
            writer.remove([key for key in batch if key in replaced])
            writer.add(batch, encoder, identity)
            progress("Indexing", done := done + len(batch), total)
            if (now := time.monotonic()) > checkpoint and done < total:
                writer.publish()
                checkpoint = time.monotonic() + max(CHECKPOINT_SECONDS, 10 * (time.monotonic() - now))


def _root(path: Path) -> Path:
    if not path.expanduser().exists():
        raise SearchError(f"There is no file or folder at {path}. Check the path.")
    return path.expanduser().resolve()


def _under(source: str, roots: Sequence[Path]) -> bool:
    return any(Path(source).is_relative_to(root) for root in roots)


def _files(roots: Sequence[Path], report: Report) -> list[Path]:
    found = dict.fromkeys(item for root in roots for item in files_under(root))
    report.faults.extend(item for item in found if isinstance(item, Fault))
    return [item for item in found if isinstance(item, Path)]


def _by_source(writer: CollectionWriter) -> dict[str, dict[int, Record]]:
    sources: defaultdict[str, dict[int, Record]] = defaultdict(dict)
    for key, source, *record in zip(*writer.stored().to_pydict().values(), strict=True):
        sources[source][key] = Record(*record)
    return dict(sources)


def _plan(path: Path, collection: str, stored: dict[int, Record], report: Report) -> Changes | None:
    """None for a file that cannot be read, which keeps the documents it had."""
    records, faults, empty = [], [], 0
    try:
        for item in read(path):
            if isinstance(item, Fault):
                faults.append(item)
            elif item.blank:
                empty += 1
            else:
                records.append(Record(item.id, item.digest, item.revision))
    except SearchError as error:
        report.faults.append(Fault(str(path), str(error)))
        return None
    changes = reconcile(collection, str(path), records, stored)
    if any(fault.lost for fault in faults):
        changes.remove.clear()  # what seems deleted may be the very lines that could not be read
    report.faults.extend(faults)
    report.repeated_ids.extend(changes.repeated_ids)
    report.empty += empty
    report.added += len(changes.write) - len(changes.replaced)
    report.changed += len(changes.replaced)
    report.unchanged += len(records) - len(changes.write)
    return changes


def _vanished(roots: Sequence[Path], stored: dict[str, dict[int, Record]], plans: dict[Path, Changes]) -> list[int]:
    """Documents whose files were deleted. A folder with nothing readable may be an unmounted drive, and loses none."""
    mounted = [root for root in roots if any(path.is_relative_to(root) for path in plans)]
    missing = (source for source in stored if Path(source) not in plans and _under(source, mounted))
    return [key for source in missing if _is_deleted(Path(source)) for key in stored[source]]


def _is_deleted(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _planned(plans: dict[Path, Changes]) -> Iterator[tuple[int, Document]]:
    for path, changes in plans.items():
        if not changes.write:
            continue
        documents = (item for item in read(path) if isinstance(item, Document) and not item.blank)
        for position, document in enumerate(documents):
            if planned := changes.write.get(position):
                key, record = planned
                if record != (document.id, document.digest, document.revision):
                    raise SearchError(f"{path} changed while it was being read. Add it again.")
                yield key, document


def _batches(documents: Iterable[tuple[int, Document]]) -> Iterator[dict[int, Document]]:
    batch, size = {}, 0
    for key, document in documents:
        batch[key] = document
        size += len(document.content) + 100  # even the shortest text costs an encoder call
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
