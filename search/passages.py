"""Split a document into passages, and work out once all that a turn will need to know about each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from search.documents import Document
from search.encoders.model import Model
from search.text.likeness import Likeness, likeness
from search.text.phrases import phrases
from search.text.quotability import quotability
from search.text.sentences import Sentence, sentences
from search.text.words import Word, words

# Offsets count characters of the document's content; `first` and `count` pick a run of the passage's terms.
TERM = np.dtype("<i8")
SENTENCE = np.dtype([("start", "<u4"), ("end", "<u4"), ("first", "<u2"), ("count", "<u2"), ("quality", "<f2")])
PHRASE = np.dtype(
    [
        ("id", "<i8"),
        ("start", "<u4"),
        ("length", "<u2"),
        ("first", "<u2"),
        ("count", "u1"),
        ("case", "u1"),
        ("soundness", "<f2"),
    ]
)

TITLE_SHARE = 4  # every passage repeats the title, in at most a quarter of the encoder's window
TITLE_QUALITY = 0.45  # a title is quoted only where the text has little to offer
OPENING_BONUS = 1.15  # a document's first sentence was written to be read without context
MOST_WORDS = 400  # of a passage, where the model's tokens are longer than words


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    text: str  # what the encoder reads
    stems: str  # what the full-text index reads
    terms: NDArray[np.int64]
    sentences: NDArray[np.void]
    phrases: NDArray[np.void]


@dataclass(frozen=True)
class Analysis:
    passages: list[Passage]
    words: list[Word]
    likeness: Likeness


class _Piece(NamedTuple):
    """A sentence, or part of one that is too long for a passage."""

    sentence: Sentence
    words: Sequence[Word]
    emphasis: float  # scales its quotability


def analyse(document: Document, model: Model) -> Analysis:
    content = document.content
    all_words = words(content)
    ruler = _Ruler(all_words, model.token_starts(content))
    title = list(ruler.pieces(Sentence(0, len(document.title), True), model.window // TITLE_SHARE, TITLE_QUALITY))
    head = title[:1]
    # Besides the title, the window holds the prompt and the model's special tokens.
    room = model.window - len(model.tokenizer.encode(model.document_prompt)) - sum(map(ruler.tokens, head))
    body = title[1:]
    emphasis = OPENING_BONUS
    for sentence in sentences(content, document.text_start):
        body.extend(ruler.pieces(sentence, room, emphasis))
        emphasis = 1.0 if sentence.prose else emphasis
    passages = [_passage(content, head, pieces) for pieces in _pack(body, ruler, room)]
    return Analysis(passages, all_words, likeness(content, all_words))


class _Ruler:
    """Measures stretches of one text in the encoder's tokens."""

    def __init__(self, all_words: Sequence[Word], token_starts: Sequence[int]) -> None:
        self._words = all_words
        self._word_starts = [word.start for word in all_words]
        self._token_starts = token_starts

    def between(self, start: int, end: int) -> int:
        return bisect_left(self._token_starts, end) - bisect_left(self._token_starts, start)

    def tokens(self, piece: _Piece) -> int:
        return self.between(piece.sentence.start, piece.sentence.end)

    def pieces(self, sentence: Sentence, room: int, emphasis: float) -> Iterator[_Piece]:
        """The sentence whole if it fits, or else cut between words."""
        first, last = (bisect_left(self._word_starts, offset) for offset in sentence[:2])
        start = sentence.start
        while first < last:
            beyond = bisect_left(self._token_starts, start) + room
            limit = self._token_starts[beyond] if beyond < len(self._token_starts) else sentence.end
            cut = last if limit >= sentence.end else bisect_right(self._word_starts, limit, first, last) - 1
            cut = min(max(cut, first + 1), first + MOST_WORDS)
            end = sentence.end if cut == last else self._words[cut - 1].end
            yield _Piece(Sentence(start, end, sentence.prose), self._words[first:cut], emphasis)
            first, start = cut, self._word_starts[min(cut, last - 1)]


def _pack(pieces: Sequence[_Piece], ruler: _Ruler, room: int) -> Iterator[Sequence[_Piece]]:
    """Fill passages about evenly, so that none is a stub."""
    first = 0
    for position, piece in enumerate(pieces):
        start = pieces[first].sentence.start
        remaining = ruler.between(start, pieces[-1].sentence.end)
        share = remaining / max(1, ceil(remaining / room))
        full = ruler.between(start, piece.sentence.end) > room or ruler.between(start, piece.sentence.start) > share
        if position > first and (full or position - first >= room):
            yield pieces[first:position]
            first = position
    yield pieces[first:]


def _passage(content: str, head: Sequence[_Piece], body: Sequence[_Piece]) -> Passage:
    terms: list[int] = []
    stored_sentences, stored_phrases = [], []
    for (start, end, prose), its_words, emphasis in (*head, *body):
        places = []
        first = len(terms)
        for word in its_words:
            places.append(len(terms))
            if word.term:
                terms.append(word.term)
        if not prose or len(terms) == first:
            continue
        quality = emphasis * quotability(content[start:end], its_words)
        stored_sentences.append((start, end, first, len(terms) - first, quality))
        for phrase in phrases(content, its_words):
            low, high = places[phrase.first], places[phrase.last] + 1
            begin = its_words[phrase.first].start
            length = its_words[phrase.last].bare_end - begin
            stored_phrases.append(
                (phrase_id(terms[low:high]), begin, length, low, high - low, phrase.case, phrase.soundness)
            )
    shown = body or head
    start, end = (shown[0].sentence.start, shown[-1].sentence.end) if shown else (0, 0)
    title = [content[piece.sentence.start : piece.sentence.end] for piece in head if body]
    return Passage(
        start,
        end,
        "\n".join([*title, content[start:end]]),
        " ".join(word.stem for piece in (*head, *body) for word in piece.words),
        np.array(terms, dtype=TERM),
        np.array(stored_sentences, dtype=SENTENCE),
        np.array(stored_phrases, dtype=PHRASE),
    )


def phrase_id(terms: Sequence[int]) -> int:
    """One id for all inflections of a phrase. A single word's is its term."""
    combined = 0
    for term in terms:
        combined = (combined * 1_000_003 + term) % (1 << 63)
    return combined
