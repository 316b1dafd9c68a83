"""What indexing tells its user."""

from collections.abc import Callable
from dataclasses import dataclass, field

from search.readers.faults import Fault

Progress = Callable[[str, int, int | None], None]  # a stage's name, how much of it is done, and of how much


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    moved: int = 0
    unchanged: int = 0
    removed: int = 0
    empty: int = 0
    repeated_ids: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    failures: list[Fault] = field(default_factory=list)  # of whole paths that were added

    @property
    def documents(self) -> int:
        return self.added + self.changed + self.moved + self.unchanged
