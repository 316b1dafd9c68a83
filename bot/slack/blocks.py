"""A reply as a Slack message.

All text is `plain_text`, in which nothing is markup, a link or a mention. Quotations shrink until the message fits.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bot.dialog.manager import Answer
from bot.rendering.lines import cite, footnotes, group_size, plain_text, trail_text
from bot.rendering.sources import Sources, inert, one_line
from bot.replies import Documents, Groups, Reading, Related, Sheet
from bot.slack import buttons

Block = dict[str, Any]

# Slack's limits. That on all the blocks together is not documented, and has been met at 11,341 characters.
MOST_BLOCKS, MOST_CHARACTERS, SECTION, CONTEXT, OPTION, OPTIONS, FALLBACK = 50, 9_900, 3_000, 2_000, 75, 10, 3_000
QUOTE_LENGTHS = (400, 250, 150, 80, 40, 0)

_BRACKET = re.compile(r"<(?=[!@#]|\w+:)")


def message_of(answer: Answer, heard: str, rated: bool) -> dict[str, Any]:
    """Only a brief can be too long even so, as it is never cut."""
    text = clipped(escaped(plain_text(answer.reply, answer.sources)), FALLBACK)
    for longest in QUOTE_LENGTHS:
        if fits(message := {"text": text, "blocks": [*context(heard[:200]), *_blocks(answer, longest, rated)]}):
            return message
    return message if isinstance(answer.reply, Sheet) else {"text": text}


def fits(message: dict[str, Any]) -> bool:
    blocks = message.get("blocks", [])
    size = _units(json.dumps(blocks, ensure_ascii=False))
    return len(blocks) <= MOST_BLOCKS and size <= MOST_CHARACTERS


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def clipped(text: str, longest: int) -> str:
    if _units(text) <= longest:
        return text
    return text.encode("utf-16-le")[: 2 * longest - 2].decode("utf-16-le", "ignore") + "…"


def plain(text: str, longest: int = SECTION) -> dict[str, Any]:
    """A word joiner after a bracket keeps it literal even where Slack would make text of the blocks."""
    literal = _BRACKET.sub("<\u2060", inert(text)).strip() or "…"
    return {"type": "plain_text", "text": clipped(literal, longest), "emoji": False}


def section(text: str, accessory: buttons.Element | None = None) -> Block:
    return {"type": "section", "text": plain(text)} | ({"accessory": accessory} if accessory else {})


def context(*lines: str) -> list[Block]:
    text = "\n".join(filter(None, lines))
    return [{"type": "context", "elements": [plain(text, CONTEXT)]}] if text else []


def _blocks(answer: Answer, longest: int, rated: bool) -> Iterator[Block]:
    reply, sources = answer.reply, answer.sources
    turn = answer.turn.token if answer.turn else ""
    choices = []
    if isinstance(reply, Groups | Documents | Reading):
        yield section(one_line(sources.say(reply.lead), 300 + longest))
        if not isinstance(reply, Reading):
            yield from context(one_line(trail_text(reply.trail, sources), 150 + longest))
    if isinstance(reply, Groups):
        yield from _groups(reply, sources, longest)
        choices += [buttons.button("Gather", "gather", turn, primary=True), buttons.button("Show", "show", turn)]
    elif isinstance(reply, Documents):
        yield from _documents(reply, sources, longest, turn)
    elif isinstance(reply, Reading):
        yield from context(sources.facts(reply.document.key, reply.page))
        yield from _sections(sources.verbatim(reply.page) or sources.quote(reply.page))
        choices += [buttons.button("Save", "save", turn), buttons.button("Similar", "like this", turn)]
        choices += map(buttons.link, filter(None, [sources.link(reply.document.key)]))
    else:
        yield from _sections(plain_text(reply, sources, small_print=False))
    if isinstance(reply, Related):
        choices += (buttons.button(str(at), str(at), turn) for at in range(1, len(reply.topics) + 1))
    if isinstance(reply, Documents | Reading) and reply.more:
        choices.append(buttons.button("More", "more", turn))
    if isinstance(reply, Groups | Documents | Reading | Related):
        choices.append(buttons.button("Back", "back", turn))
    if answer.turn and answer.turn.offer:
        choices.append(buttons.button("Yes", "yes", turn))
    if rated:
        choices += [buttons.button("Helpful", "helpful", turn), buttons.button("Not helpful", "not helpful", turn)]
    yield from context(*(one_line(note, 200 + longest) for note in (*footnotes(reply, sources), reply.hint)))
    if choices:
        yield {"type": "actions", "elements": choices}


def _groups(reply: Groups, sources: Sources, longest: int) -> Iterator[Block]:
    """With no room for summaries, the checkboxes are all there is."""
    labels = []
    for card in reply.groups:
        name, size = f"{card.number}. {sources.label(card.label)}", f" ({group_size(card, sources)})"
        labels.append((card.number, plain(f"{clipped(name, OPTION - 15)} ({card.size:,})", OPTION)["text"]))
        if longest:
            yield section(one_line(name + size, 200))
            yield from context(*(sources.quote(each.quote, longest) + cite(each, sources)[0] for each in card.summary))
    boxes = [buttons.checkboxes(labels[at : at + OPTIONS]) for at in range(0, len(labels), OPTIONS)]
    yield {"type": "actions", "block_id": "groups", "elements": boxes}


def _documents(reply: Documents, sources: Sources, longest: int, turn: str) -> Iterator[Block]:
    for card in reply.cards:
        copies = f" (×{card.copies})" if card.copies > 1 else ""
        title = f"{card.number}. {one_line(sources.title(card.key), 60 + longest)}{copies}"
        excerpt = sources.quote(card.excerpt, longest * (2 if reply.cited else 1)) if card.excerpt and longest else ""
        yield section(title, buttons.button("Open", f"open {card.number}", turn))
        yield from context(excerpt, one_line(sources.facts(card.key, card.excerpt), longest) if longest else "")
        links = [sources.link(card.key)] if longest else []
        choices = [buttons.button("Save", f"save {card.number}", turn), *map(buttons.link, filter(None, links))]
        yield {"type": "actions", "elements": choices}


def _sections(text: str) -> Sequence[Block]:
    """Cut at line ends where there are any. Each character may count twice, or gain a word joiner."""
    parts = re.findall(rf"(?s).{{1,{SECTION // 2}}}(?:\n|\Z)|.{{1,{SECTION // 2 - 1}}}\s|.{{1,{SECTION // 2}}}", text)
    return [section(part) for part in parts if part.strip()]


def _units(text: str) -> int:
    """Slack may count as JavaScript does, with two for an emoji."""
    return len(text.encode("utf-16-le")) // 2
