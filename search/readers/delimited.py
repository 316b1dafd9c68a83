"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from search.readers import limits
from search.readers.decoding import lines_of
from search.readers.faults import Fault
from search.readers.fields import KNOWN, documents, plain
from search.readers.reading import Item, Reading
from search.readers.tables import Row, records

SEPARATORS = "\t;,|"
SAMPLE_LINES = 200
ONE_COLUMN = "\x1f"

csv.field_size_limit(limits.DOCUMENT_BYTES)


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    lines = lines_of(stream)
    head = list(islice(lines, SAMPLE_LINES))
    if head and head[0].lower().startswith("sep="):  # Excel's note of the separator
        head[0] = "\n"
    fits = {separator: _fit(head, separator) for separator in SEPARATORS}
    separator = max(fits, key=fits.__getitem__) if max(fits.values()) > 0.5 else ONE_COLUMN
    # Tab-separated files seldom quote, and then a cell may simply begin with a quotation mark.
    bare = separator == "\t" and _fit(head, separator, csv.QUOTE_NONE) >= fits[separator] and not _quotes(head)
    rows = _rows(chain(head, lines), separator, csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL, reading.source)
    yield from documents(records(rows, reading.source), reading)


def _fit(lines: Sequence[str], separator: str, quoting: int = csv.QUOTE_MINIMAL) -> float:
    """The share of rows that it cuts into the usual number of cells; and 1 more if it brings out known names."""
    rows = [row[1] for row in _rows(lines, separator, quoting, "") if not isinstance(row, Fault) and any(row[1])]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    named = any(len(row) > 1 and sum(plain(cell) in KNOWN for cell in row) > 1 for row in rows[:20])
    alone = bool(rows) and len(rows[0]) == 1 and plain(rows[0][0]) in KNOWN
    return 0 if alone and not named else max(widths.values(), default=0) / max(len(rows), 1) + named


def _quotes(lines: Sequence[str]) -> bool:
    """Whether every cell that opens with a quotation mark closes with one."""
    cells = [cell for line in lines for cell in line.rstrip("\n").split("\t") if cell.startswith('"')]
    return bool(cells) and all(len(cell) > 1 and cell.endswith('"') for cell in cells)


def _rows(lines: Iterable[str], separator: str, quoting: int, source: str) -> Iterator[Row | Fault]:
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Fault(source, f"its quotation marks do not match, up to line {reader.line_num} ({error})", line)
