"""How long jobs report progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the amount done and the total, if it is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report to nobody."""
