"""A reply as the JSON object of `--json`."""

import json
from collections.abc import Sequence

from bot.rendering.lines import plain_text
from bot.rendering.sheets import file_name, sheet_text
from bot.rendering.sources import Sources
from bot.replies import Documents, EntityCard, GroupCard, Groups, Ranked, Reading, Related, Reply, Sheet


def json_line(reply: Reply, sources: Sources) -> str:
    """All ASCII, so that it survives any console and no character in it reads as a line break."""
    fields: dict[str, object] = {
        "kind": "notice" if isinstance(reply, Sheet | Related) else reply.type,
        "text": plain_text(reply, sources),
        "total": reply.total,
        "groups": [_group(card, sources) for card in reply.groups] if isinstance(reply, Groups) else [],
        "documents": _documents(reply.documents, sources) if isinstance(reply, Documents | Sheet) else [],
    }
    if reply.topics:
        fields["entities"] = [
            {"iri": each.iri, "name": each.name, "documents": each.documents, "reason": each.reason}
            for each in reply.topics
        ]
    if isinstance(reply, EntityCard):
        own = {name: getattr(reply, name) for name in ("iri", "name", "kind", "abstract", "date", "credit")}
        fields["entity"] = own | {"facts": dict(reply.facts)}
    elif isinstance(reply, Reading):
        fields["documents"] = _documents([reply.document], sources)
    elif isinstance(reply, Documents):
        shown = (card for card in reply.cards if card.key in sources.headings)
        fields["page"] = [
            {"number": card.number, "copies": card.copies, "excerpt": card.excerpt and sources.verbatim(card.excerpt)}
            | _identity(card.key, sources)
            for card in shown
        ]
    elif isinstance(reply, Sheet) and reply.format:
        content = sheet_text(reply, sources)
        fields |= {"text": content, "file": {"name": file_name(reply), "content": content}}
    return json.dumps(fields)


def _group(card: GroupCard, sources: Sources) -> dict[str, object]:
    summary = [
        {"text": text, "number": citation.number} | _identity(citation.quote.key, sources)
        for citation in card.summary
        if (text := sources.marked(citation.quote))
    ]
    label, documents = sources.label(card.label), _documents(card.documents, sources)
    return {"number": card.number, "label": label, "size": card.size, "summary": summary, "documents": documents}


def _documents(documents: Sequence[Ranked], sources: Sources) -> list[dict[str, object]]:
    return [_identity(key, sources) | {"rank": rank} for key, rank in documents if key in sources.headings]


def _identity(key: int, sources: Sources) -> dict[str, object]:
    heading = sources.headings[key]
    known = {"date": str(heading.date or ""), "author": heading.author, "link": heading.link}
    own = {"id": heading.id, "source": heading.source, "title": heading.title, "collection": heading.collection}
    return {**own, **{name: value for name, value in known.items() if value}}
