"""Read the files that experiments take."""

import gzip
import random
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from search.documents import Document
from search.errors import SearchError
from search.readers import read


class Record(BaseModel):
    """A line of JSON with the fields that some experiment needs."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=Record)


def documents(file: Path, announce: Callable[[str], None]) -> list[Document]:
    """Those with any text, from any format that can be indexed."""
    try:
        found = list(read(file))
    except SearchError as error:
        raise SearchError(f"{file}: {error}. Check the file.") from error
    if not (kept := [each for each in found if isinstance(each, Document) and not each.blank]):
        raise SearchError(f"{file} has no documents with any text. Check the file.")
    if lost := sum(each.blank if isinstance(each, Document) else each.lost for each in found):
        announce(f"Empty or unreadable records skipped: {lost:,}.")
    return kept


def labelled(file: Path, field: str, announce: Callable[[str], None]) -> list[tuple[Document, str]]:
    found = documents(file, announce)
    pairs = [(each, str(label)) for each in found if (label := each.metadata.get(field)) not in (None, "")]
    if len({label for _, label in pairs}) < 2:
        raise SearchError(f'{file} has fewer than two classes in a field "{field}". Name the right one with --label.')
    if len(pairs) < len(found):
        announce(f"Records without a label skipped: {len(found) - len(pairs):,}.")
    return pairs


def records(file: Path, shape: type[Shape]) -> list[Shape]:
    try:
        data = file.read_bytes()
        lines = (gzip.decompress(data) if file.suffix.lower() == ".gz" else data).splitlines()
        found = [shape.model_validate_json(line) for line in lines if line.strip()]
    except (ValidationError, gzip.BadGzipFile, EOFError, zlib.error):
        found = []
    if not found:
        raise SearchError(f"Each line of {file} must be a JSON object with {', '.join(shape.model_fields)}. Check it.")
    return found


def sample(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """At most `size`, in their own order."""
    chosen = random.Random(seed).sample(range(len(items)), min(size or len(items), len(items)))
    return [items[at] for at in sorted(chosen)]
