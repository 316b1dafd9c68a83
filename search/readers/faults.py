"""What a reader could not use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    source: str
    reason: str
    line: int | None = None
    lost: bool = True  # False when the record was kept without the faulty field

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.reason}"
