"""Which deletions leave a sentence grammatical (Clarke and Lapata 2008), from tags and chunks in place of a parse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from nltk import RegexpParser, Tree

_NEGATION = re.compile(r"(?:no|not|never|neither|nor|none|nothing|nobody|nowhere|cannot|without|hardly|.*n['’]t)")
_SUBORDINATORS = frozenset({"that", "because", "although", "though", "if", "unless", "while", "whether"})
_CLAUSE = "CLAUSE"  # the Penn tags do not tell a subordinator from a preposition
_CHUNKER = RegexpParser(r"""
    NP: {(<DT|PRP\$><RB.*|VBN|VBG>*)?<PDT|DT|PRP\$|POS|CD|JJ.*|NN.*>*<NN.*|CD>}
        {<PRP|EX|DT>}
    VP: {(<MD|VB.*><RB.*>*)*<MD|VB.*><RP>?}
""")


class Chunk(NamedTuple):
    kind: str  # NP, VP, or the tag of a word outside both
    words: range

    @property
    def head(self) -> int:
        return self.words[-1]


@dataclass
class Constraints:
    """Over the positions of words."""

    needs: list[tuple[int, int]] = field(default_factory=list)  # the first stays only if the second does
    joins: list[tuple[int, int, int]] = field(default_factory=list)  # if the first two stay, so does the third
    kept: set[int] = field(default_factory=set)

    def tie(self, one: int, other: int) -> None:
        self.needs += [(one, other), (other, one)]


def opens_clause(form: str, tag: str) -> bool:
    return tag.startswith("W") or (tag == "IN" and form in _SUBORDINATORS)


def constraints(forms: Sequence[str], tags: Sequence[str]) -> Constraints:
    tags = [_CLAUSE if opens_clause(form, tag) else tag for form, tag in zip(forms, tags, strict=True)]
    found, chunks = Constraints(), _chunks(tags)
    for chunk in chunks:
        _modifiers(found, chunk, tags)
    for at, chunk in enumerate(chunks):
        later = chunks[at + 1 :]
        if chunk.kind == "VP":
            _arguments(found, chunk, chunks[:at], later)
        elif chunk.kind == _CLAUSE and (verb := _first(later, "VP")):
            found.tie(chunk.head, verb.head)
        elif chunk.kind in ("IN", "TO") and (governed := _first(later, "NP", "VP")):
            found.tie(chunk.head, governed.head)
        elif chunk.kind == "CC" and at and later:
            left, right = chunks[at - 1].head, later[0].head
            found.needs += [(chunk.head, left), (chunk.head, right)]
            found.joins.append((left, right, chunk.head))
    if main := _first(chunks, "VP"):
        found.kept.add(main.head)
    found.kept.update(at for at, tag in enumerate(tags) if tag == "PRP")
    for at, form in enumerate(forms):
        if _NEGATION.fullmatch(form):  # with what it negates, or it would turn on whatever came next
            found.kept.update(range(at, min(at + 2, len(forms))))
    return found


def _modifiers(found: Constraints, chunk: Chunk, tags: Sequence[str]) -> None:
    """A modifier needs its head. A head needs its determiner, possessive and auxiliaries, and a name stays whole."""
    for word in chunk.words[:-1]:
        if tags[word] in ("DT", "PRP$", "POS") or (chunk.kind == "VP" and not tags[word].startswith("RB")):
            found.tie(word, chunk.head)
        else:
            found.needs.append((word, chunk.head))
    for word, following in pairwise(chunk.words):
        if tags[following] == "POS" or (tags[word] == "NNP" and tags[following] in ("NNP", "CD")):
            found.tie(word, following)


def _arguments(found: Constraints, verb: Chunk, earlier: Sequence[Chunk], later: Sequence[Chunk]) -> None:
    """A verb goes with its subject, the last noun phrase that no preposition governs, and with its complement."""
    if not earlier or earlier[-1].kind != "TO":
        befores = [None, *earlier]
        free = [each for before, each in zip(befores, earlier, strict=False) if not before or before.kind != "IN"]
        if subject := _first(free[::-1], "NP") or _first(earlier[::-1], "NP"):
            found.needs.append((verb.head, subject.head))
        if earlier and earlier[-1].kind == "NP" and earlier[-1] == subject:
            found.needs.append((subject.head, verb.head))
    if complement := _first(later[:2], "NP", "JJ", "JJR", "TO", _CLAUSE):
        found.needs.append((verb.head, complement.head))
        if complement == later[0]:
            found.needs.append((complement.head, verb.head))


def _first(chunks: Sequence[Chunk], *kinds: str) -> Chunk | None:
    return next((chunk for chunk in chunks if chunk.kind in kinds), None)


def _chunks(tags: Sequence[str]) -> list[Chunk]:
    return [
        Chunk(node.label(), range(node[0][0], node[-1][0] + 1))
        if isinstance(node, Tree)
        else Chunk(node[1], range(node[0], node[0] + 1))
        for node in _CHUNKER.parse(list(enumerate(tags)))
    ]
