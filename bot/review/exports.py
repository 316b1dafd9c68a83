"""Transcripts as text, Markdown, JSON Lines and CSV."""

import csv
import json
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from bot.rendering.lines import plain_text
from bot.rendering.sheets import cell, escaped
from bot.rendering.sources import one_line
from bot.review.transcripts import Exchange, Transcripts

Record = dict[str, Any]

FIELDS = ("session", "user", "surface", "time", "message", "move", "kind", "total", "reply")
FIELDS_OF_REVIEW = ("milliseconds", "stages", "helpful", "flagged", "note")


def record(transcripts: Transcripts, each: Exchange) -> Record:
    answer, address = transcripts.replay(each), each.turn.address
    who = (each.session, address.user, address.surface, each.time.isoformat(timespec="seconds"))
    what = (each.turn.message, each.move.verb.value, answer.reply.type, answer.reply.total)
    review = (round(each.milliseconds, 1), each.stages, each.helpful, each.flagged, each.note)
    values = (*who, *what, plain_text(answer.reply, answer.sources), *review)
    return dict(zip((*FIELDS, *FIELDS_OF_REVIEW), values, strict=True))


def as_text(records: Iterable[Record], out: TextIO) -> None:
    for each in records:
        print(f"> {one_line(each['message'])}    [{_remarks(each)}]\n{each['reply']}\n", file=out)


def as_markdown(records: Iterable[Record], out: TextIO) -> None:
    """Replies are indented as code, in which nothing is markup."""
    session = None
    for each in records:
        if session != (session := each["session"]):
            print(f"# Session {session}: {escaped(one_line(each['user']))}, {each['surface']}\n", file=out)
        reply = "\n".join(f"    {line}" for line in each["reply"].splitlines())
        print(f"## {escaped(one_line(each['message']))}\n\n{escaped(_remarks(each))}\n\n{reply}\n", file=out)


def as_json_lines(records: Iterable[Record], out: TextIO) -> None:
    out.writelines(json.dumps(each) + "\n" for each in records)


def as_csv(records: Iterable[Record], out: TextIO) -> None:
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow((*FIELDS, *FIELDS_OF_REVIEW))
    writer.writerows([cell("" if value is None else str(value)) for value in each.values()] for each in records)


WRITERS: dict[str, Callable[[Iterable[Record], TextIO], None]] = {
    "markdown": as_markdown,
    "jsonl": as_json_lines,
    "csv": as_csv,
}


def _remarks(each: Record) -> str:
    rating = {True: "helpful", False: "not helpful", None: ""}[each["helpful"]]
    parts = (each["time"], f"{each['milliseconds']:.0f} ms", rating, "flagged" * each["flagged"], each["note"])
    return one_line(" · ".join(filter(None, parts)))
