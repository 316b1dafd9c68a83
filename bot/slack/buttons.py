"""Buttons, and the moves that their clicks stand for. A button holds all that it needs, so it outlives the process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.moves import Move, Verb

Element = dict[str, Any]

_OF_TICKED = ("gather", "show")


@dataclass(frozen=True)
class Pressed:
    text: str  # what typing it would be
    turn: str | None = None
    move: Move | None = None


def button(label: str, text: str, turn: str, primary: bool = False) -> Element:
    return _button(label, f"move:{text}", value=turn) | ({"style": "primary"} if primary else {})


def resume(step: str) -> Element:
    return _button("Resume", "resume", value=step)


def read(key: int) -> Element:
    return _button("Open", "read", value=str(key))


def link(url: str) -> Element:
    return _button("Link", "link", url=url)


def checkboxes(labels: Sequence[tuple[int, str]]) -> Element:
    options = [{"text": {"type": "plain_text", "text": label}, "value": str(number)} for number, label in labels]
    return {"type": "checkboxes", "action_id": f"groups:{labels[0][0]}", "options": options}


def pressed(action: Element, state: dict[str, Any]) -> Pressed | None:
    """None for a tick or a link, which Slack reports too."""
    kind, _, text = action["action_id"].partition(":")
    value = action.get("value", "")
    if kind == "resume":
        return Pressed("resume", move=Move(Verb.REVISIT, text=value))
    if kind == "read" and value.isdigit():
        return Pressed("open", move=Move(Verb.READ, (int(value), 0)))
    if kind != "move":
        return None
    boxes = (box for block in state.get("values", {}).values() for box in block.values())
    ticked = sorted(int(option["value"]) for box in boxes for option in box.get("selected_options") or ())
    if text == "gather" and not ticked:
        return Pressed(text, value, Move(Verb.HINT, text="Tick one or more groups, then press Gather."))
    return Pressed(" ".join([text, *map(str, ticked)]) if text in _OF_TICKED else text, value)


def _button(label: str, action: str, **fields: str) -> Element:
    return {"type": "button", "text": {"type": "plain_text", "text": label}, "action_id": action, **fields}
