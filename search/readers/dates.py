"""Dates as records spell them."""

import datetime
import re
from collections.abc import Sequence

from dateutil import parser

_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # seconds or milliseconds, 1973 to 2286
_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")  # a spreadsheet's count of days, 1954 to 2064
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_YEAR_FIRST = re.compile(r"\d{4}")
_HAS_YEAR = re.compile(r"\d{4}|\d\d?[-/. ]\w+[-/. ]\d\d")
_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_FIRST_DAY = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)


def parse_date(value: object, day_first: bool | None = None) -> datetime.date | None:
    """Read a date; a missing month or day is the first. Raises ValueError where it would take a guess."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    if epoch := _EPOCH.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(epoch[1]), datetime.UTC).date()
    if serial := _SERIAL.fullmatch(text):
        return _SPREADSHEET_EPOCH + datetime.timedelta(int(serial[1]))
    orders = (False,) if _YEAR_FIRST.match(text) else (False, True) if day_first is None else (day_first,)
    try:
        readings = {
            parser.parse(text[:80], default=_FIRST_DAY, dayfirst=order, ignoretz=True).date() for order in orders
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) == 1 and _HAS_YEAR.search(text):
        return readings.pop()
    cause = "could be day or month first" if len(readings) == 2 else "is not a date"
    raise ValueError(f'"{text[:40]}" {cause}, so the document has no date; write it as YYYY-MM-DD')


def date_or_none(value: object) -> datetime.date | None:
    """For a date that a program wrote, where the user could correct nothing."""
    try:
        return parse_date(value)
    except ValueError:
        return None


def day_first(column: Sequence[object]) -> bool | None:
    """Whether a column's dates put the day first, if those that can be read only one way agree."""
    pairs = [(int(found[1]), int(found[2])) for value in column if (found := _NUMERIC.match(str(value).strip()))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None
