"""Rows as records: find the header under any title lines, and name the cells by it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from search.readers.faults import Fault
from search.readers.fields import KNOWN, Numbered, plain

Row = tuple[int, Sequence[str]]  # with its line

_NOTHING = re.compile(r"\s*(?:```\w*)?")  # an empty row, or the fence of a table that was pasted from a chat

SEARCHED_ROWS = 30
LONGEST_NAME = 8  # words; a row with a longer cell is data


def records(rows: Iterable[Row | Fault], source: str) -> Iterator[Numbered | Fault]:
    filled = (row for row in rows if isinstance(row, Fault) or _NOTHING.fullmatch("".join(row[1])) is None)
    top = list(islice(filled, SEARCHED_ROWS))
    yield from (row for row in top if isinstance(row, Fault))
    opening = [row for row in top if not isinstance(row, Fault)]
    if not opening:
        return
    start, header = _header([cells for _, cells in opening])
    names = _named(header or [""] * max(len(cells) for _, cells in opening))
    for row in chain(opening[start:], filled):
        if isinstance(row, Fault):
            yield row
        elif header and any(map(str.strip, row[1][len(names) :])):
            yield Fault(source, f"{len(row[1])} cells under {len(names)} names; put its text in quotes", row[0])
        elif [cell.strip() for cell in row[1]] != header:  # it may be repeated on each page of a report
            yield row[0], dict(zip(names, row[1], strict=False))


def _header(rows: Sequence[Sequence[str]]) -> tuple[int, list[str] | None]:
    """Where the data starts, and the row of names above it, if there is one."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(counts)[len(counts) // 2]
    for at, row in enumerate(rows):
        cells = [cell.strip() for cell in row]
        known = sum(plain(cell) in KNOWN for cell in cells)
        if counts[at] >= usual or (known > 1 and 2 * counts[at] > usual):
            names = all(len(cell.split()) <= LONGEST_NAME and not cell.endswith((".", "。")) for cell in cells)
            if len(cells) == 1 and not known and any(plain(each[0]) in KNOWN for each in rows[at + 1 : at + 5]):
                continue
            worded = 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > counts[at]
            return (at + 1, cells) if known > 1 or (names and (known or worded) and rows[at + 1 :]) else (at, None)
    return 0, None


def _named(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, start=1):
        names.append(name if name and name not in names else f"{name or 'column'} {number}")
    return names
