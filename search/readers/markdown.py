"""Markdown, without its markup. The title is the front matter's or an opening heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from search.readers.dates import parse_date
from search.readers.decoding import decoded
from search.readers.faults import Fault
from search.readers.reading import Item, Reading

_FRONT_MATTER = re.compile(r"---\n(.{0,8000}?)\n---\n", re.DOTALL)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][^<>]*>", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_LAYOUT = {"list_item_open": "- ", "td_close": " | ", "th_close": " | ", "tr_open": "| ", "tr_close": "\n"}
_BLOCK_ENDS = frozenset({"paragraph_close", "heading_close", "table_close"})


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    fields, markdown = _front_matter(
        "".join(f"{line.rstrip()}\n" for line in decoded(stream).splitlines()).lstrip("\n")
    )
    tokens = _MARKDOWN.parse(markdown)
    title = str(fields.pop("title", ""))
    if not title and tokens and tokens[0].type == "heading_open":
        title, tokens = _plain(tokens[1:2]), tokens[3:]
    try:
        date = parse_date(fields.get("date"))
    except ValueError as error:
        date = None
        yield Fault(reading.source, str(error), effect="kept")
    document = reading.document(title, _plain(tokens).strip(), date, str(fields.get("author", "")))
    yield replace(document, metadata=fields, link=str(fields.get("url", "")))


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
