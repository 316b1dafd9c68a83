"""Plain text and Markdown: one file, one document."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import BinaryIO

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from search.documents import Document
from search.errors import SearchError
from search.readers.dates import parse_date
from search.readers.decoding import MOST_BYTES, TOO_LARGE, encoding_of
from search.readers.faults import Fault

LONGEST_TITLE = 120  # a first line longer than this is a paragraph

_HEADING = re.compile(rf"([^\n]{{1,{LONGEST_TITLE}}})(?<![.,;:])\n(?:[=-]{{3,}}\n)?[ \t]*\n")
_FRONT_MATTER = re.compile(r"---\n(.{0,8000}?)\n---\n", re.DOTALL)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][^<>]*>", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_LAYOUT = {"list_item_open": "- ", "td_close": " | ", "th_close": " | ", "tr_open": "| ", "tr_close": "\n"}
_BLOCK_ENDS = frozenset({"paragraph_close", "heading_close", "table_close"})


def read_text(stream: BinaryIO, source: str) -> Iterator[Document | Fault]:
    """The title is a first line that stands alone, or else the file's name."""
    text = _decoded(stream).strip()
    if heading := _HEADING.match(text):
        yield Document(source, source, heading[1].strip(), text[heading.end() :].strip("\n"))
    else:
        yield Document(source, source, _named(source, text), text)


def read_markdown(stream: BinaryIO, source: str) -> Iterator[Document | Fault]:
    """The text is kept without its markup. The title is the front matter's, an opening heading or the file's name."""
    fields, markdown = _front_matter(_decoded(stream).lstrip("\n"))
    tokens = _MARKDOWN.parse(markdown)
    title = str(fields.pop("title", ""))
    if not title and tokens and tokens[0].type == "heading_open":
        title, tokens = _plain(tokens[1:2]), tokens[3:]
    try:
        date = parse_date(fields.get("date"))
    except ValueError as error:
        date = None
        yield Fault(source, str(error), lost=False)
    text = _plain(tokens).strip()
    yield Document(source, source, title or _named(source, text), text, date, fields)


def _decoded(stream: BinaryIO) -> str:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise SearchError(TOO_LARGE)
    if (encoding := encoding_of(data)) is None:
        raise SearchError("binary data, not text")
    return "\n".join(line.rstrip() for line in data.decode(encoding, errors="replace").splitlines()) + "\n"


def _named(source: str, text: str) -> str:
    """An empty file stays empty: its name alone is no document."""
    return PurePath(source.removesuffix(".gz")).stem if text else ""


def _front_matter(markdown: str) -> tuple[dict[str, object], str]:
    match = _FRONT_MATTER.match(markdown)
    try:
        fields = yaml.load(match[1], yaml.BaseLoader) if match else None  # BaseLoader builds only strings
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not match or not isinstance(fields, dict):
        return {}, markdown
    scalars: dict[str, object] = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    return scalars, markdown[match.end() :]


def _plain(tokens: Sequence[Token]) -> str:
    parts = []
    for token in tokens:
        if token.children is not None:
            parts.append(_plain(token.children))
        elif token.type in ("fence", "code_block"):
            parts.append(f"```\n{token.content}```\n\n")
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "html_block":
            parts.append(_TAG.sub("", token.content).strip() + "\n\n")
        elif token.type in _BLOCK_ENDS:
            parts.append("\n\n")
        elif token.type != "html_inline":
            parts.append(_LAYOUT.get(token.type, token.content))
    return "".join(parts)
