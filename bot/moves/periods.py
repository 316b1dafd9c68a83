"""Date filters as people type them: `since 2004`, `before march 2021`, `between 2019 and 2021`."""

import calendar
import datetime
import re

from search.queries import Filter

_MONTHS = {
    name.lower(): number for names in (calendar.month_name, calendar.month_abbr) for number, name in enumerate(names)
}
_ISO = re.compile(r"(?P<year>[12]\d{3})(?:[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?)?")
_DAY_FIRST = re.compile(r"(?:(?P<day>\d\d?) )?(?P<month>[a-z]+),? (?P<year>[12]\d{3})")
_MONTH_FIRST = re.compile(r"(?P<month>[a-z]+) (?P<day>\d\d?),? (?P<year>[12]\d{3})")
_BOTH_ENDS = re.compile(r"(?:between|from) (.+) (?:and|to|until) (.+)")
_ONE_END = re.compile(r"(since|from|after|before|until|in|during) (.+)")


def date_filter(text: str) -> Filter | None:
    if both := _BOTH_ENDS.fullmatch(text):
        first, last = _period(both[1]), _period(both[2])
        return Filter(since=first[0], before=last[1]) if first and last else None
    if not (one := _ONE_END.fullmatch(text)) or not (period := _period(one[2])):
        return None
    start, end = period
    since = {"since": start, "from": start, "after": end, "in": start, "during": start}.get(one[1])
    return Filter(since=since, before={"before": start, "until": end, "in": end, "during": end}.get(one[1]))


def _period(text: str) -> tuple[datetime.date, datetime.date] | None:
    """A year, month or day: its first day, and the day after its last."""
    if not (match := _ISO.fullmatch(text) or _DAY_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text)):
        return None
    try:
        month = _MONTHS.get(match["month"]) or int(match["month"] or 1)
        start = datetime.date(int(match["year"]), month, int(match["day"] or 1))
    except ValueError:
        return None
    if not match["month"]:
        return start, start.replace(year=start.year + 1)
    return start, start + datetime.timedelta(1 if match["day"] else calendar.monthrange(start.year, month)[1])
