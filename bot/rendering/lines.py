"""Lay a reply out as styled lines, which the terminal colours and plain text does not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.rendering.sheets import sheet_text
from bot.rendering.sources import Sources, inert, one_line
from bot.replies import (
    Citation,
    DocumentCard,
    Documents,
    EntityCard,
    Failure,
    GroupCard,
    Groups,
    Notice,
    Reading,
    Related,
    Reply,
    Sheet,
    Text,
)
from search.excerpts import EXCERPT_CHARACTERS
from search.text.words import words

Style = Literal["plain", "strong", "faint", "match", "problem"]
Span = tuple[str, Style]

SENTENCE_CHARACTERS = 500
CITED_TITLE_CHARACTERS = 45
ABSTRACT_CHARACTERS = 900
UNDATED = "The graph's date is unknown"


@dataclass(frozen=True)
class Line:
    spans: Sequence[Span] = ()
    marker: str = ""  # a number or bullet in the margin
    indent: int = 0


def plain_text(reply: Reply, sources: Sources, small_print: bool = True) -> str:
    chosen = lines(reply, sources) if small_print else body(reply, sources)
    return "\n".join(line.marker.ljust(line.indent) + "".join(text for text, _ in line.spans) for line in chosen)


def lines(reply: Reply, sources: Sources) -> Iterator[Line]:
    yield from body(reply, sources)
    yield from (Line([(note, "faint")]) for note in footnotes(reply, sources))
    if reply.hint:
        yield Line([(inert(reply.hint), "faint")])


def body(reply: Reply, sources: Sources) -> Iterator[Line]:
    if reply.lead:
        style: Style = "problem" if isinstance(reply, Failure) else "plain" if isinstance(reply, Notice) else "strong"
        yield Line([(sources.say(reply.lead), style)])
    if isinstance(reply, Groups | Documents) and reply.trail:
        yield Line([(trail_text(reply.trail, sources), "faint")])
    if isinstance(reply, Groups):
        yield from _groups(reply, sources)
    elif isinstance(reply, Documents):
        for card in reply.cards:
            yield from _document(card, reply, sources)
    elif isinstance(reply, Reading):
        yield from _reading(reply, sources)
    elif isinstance(reply, Notice):
        width = max((len(item.marker) for item in reply.items), default=0) + 3
        yield from (Line([(sources.say(item.text), "plain")], f" {item.marker}", width) for item in reply.items)
    elif isinstance(reply, EntityCard):
        yield from _entity(reply)
    elif isinstance(reply, Related):
        for number, topic in enumerate(reply.topics, start=1):
            reason = f": {one_line(topic.reason)}"
            spans: list[Span] = [
                (one_line(topic.name), "strong"),
                (reason, "plain"),
                (f" ({topic.documents:,})", "faint"),
            ]
            yield Line(spans, f"{number:2}", 4)
    elif isinstance(reply, Sheet) and reply.format is None:
        yield from (Line([(row, "plain")]) for row in sheet_text(reply, sources).splitlines())


def footnotes(reply: Reply, sources: Sources) -> list[str]:
    """The small print, which every surface shows."""
    notes = list(reply.notes)
    if reply.topics and not isinstance(reply, Related):
        named = (topic.name + (f" ({topic.documents:,})" if topic.documents else "") for topic in reply.topics)
        notes.insert(0, f"Entities: {' · '.join(named)}")
    if isinstance(reply, EntityCard):
        notes.append(f"From {reply.credit}. {f'The graph dates from {reply.date}' if reply.date else UNDATED}.")
    elif not isinstance(reply, Sheet):
        notes.append(sources.credit)
    return [one_line(note) for note in notes if note]


def group_size(card: GroupCard, sources: Sources) -> str:
    where = sources.collections(card.documents, card.size)
    return f"{card.size:,}{': ' if where[:1].isdigit() else ' '}{where}".strip()


def _entity(card: EntityCard) -> Iterator[Line]:
    if card.abstract:
        yield Line([(one_line(card.abstract, ABSTRACT_CHARACTERS), "plain")])
    for relation, values in card.facts:
        yield Line([(f"{one_line(relation)}: ", "faint"), (one_line(", ".join(values)), "plain")], " ·", 4)


def trail_text(trail: Sequence[Text], sources: Sources) -> str:
    return " › ".join(map(sources.say, trail))


def _groups(reply: Groups, sources: Sources) -> Iterator[Line]:
    for card in reply.groups:
        yield Line(
            [(sources.label(card.label), "strong"), (f" ({group_size(card, sources)})", "faint")], f"{card.number:2}", 4
        )
        for citation in card.summary:
            yield Line([(sources.quote(citation.quote, SENTENCE_CHARACTERS), "plain"), cite(citation, sources)], "", 4)


def cite(citation: Citation, sources: Sources) -> Span:
    """The title follows, unless the sentence is the title or all there is."""
    title = sources.title(citation.quote.key)
    if sources.quote(citation.quote).startswith(title.removesuffix(" …")):
        return f" [{citation.number}]", "faint"
    where = ", ".join(filter(None, [one_line(title, CITED_TITLE_CHARACTERS), sources.page(citation.quote)]))
    return f" [{citation.number}: {where}]", "faint"


def _document(card: DocumentCard, reply: Documents, sources: Sources) -> Iterator[Line]:
    title = sources.title(card.key)
    facts = f"  {sources.facts(card.key, card.excerpt)}" if card.key in sources.headings else ""
    longest = 2 * SENTENCE_CHARACTERS if reply.cited else EXCERPT_CHARACTERS
    excerpt = sources.quote(card.excerpt, longest) if card.excerpt else ""
    if reply.cited:
        yield Line(highlighted(excerpt, reply.terms), f"[{card.number}]", 4)
        yield Line([(title + facts, "faint")], "", 4)
        return
    marker = f"{card.number:2}"
    copies = f" (×{card.copies})" if card.copies > 1 else ""
    yield Line([(title, "strong"), (copies, "plain"), (facts, "faint")], marker, len(marker) + 2)
    if excerpt and excerpt != title:
        yield Line(highlighted(excerpt, reply.terms), "", len(marker) + 2)


def _reading(reply: Reading, sources: Sources) -> Iterator[Line]:
    if reply.document.key in sources.headings:
        yield Line(
            [
                (
                    " · ".join(
                        filter(None, [sources.facts(reply.document.key, reply.page), sources.link(reply.document.key)])
                    ),
                    "faint",
                )
            ]
        )
    text = sources.verbatim(reply.page)
    for row in ("", *inert(sources.quote(reply.page) if text is None else text).strip("\n").split("\n"), ""):
        yield Line(highlighted(row, reply.terms))


def highlighted(text: str, terms: Sequence[int]) -> list[Span]:
    spans: list[Span] = []
    position = 0
    for word in words(text) if terms else ():
        if word.term in terms:
            spans += [(text[position : word.start], "plain"), (word.surface, "match")]
            position = word.end
    return [*spans, (text[position:], "plain")]
