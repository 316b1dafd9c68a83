"""Cut a text into sentences, and tell its prose from quoted replies, signatures, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from search.documents import PAGE_BREAK
from search.text.lists import word_list

_ABBREVIATIONS = word_list("abbreviations")

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_QUOTED = re.compile(r"\s{0,8}(?:[A-Za-z]{0,4}>|[|:}] )")
_ATTRIBUTION = re.compile(
    r"^\s*In (?:article\b|<)|\b(?:writes|wrote|schrieb[^:]{0,80})\s*(?::|\.\.\.)\s*$|^On .{5,60}\d:\d\d"
)
_SIGNATURE = re.compile(
    r"(?:--|(?:(?:best|kind|warm) )?(?:regards|wishes)[,.]?|(?:yours )?sincerely,?|(?:cheers|best|(?:many )?thanks),"
    r"|sent from my .{1,30}|(?:mit freundlichen|viele|beste) gr(?:ü|ue)(?:ß|ss)en?,?)\s*$",
    re.IGNORECASE,
)
# Outlook quotes the whole of an earlier message, under a heading and with no mark on its lines.
_EARLIER_MESSAGE = re.compile(
    r"^(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht) ?-{2,}|(?:From|Von): .{1,200}\n+(?:Sent|Gesendet): )",
    re.MULTILINE | re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"\s*[-~]{0,3} ?(?:[A-Z](?:[a-z]+|\.) ?){1,3}\s*$")  # a name on a line of its own
_SPEAKER = re.compile(r"\[[^\[\]]{1,80}\]$")
_DIGITS = re.compile(r"\d+")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_RULE = re.compile(r"([-=_*~#+^/\\])\1{3}|\|\s*$|\S {6,}\S")
# A line of base64, as in a key or an attachment: a whole one, the padded last one, or PGP's checksum.
_ENCODED = re.compile(r"\s*(?:[A-Za-z\d+/=]{40,}|[A-Za-z\d+/]{2,39}==?|=[A-Za-z\d+/]{4})\s*$")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,3}[.)])\s+")
_ADDRESS = re.compile(r"\w@\w|://|\bwww\.")
_STOP = re.compile(r"(?<![.!?])[.!?]++[\"'”’)\]]*+(?=\s+[\"'“‘(\[]?[^\sa-z])|[。！？]")
_LAST_WORD = re.compile(r"[\w.]*$")

SIGNATURE_LINES = 10  # a longer tail after "--" is more text, not a signature
SIGN_OFF_LINES = 2  # a name, and perhaps an address


class Sentence(NamedTuple):
    start: int
    end: int
    prose: bool


def sentences(text: str, start: int = 0) -> Iterator[Sentence]:
    """Cover everything from `start` on but white space and list bullets, in order."""
    for block in _blocks(text, start):
        begin = block.start
        if block.prose:
            for stop in _STOP.finditer(text, block.start, block.end):
                if not _abbreviates(text, stop):
                    yield from _trimmed(text, begin, stop.end(), prose=True)
                    begin = stop.end()
        yield from _trimmed(text, begin, block.end, block.prose)


def _blocks(text: str, start: int) -> Iterator[Sentence]:
    """Paragraphs and list items with their wrapped lines joined; each line that is not prose stands alone."""
    lines = list(_LINE.finditer(text, start))
    end = earlier.start() if (earlier := _EARLIER_MESSAGE.search(text, start)) else len(text)
    own = [line for line in lines if line.start() < end and not line[0].isspace() and not _QUOTED.match(line[0])]
    signature = next((line.start() for line in own[1:][-SIGNATURE_LINES:] if _SIGNATURE.match(line[0])), end)
    signature = next(
        (line.start() for line in own[1:][-SIGN_OFF_LINES:] if _signs_off(text, line, signature)), signature
    )
    furniture = _furniture(text[start:])
    paragraph: int | None = None
    fenced = False
    for line in lines:
        fence = _FENCE.match(line[0]) is not None
        fenced ^= fence
        prose = not (fence or fenced or line.start() >= signature or _is_aside(line[0]))
        prose = prose and not (furniture and _DIGITS.sub("0", line[0].strip()) in furniture)
        bullet = _BULLET.match(line[0]) if prose else None
        if paragraph is not None and (bullet or not prose):
            yield Sentence(paragraph, line.start(), prose=True)
            paragraph = None
        if not prose:
            yield Sentence(line.start(), line.end(), prose=False)
        elif paragraph is None:
            paragraph = line.start() + (bullet.end() if bullet else 0)
    if paragraph is not None:
        yield Sentence(paragraph, len(text), prose=True)


def _signs_off(text: str, line: re.Match[str], before: int) -> bool:
    """A name after the last full sentence. A heading has one after it."""
    ended = text[max(0, line.start() - 40) : line.start()].rstrip().endswith((".", "!", "?", ")"))
    return ended and line.start() < before and bool(_SIGN_OFF.match(line[0])) and len(text[line.end() :].split()) < 4


def _furniture(text: str) -> set[str]:
    """Running headers and footers: lines at the edges of many pages, with their numbers as 0."""
    if PAGE_BREAK not in text:
        return set()
    pages = [list(filter(None, map(str.strip, page.split("\n")))) for page in text.split(PAGE_BREAK)]
    edges = Counter(each for page in pages for each in {_DIGITS.sub("0", line) for line in (*page[:2], *page[-2:])})
    return {line for line, count in edges.items() if count >= min(3, len(pages))}


def _is_aside(line: str) -> bool:
    wrapped = len(line) < 160  # a paragraph on one line stays prose whatever it mentions
    return bool(
        line.isspace()
        or _QUOTED.match(line)
        or _ENCODED.match(line)
        or (wrapped and (_ATTRIBUTION.search(line) or _RULE.search(line) or _SPEAKER.match(line)))
    )


def _abbreviates(text: str, stop: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(0, stop.start() - 8), stop.start())
    word = last[0] if last else ""
    return stop[0] == "." and (word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper()))


def _trimmed(text: str, start: int, end: int, prose: bool) -> Iterator[Sentence]:
    span = text[start:end]
    if bare := span.strip():
        start += len(span) - len(span.lstrip())
        legible = 2 * sum(map(str.isalpha, bare)) > len(bare) and not _ADDRESS.search(bare)
        yield Sentence(start, start + len(bare), prose and legible)
