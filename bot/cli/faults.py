"""Say what was skipped, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from bot.cli.console import say
from bot.errors import BotError

if TYPE_CHECKING:
    from search.indexing import Report
    from search.readers.faults import Fault

NAMED_FILES, NAMED_LINES = 50, 10  # for one reason, and of one file; the rest are counted


def tell_faults(report: "Report") -> None:
    """If nothing at all could be read, the first cause is the command's error."""
    unread = [*report.failures, *(fault for fault in report.faults if fault.effect == "unread")]
    if unread and not report.documents and not report.empty and not report.removed:
        others = [fault for fault in report.faults if fault.lost and fault.source != unread[0].source]
        for line in fault_lines(others):
            say(line)
        raise BotError(f"No documents could be read. {unread[0]}.")
    for line in fault_lines(report.faults):
        say(line)
    if repeated := list(dict.fromkeys(report.repeated_ids)):
        say(f"Repeated ids, every record kept ({len(repeated):,}): {', '.join(repeated[:NAMED_LINES])}"[:400])


def fault_lines(faults: Iterable["Fault"], everything: bool = False) -> Iterator[str]:
    kinds = defaultdict(list)
    for fault in faults:
        verb = "Skipped" if fault.lost else fault.effect.title()
        kinds[verb, fault.source if fault.line else fault.reason].append(fault)
    for (verb, _), same in kinds.items():
        named = len(same) if everything else NAMED_LINES if same[0].line or not same[0].lost else NAMED_FILES
        yield from (f"{verb} {fault}" for fault in same[:named])
        if len(same) > named:
            yield f"... and {len(same) - named:,} more like it. See them with: rescatter status --all"
