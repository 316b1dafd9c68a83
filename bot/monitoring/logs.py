"""Logs as one JSON object a line.

Our own messages are written to hold no token, query or document text. Those of libraries and of exceptions may hold
any of them, so unless details are asked for, a record has only where they came from.
"""

import datetime
import json
import logging
import traceback
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

LOG_FILE = "rescatter.log"
TURNS = logging.getLogger("bot.turns")
TURNS.setLevel(logging.INFO)  # for the metrics; each handler has its own level

_OURS = ("bot", "search", "kg")


class TurnFacts(NamedTuple):
    surface: str
    move: str
    reply: str
    seconds: float
    stages: Mapping[str, float]  # in milliseconds


def log_turn(facts: TurnFacts) -> None:
    TURNS.info("turn", extra={"turn": facts})


class JsonLines(logging.Formatter):
    def __init__(self, details: bool) -> None:
        super().__init__()
        self._details = details

    def format(self, record: logging.LogRecord) -> str:
        told = self._details or record.name.partition(".")[0] in _OURS
        entry: dict[str, object] = {
            "time": datetime.datetime.fromtimestamp(record.created, datetime.UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage() if told else f"{record.module}:{record.lineno}",
        }
        if facts := getattr(record, "turn", None):
            entry |= facts._asdict()
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            entry["error"] = f"{type(error).__name__}: {error}" if self._details else type(error).__name__
            entry["where"] = ["/".join(PurePath(each.filename).parts[-2:]) + f":{each.lineno}" for each in frames]
        return json.dumps(entry)


def log_to(handler: logging.Handler, level: str, details: bool) -> None:
    handler.setFormatter(JsonLines(details))
    handler.setLevel(level.upper())
    logging.getLogger().addHandler(handler)
