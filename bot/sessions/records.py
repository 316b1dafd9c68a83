"""What goes into the session store and what comes out."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from bot.moves import Move
from bot.replies import Reply
from bot.steps import Step, new_id
from search.results import Result

MOVE, STEP, RESULT = TypeAdapter(Move), TypeAdapter(Step), TypeAdapter(Result)
REPLY: TypeAdapter[Reply] = TypeAdapter(Reply)


@dataclass(frozen=True)
class Address:
    """Names a session."""

    user: str
    surface: str
    thread: str = ""


@dataclass(frozen=True)
class Position:
    step: Step | None = None
    result: Result | None = None
    offer: Move | None = None


@dataclass(frozen=True)
class Outcome:
    """A move's reply, and everything that it changes."""

    reply: Reply
    step: Step | None = None  # to add to the tree and go to
    result: Result | None = None  # the new step's, if it made one
    revisit: str | None = None  # an existing step to go to
    offer: Move | None = None
    save: tuple[int, ...] = ()
    unsave: tuple[int, ...] = ()
    helpful: bool | None = None
    told: tuple[str, ...] = ()


@dataclass(frozen=True)
class Turn:
    message: str
    move: Move
    milliseconds: float
    stages: dict[str, float]
    collections: list[str]
    step: Step | None  # where it was made
    delivery: str | None = None
    clicked: str | None = None  # the token of the turn whose reply it was a click on
    token: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Recorded:
    """A stored turn."""

    address: Address
    token: str
    reply: Reply
    step: str | None
    offer: Move | None
    message: str


def dumped(adapter: TypeAdapter[Any], value: object) -> str | None:
    return None if value is None else adapter.dump_json(value).decode()
