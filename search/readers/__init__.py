"""Files in, documents out. A new format is a function in this package and a line in READERS."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, cast

from search.documents import Document
from search.errors import SearchError
from search.readers.faults import Fault
from search.readers.records import read_json_lines
from search.readers.texts import read_markdown, read_text

Reader = Callable[[BinaryIO, str], Iterator[Document | Fault]]

READERS: dict[str, Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".txt": read_text,
    ".text": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
}


def reader_for(path: Path) -> Reader | None:
    return READERS.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def read(path: Path) -> Iterator[Document | Fault]:
    """Yield a file's documents, and a fault for each record that cannot be one. An unreadable file raises."""
    reader = reader_for(path)
    if reader is None:
        raise SearchError(f"not a format that can be read; use {', '.join(READERS)}, gzipped or not")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield from reader(cast(BinaryIO, stream), str(path))
    except (OSError, EOFError, zlib.error) as error:
        raise SearchError(f"cannot be read ({getattr(error, 'strerror', None) or error})") from error
