"""Records as documents: find which fields hold the title, the text and the rest."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mean

from search.digests import digest
from search.documents import Document
from search.errors import SearchError
from search.readers.dates import day_first, parse_date
from search.readers.faults import Fault
from search.readers.reading import Item, Options, Reading

Record = Mapping[str, object]
Numbered = tuple[int | None, Record]  # with its line

# Names as `plain` spells them, the preferred first. The text fields of one tuple are joined.
ID = ("id", "doc id", "document id", "uid", "uuid")
TITLE = ("title", "subject", "headline", "heading", "question")
TEXT = (
    ("text",),
    ("body",),
    ("content",),
    ("contents",),
    ("full text",),
    ("abstract", "description", "claims", "answer"),
)
DATE = ("date", "published", "publication date", "created", "created at", "timestamp")
AUTHOR = ("author", "from", "creator", "authors")
LINK = ("url", "link", "permalink")
CLASSES = ("label", "labels", "category", "class", "classification", "topic", "tags")  # never taken for text
KNOWN = frozenset(chain(ID, TITLE, *TEXT, DATE, AUTHOR, LINK, CLASSES))

SAMPLE = 200  # records
PROSE = 30  # a field whose values have this many letters on average, with spaces between them, is text
SHORTEST_TITLE = 10


@dataclass(frozen=True)
class Fields:
    id: str | None
    title: str | None
    text: tuple[str, ...]
    date: str | None
    author: str | None
    link: str | None
    captioned: bool  # the text is short cells, each given with its field's name

    def __str__(self) -> str:
        title, text = f'"{self.title}"' if self.title else "none", ", ".join(f'"{each}"' for each in self.text)
        return f"title {title}, text {text or 'none'}"[:300]


def plain(name: str) -> str:
    """`createdAt`, `Created_At ` and `fields.created-at` alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.strip(". ").rpartition(".")[2])
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()


def documents(records: Iterable[Numbered | Fault], reading: Reading) -> Iterator[Item]:
    """Fields are chosen from the first records, and again for any later one that has none of them."""
    items = iter(records)
    first = list(islice(items, SAMPLE))
    sample = [each[1] for each in first if not isinstance(each, Fault)]
    usual, announced = _choose(sample, reading.options), set[Fields]()
    order = day_first([record.get(usual.date or "") for record in sample])
    for item in chain(first, items):
        if isinstance(item, Fault):
            yield item
            continue
        line, record = item
        fields = usual
        if not any(_as_text(record.get(name)) for name in usual.text) and reading.options.text_fields == ():
            named = _choose([record], reading.options, by_content=False) if KNOWN & set(map(plain, record)) else usual
            fields = named if named.text and not usual.captioned else usual
        if fields not in announced and len(announced) < 3 and (fields.title or fields.text):
            announced.add(fields)
            yield Fault(reading.source, str(fields), effect="read")
        if record and not record.keys() & {fields.title, *fields.text} and not KNOWN & set(map(plain, record)):
            yield Fault(reading.source, f"no text among {', '.join(list(record)[:6])[:80]}; use --text-field", line)
        else:
            yield from _document(record, fields, order, reading.source, line)


def _choose(sample: Sequence[Record], options: Options, by_content: bool = True) -> Fields:
    columns = {name: [_as_text(record.get(name)) for record in sample] for name in dict.fromkeys(chain(*sample))}
    filled = [name for name, values in columns.items() if any(values)]
    names = {plain(name): name for name in sorted(filled, key=lambda name: -name.count("."))}

    def first(wanted: Sequence[str]) -> str | None:
        return next((names[name] for name in wanted if name in names), None)

    def asked(name: str) -> str:
        found = next((each for each in columns if each == name or plain(each) == plain(name)), None)
        if found is None and sample and by_content:
            raise SearchError(f'has no field "{name}", only {", ".join(list(columns)[:12])[:200]}')
        return found or name

    title = asked(options.title_field) if options.title_field else first(TITLE)
    tiers = ([names[name] for name in tier if name in names and names[name] != title] for tier in TEXT)
    text = list(map(asked, options.text_fields)) or next(filter(None, tiers), [])
    free = [name for name in filled if plain(name) not in KNOWN and name != title and name not in text]
    captioned = False
    if by_content and not text:
        letters = {name: _letters(columns[name]) for name in free}
        text = [name for name in free if letters[name] >= PROSE]
        if len(text) > 1 and not title and 2 * letters[text[0]] < max(letters.values()):
            title = text.pop(0)
        if text and not title:
            distinct = (name for name in free if name not in text and len(set(columns[name])) > 0.8 * len(sample))
            title = next((name for name in distinct if letters[name] >= SHORTEST_TITLE), None)
        if not text and not title and any(character.isalpha() for name in free for character in "".join(columns[name])):
            text, captioned = free, len(free) > 1
    elif by_content and not title:
        title = first(("summary", "name"))
    return Fields(first(ID), title, tuple(text), first(DATE), first(AUTHOR), first(LINK), captioned)


def _letters(values: Sequence[str]) -> float:
    """Codes and addresses have no spaces, and count for nothing. A Chinese character says as much as three letters."""
    wordy = [each[:500] if " " in each or not each.isascii() else "" for each in values if each]
    return mean(sum(3 if letter >= "\u3000" else 1 for letter in each if letter.isalpha()) for each in wordy)


def _document(record: Record, fields: Fields, order: bool | None, source: str, line: int | None) -> Iterator[Item]:
    used = (fields.id, fields.title, fields.author, fields.link)
    own_id, title, author, link = (_as_text(record.get(name or "")) for name in used)
    parts = {name: value for name in fields.text if (value := _as_text(record.get(name)))}
    captioned = "; ".join(f"{name}: {value}" for name, value in parts.items()) if fields.captioned else ""
    text = captioned or "\n\n".join(parts.values())
    try:
        date = parse_date(record.get(fields.date or ""), order)
    except ValueError as error:
        date = None
        yield Fault(source, str(error), line, "kept")
    metadata = {name: value for name, value in record.items() if name not in used and name not in fields.text}
    # Without an id, the content names the record: a line number would shift when a row is inserted.
    yield Document(source, own_id or f"{digest(title, text):016x}", title, text, date, metadata, author, link)


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_as_text, value)))
    return value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value)
