"""reStructuredText, without its markup."""

import re
import textwrap
from collections.abc import Iterator
from typing import BinaryIO

from docutils import nodes
from docutils.core import publish_doctree

from search.readers.dates import date_or_none
from search.readers.decoding import decoded
from search.readers.reading import Item, Reading

# No directive may read a file or an address, and no docutils.conf in the working folder may say otherwise.
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 1,
    "halt_level": 5,
    "warning_stream": False,
    "syntax_highlight": "none",
    "line_length_limit": 10**7,
}
_ROLE = re.compile(r":[\w:.-]+:`~?([^`<]*?)(?:\s*<[^`]*>)?`")
_DIRECTIVE_HEAD = re.compile(r"\A\.\. [\w:-]+::|^\s+:[\w-]+:(?: .*)?$", re.MULTILINE)


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    tree = publish_doctree(decoded(stream), settings_overrides=_SETTINGS)
    date, author = (next((each.astext() for each in tree.findall(kind)), "") for kind in (nodes.date, nodes.author))
    blocks = list(_blocks(tree))
    title = tree.get("title") or next((each.astext() for each in tree.findall(nodes.title)), "")
    text = "\n\n".join(blocks[1:] if blocks[:1] == [title] else blocks)
    yield reading.document(title, text, date_or_none(date), author)


def _blocks(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.system_message):
        # Sphinx's directives are unknown here. Their content comes back in the error that says so.
        if "Unknown directive" in node.astext():
            for source in node.findall(nodes.literal_block):
                first, _, rest = _DIRECTIVE_HEAD.sub("", _ROLE.sub(r"\1", source.astext())).partition("\n")
                yield f"{first}\n{textwrap.dedent(rest)}".strip()
    elif isinstance(node, nodes.literal_block | nodes.doctest_block):
        yield f"```\n{node.astext()}\n```"
    elif isinstance(node, nodes.row):
        yield "| " + " | ".join(" ".join(_blocks(cell)) for cell in node.children) + " |"
    elif not isinstance(node, nodes.Invisible | nodes.docinfo):
        if isinstance(node, nodes.TextElement):
            yield _ROLE.sub(r"\1", node.astext())
        else:
            yield from (block for child in node.children for block in _blocks(child))
