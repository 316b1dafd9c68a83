"""Loading RDF files: each becomes a source, the tables are made from all sources, and the result is published."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from kg import layout, parsing
from kg.core import Core
from kg.errors import GraphError
from kg.files import RdfFile, discover, uncompressed
from kg.index.tables import write_tables
from kg.layout import Manifest, Source
from kg.progress import Progress, silent
from kg.sources import ingest


@dataclass(frozen=True)
class LoadReport:
    """The whole graph's size after a load, and what that load did with each file."""

    version: str
    triples: int
    entities: int
    names: int
    files: dict[Path, int]  # triples from each file of this load
    bad_lines: dict[Path, int]  # only the files that had any
    skipped: dict[Path, str]  # with the reason
    notices: list[str]  # one line each, for the user


def load(
    paths: Sequence[Path], folder: Path, progress: Progress = silent, core: int | None = None, date: str | None = None
) -> LoadReport:
    """Add RDF files, or folders of them, to the graph in `folder`. A file loaded before is replaced.

    `core` keeps only that many of these files' DBpedia entities, the best linked. `date` is the dumps' date, for
    files that do not state one. A named file that cannot be read fails the load; one found in a folder is skipped.
    """
    if core is not None and core < 1:
        raise GraphError("The core needs at least one entity; give a larger size.")
    with _writing(folder, progress):
        files, skipped = discover(paths, folder)
        before = _current(folder)
        earlier = before.sources if before else []
        kept = Core.choose(_survey(files, progress), core, folder) if core else None
        loaded = _read_all(files, earlier, folder, kept, skipped, progress)
        if not loaded:
            reasons = [skipped[file.path] for file in files]
            where = ", ".join(map(str, paths)) or "nothing"
            raise GraphError(reasons[0] if reasons else f"No RDF files in {where}; name Turtle, RDF/XML or the like.")
        loaded = [replace(source, date=source.date or date) for source in loaded]
        sources = [source for source in earlier if not _superseded(source, loaded, paths)] + loaded
        manifest = _publish(folder, sources, before, progress)
    return _report(manifest, loaded, skipped)


def unload(paths: Sequence[Path], folder: Path, progress: Progress = silent) -> LoadReport:
    """Take out whatever was loaded from these files or folders. They need not exist any more."""
    with _writing(folder, progress):
        before = _current(folder)
        earlier = before.sources if before else []
        sources = [source for source in earlier if not _under(source, paths)]
        if len(sources) == len(earlier):
            raise GraphError(f"Nothing was loaded from {', '.join(map(str, paths))}; check the path.")
        return _report(_publish(folder, sources, before, progress), [], {})


@contextmanager
def _writing(folder: Path, progress: Progress) -> Iterator[None]:
    """Be the folder's only writer, and leave nothing unfinished in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / layout.LOAD_LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress("Waiting for another load", 0, None)
            lock.acquire()
        try:
            layout.sweep(folder)
            yield
        finally:
            with suppress(OSError, GraphError):
                layout.sweep(folder)
            lock.release()
    except OSError as error:
        raise GraphError(f"Cannot load into {folder} ({error}); check permissions and free space.") from error


def _current(folder: Path) -> Manifest | None:
    version = layout.published(folder)
    return Manifest.read(folder, version) if version else None


def _batches(files: Sequence[RdfFile], file: RdfFile, stage: str, progress: Progress) -> Iterator[parsing.Batch]:
    """One file's batches, with progress in bytes over all the files."""
    sizes = [each.path.stat().st_size for each in files]
    done = sum(sizes[: files.index(file)])
    progress(stage, done, sum(sizes))
    for batch in parsing.batches(file):
        yield batch
        progress(stage, done + batch.position, sum(sizes))


def _survey(files: Sequence[RdfFile], progress: Progress) -> Iterator[parsing.Batch]:
    for file in files:
        with suppress(GraphError):  # reported when the file is read again
            yield from _batches(files, file, "Choosing the core", progress)


def _read_all(
    files: Sequence[RdfFile],
    earlier: Sequence[Source],
    folder: Path,
    core: Core | None,
    skipped: dict[Path, str],
    progress: Progress,
) -> list[Source]:
    cut = core.digest if core else ""
    unchanged = {source.digest: source for source in earlier if source.core == cut}
    loaded: dict[str, Source] = {}
    for file in files:
        digest = file.digest()
        if digest in loaded:
            skipped[file.path] = f"a copy of {Path(loaded[digest].path).name}"
        elif digest in unchanged:
            loaded[digest] = replace(unchanged[digest], path=str(file.path))
        else:
            batches = _batches(files, file, "Reading triples", progress)
            try:
                loaded[digest] = ingest(file, map(core.trim, batches) if core else batches, folder, digest, cut)
            except GraphError as error:
                if file.named:
                    raise
                skipped[file.path] = str(error)
    return list(loaded.values())


def _under(source: Source, paths: Sequence[Path]) -> bool:
    return any(Path(source.path).is_relative_to(path.resolve()) for path in paths)


def _superseded(source: Source, loaded: Sequence[Source], paths: Sequence[Path]) -> bool:
    """Whether a source was loaded again, perhaps moved or compressed, or has left a folder that was."""
    path = Path(source.path)
    again = any(new.digest == source.digest or uncompressed(Path(new.path)) == uncompressed(path) for new in loaded)
    return again or (_under(source, paths) and not path.exists())


def _publish(folder: Path, sources: list[Source], before: Manifest | None, progress: Progress) -> Manifest:
    sources = sorted(sources, key=lambda source: source.path)
    if before and before.sources == sources:
        return before
    version = layout.new_id()
    entities, names = write_tables(folder, sources, layout.version_folder(folder, version), progress)
    manifest = Manifest(version, sources, entities, names)
    layout.publish(folder, manifest)
    return manifest


def _report(manifest: Manifest, loaded: Sequence[Source], skipped: dict[Path, str]) -> LoadReport:
    notices = [
        f"{Path(source.path).name} imports {iri}, which was not fetched; download it and load it too if you need it."
        for source in loaded
        for iri in source.imports
    ]
    files = {Path(source.path): source.triples for source in loaded}
    bad_lines = {Path(source.path): source.bad_lines for source in loaded if source.bad_lines}
    counts = manifest.triples, manifest.entities, manifest.names
    return LoadReport(manifest.version, *counts, files, bad_lines, skipped, notices)
