"""What a reader has to say besides its documents."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Fault:
    source: str
    reason: str
    line: int | None = None
    # Unread: it may hold documents, so those stored from it stay. Skipped: it holds none that are wanted.
    # Kept: without the faulty field. Read: no fault at all, but a choice that the user should know of.
    effect: Literal["unread", "skipped", "kept", "read"] = "unread"

    @property
    def lost(self) -> bool:
        return self.effect in ("unread", "skipped")

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.reason}"
