"""Look up the documents that a reply points at."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import PurePath

from bot.replies import DocumentCard, Label, Ranked, Text, Title
from search.documents import Quote
from search.index.corpus import Corpus, Heading

REMOVED, CHANGED = "(document removed)", "(document changed)"
UNTITLED_CHARACTERS = 70

# Control characters could drive a terminal, and direction overrides could disguise what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _ACTIVE.sub(" ", text)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(inert(text).split())
    return line if longest is None or len(line) <= longest else line[:longest].rsplit(" ", 1)[0] + " …"


class Sources:
    def __init__(self, corpus: Corpus, reply: object) -> None:
        pointers = list(_pointers(reply))
        named = [each.document if isinstance(each, Title) else each.key for each in pointers]
        self.headings: dict[int, Heading] = corpus.headings(named)
        self.several_collections = len(corpus.collections) > 1
        untitled = (key for key, each in zip(named, pointers, strict=True) if not isinstance(each, Ranked))
        quoted = {each.key for each in pointers if isinstance(each, Quote)}
        self.documents = corpus.documents([*quoted, *(key for key in untitled if self._untitled(key))])

    def verbatim(self, quote: Quote) -> str | None:
        """None when the document has gone or changed."""
        document = self.documents.get(quote.key)
        return document.content[quote.start : quote.end] if document and document.digest == quote.digest else None

    def quote(self, quote: Quote, longest: int | None = None) -> str:
        text = self.verbatim(quote)
        return one_line(text, longest) if text is not None else CHANGED if quote.key in self.headings else REMOVED

    def title(self, key: int) -> str:
        """A document without a title goes by its opening words."""
        if key not in self.headings:
            return REMOVED
        document = self.documents.get(key)
        opening = one_line(document.text[: 4 * UNTITLED_CHARACTERS], UNTITLED_CHARACTERS) if document else ""
        return one_line(self.headings[key].title, 3 * UNTITLED_CHARACTERS) or opening or one_line(self.headings[key].id)

    def origin(self, key: int) -> str:
        """The file, and for a record its id."""
        heading = self.headings[key]
        parts = [heading.collection if self.several_collections else "", PurePath(heading.source).name]
        return one_line(" · ".join(filter(None, [*parts, heading.id if heading.id != heading.source else ""])), 160)

    def label(self, label: Label) -> str:
        phrases = [one_line(text) for quote in label.phrases if (text := self.verbatim(quote))]
        if not phrases:
            return f"Group {label.number}" if label.number else "Documents"
        name = " and ".join(phrases)
        return name[0].upper() + name[1:] if name.split()[0].islower() else name  # iPod stays iPod

    def say(self, text: Text) -> str:
        return inert("".join(map(self._part, text)))

    def _part(self, part: str | Label | Title | Quote) -> str:
        if isinstance(part, Label):
            return self.label(part)
        if isinstance(part, Title):
            return self.title(part.document)
        return self.quote(part) if isinstance(part, Quote) else part

    def _untitled(self, key: int) -> bool:
        return key in self.headings and not self.headings[key].title


def _pointers(value: object) -> Iterator[Quote | Title | Ranked | DocumentCard]:
    if isinstance(value, Quote | Title | Ranked):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _pointers(item)
    elif dataclasses.is_dataclass(value):
        if isinstance(value, DocumentCard):
            yield value
        yield from _pointers(list(vars(value).values()))
