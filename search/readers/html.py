"""A web page's main text."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import lxml.html
import trafilatura

from search.documents import Document
from search.readers import limits
from search.readers.dates import date_or_none
from search.readers.decoding import decoded
from search.readers.faults import Fault
from search.readers.reading import Item, Reading

_AROUND = (
    "//script | //style | //template | //noscript | //nav | //*[@role='navigation'] | //*[@hidden]"
    " | //*[self::header or self::footer or self::aside][not(ancestor::article or ancestor::main)]"
)
_BLOCKS = ("p", "div", "li", "tr", "br", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "section", "dt", "dd")
_DATES = "//meta[@name='date' or @name='dc.date' or @property='article:published_time']/@content | //time/@datetime"
FOUND_SHARE = 0.25  # where the extractor keeps less of a page's own text than this, it has misjudged the page


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    document = page(decoded(stream, 4 * limits.DOCUMENT_BYTES), reading)
    if document.text:
        yield document
    else:
        yield Fault(reading.source, "has no text besides navigation; scripts are not run", effect="skipped")


def page(html: str, reading: Reading) -> Document:
    tree = _parsed(html)
    title = tree.findtext(".//title") or tree.xpath("string(//h1)")
    date, author = date_or_none(tree.xpath(f"string({_DATES})")), tree.xpath("string(//meta[@name='author']/@content)")
    link = str(tree.xpath("string(//link[@rel='canonical']/@href)"))
    for element in tree.xpath(_AROUND):
        element.drop_tree()
    main = trafilatura.extract(tree, include_comments=False, favor_recall=True, fast=True) or ""
    everything = _visible(tree)
    text = re.sub(r"(?<!\|)\n+", "\n\n", main) if len(main) >= FOUND_SHARE * len(everything) else everything
    return replace(reading.document(str(title), text, date, str(author)), link=link)


def all_text(html: str) -> str:
    """For mail, which has no navigation to leave out. What it quotes is marked as in plain text."""
    tree = _parsed(html)
    for element in tree.xpath("//script | //style"):
        element.drop_tree()
    for quoted in tree.xpath("//blockquote[not(ancestor::blockquote)]"):
        text, tail = _visible(quoted), quoted.tail
        quoted.clear()
        quoted.text, quoted.tail = "\ue000".join(f"> {line}" for line in text.splitlines() if line), tail
    return _visible(tree).replace("\ue000", "\n")


def _parsed(html: str) -> lxml.html.HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    tree = lxml.html.parse(io.BytesIO(html.encode(errors="replace")), parser).getroot()
    return lxml.html.Element("html") if tree is None else tree


def _visible(tree: lxml.html.HtmlElement) -> str:
    for element in tree.iter(*_BLOCKS, "td", "th"):
        gap = "\u2029" if element.tag in _BLOCKS else " "
        element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")
    body = tree.find("body")
    blocks = (" ".join(each.split()) for each in (tree if body is None else body).xpath("string()").split("\u2029"))
    return "\n\n".join(filter(None, blocks))
