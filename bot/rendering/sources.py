"""Look up the documents that a reply points at."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from bot.replies import DocumentCard, Label, Ranked, Text, Title
from kg.cards import DBPEDIA_CREDIT
from kg.iris import DBR
from search.documents import Quote
from search.entities.topics import Topic
from search.index.corpus import Corpus, Heading
from search.labels import worded

REMOVED, CHANGED = "(document removed)", "(document changed)"
DELETION = "[…]"
UNTITLED_CHARACTERS = 70
LONGEST_ACRONYM = 6

# Control characters could drive a terminal, and direction overrides could disguise what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPOKEN = re.compile(r"(?=[A-Z]{4})[A-Z]*[AEIOU]")
_WEB = re.compile(r"https?://[^\s<>\"|\x00-\x1f]{1,500}", re.IGNORECASE)


def inert(text: str) -> str:
    return _ACTIVE.sub(" ", text)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(inert(text).split())
    return line if longest is None or len(line) <= longest else line[:longest].rsplit(" ", 1)[0] + " …"


def calmed(phrase: str) -> str:
    """A phrase from a title in capitals, in lower case. Acronyms are shorter, or lack vowels."""
    spoken = _SPOKEN.search(phrase) and phrase.isupper() and len(phrase) > LONGEST_ACRONYM
    return phrase.lower() if spoken else phrase


class Sources:
    def __init__(self, corpus: Corpus, reply: object) -> None:
        found = list(_pointers(reply))
        pointers = [each for each in found if not isinstance(each, Topic | Label)]
        named = [each.document if isinstance(each, Title) else each.key for each in pointers]
        self.headings: dict[int, Heading] = corpus.headings(named)
        self.several_collections = len(corpus.collections) > 1
        untitled = (key for key, each in zip(named, pointers, strict=True) if not isinstance(each, Ranked))
        quoted = {each.key for each in pointers if isinstance(each, Quote)}
        self.documents = corpus.documents([*quoted, *(key for key in untitled if self._untitled(key))])

        iris = [*(each.iri for each in found if isinstance(each, Topic)), *(each.id for each in self.headings.values())]
        from_graph = any(iri.startswith(DBR) for iri in iris) or any(
            isinstance(each, Label) and each.sense for each in found
        )
        self.credit = f"Includes text from {DBPEDIA_CREDIT}." if from_graph else ""

    def verbatim(self, quote: Quote) -> str | None:
        """None when the document has gone or changed."""
        document = self.documents.get(quote.key)
        return document.content[quote.start : quote.end] if document and document.digest == quote.digest else None

    def marked(self, quote: Quote) -> str | None:
        """The same, with a mark in place of each deletion."""
        text = self.verbatim(quote)
        for start, end in reversed(quote.cuts):
            text = text and text[:start] + DELETION + text[end:]
        return text

    def quote(self, quote: Quote, longest: int | None = None) -> str:
        text = self.marked(quote)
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

    def link(self, key: int) -> str | None:
        """Where a browser finds the document. Any other kind of address could run something."""
        heading = self.headings.get(key)
        return next((each for each in (heading.link, heading.id) if _WEB.fullmatch(each)), None) if heading else None

    def page(self, quote: Quote | None) -> str:
        """Where a quotation starts in a PDF or a deck."""
        document = self.documents.get(quote.key) if quote else None
        if (
            not quote
            or not document
            or document.digest != quote.digest
            or not (number := document.page_at(quote.start))
        ):
            return ""
        return f"{'slide' if document.source.lower().endswith('.pptx') else 'p.'} {number}"

    def facts(self, key: int, quote: Quote | None = None) -> str:
        heading = self.headings.get(key)
        parts = (
            (self.origin(key), self.page(quote), one_line(heading.author, 60), str(heading.date or ""))
            if heading
            else ()
        )
        return " · ".join(filter(None, parts))

    def label(self, label: Label) -> str:
        phrases = [calmed(one_line(text)) for quote in label.phrases if (text := self.verbatim(quote))]
        if label.sense:
            return ": ".join([one_line(label.sense), *phrases])
        if not phrases:
            return f"Group {label.number}" if label.number else "Documents"
        name = worded(phrases)
        plain = (first := name.split()[0]).islower() and not re.search(r"\w[._]\w", first)
        return name[0].upper() + name[1:] if plain else name  # iPod stays iPod, and os.path os.path

    def collections(self, documents: Sequence[Ranked], size: int) -> str:
        """Where a group's documents come from, if there is a choice."""
        counts = Counter(self.headings[each.key].collection for each in documents if each.key in self.headings)
        exact = len(counts) > 1 and counts.total() == size
        named = (f"{count:,} in {name}" if exact else f"in {name}" for name, count in counts.most_common())
        return ", ".join(named) if self.several_collections else ""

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


def _pointers(value: object) -> Iterator[Quote | Title | Ranked | DocumentCard | Topic | Label]:
    if isinstance(value, Quote | Title | Ranked | Topic):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _pointers(item)
    elif dataclasses.is_dataclass(value):
        if isinstance(value, DocumentCard | Label):
            yield value
        yield from _pointers(list(vars(value).values()))
