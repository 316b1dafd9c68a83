"""Which documents contain given words, meet a filter, or spell a word nearly alike.

Queries reach the full-text index as typed objects over our own stems, never in its query syntax.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pyarrow.compute as pc
from lancedb.query import BooleanQuery, FullTextQuery, MatchQuery, Occur, PhraseQuery

from search.documents import Hit
from search.index.collection import Mask
from search.index.corpus import PLACING_PASSAGES, Corpus
from search.index.rows import Ints, ints
from search.queries import Filter, Query
from search.text.words import forms, terms, words

_COLUMN = "stems"
SPELLING_LIKENESS = 0.8  # difflib's ratio: one slip in five letters


def any_of(query: Query) -> FullTextQuery:
    """Passages with any content word of the query, or any of its variants."""
    own = " ".join(dict.fromkeys(word.stem for word in words(query.text) if word.term))
    clauses = [MatchQuery(own, _COLUMN), *(in_a_row(variant.text) for variant in query.variants)]
    return BooleanQuery([(Occur.SHOULD, clause) for clause in clauses]) if query.variants else clauses[0]


def in_a_row(text: str) -> FullTextQuery:
    stems = [word.stem for word in words(text)]
    return PhraseQuery(" ".join(stems), _COLUMN) if len(stems) > 1 else MatchQuery(stems[0], _COLUMN)


def exactly(corpus: Corpus, phrase: str, allowed: Mask | None) -> Ints:
    """The passages that hold a phrase word for word. The index knows only stems, so endings are checked in the text."""
    numbers = np.sort(corpus.matching(in_a_row(phrase), None, allowed))
    if not len(numbers) or not terms(phrase):
        return numbers
    keys = corpus.keys[corpus.owners[numbers]].tolist()
    documents = corpus.documents(keys)
    spans = corpus.passages(numbers, ["start", "end"]).table
    places = zip(keys, ints(spans["start"]), ints(spans["end"]), strict=True)
    texts = (f"{documents[key].title} {documents[key].content[start:end]}" for key, start, end in places)
    spelling = _forms(phrase)
    # Most passages have it between plain spaces, and need not be cut into words.
    return np.compress([spelling in text.lower() or spelling in _forms(text) for text in texts], numbers)


def containing(corpus: Corpus, text: str) -> Mask:
    """The documents that hold every content word and quoted phrase of a text, in any of their passages."""
    query = Query(text)
    mask = np.full(len(corpus), bool(words(text)))
    for stem in {word.stem for word in words(query.loose) if word.term}:
        mask &= corpus.mask(corpus.owners[corpus.matching(MatchQuery(stem, _COLUMN), None)])
    for phrase in query.phrases:
        mask &= corpus.mask(corpus.owners[exactly(corpus, phrase, mask)])
    return mask


def passing(corpus: Corpus, filters: Sequence[Filter]) -> Mask:
    """A document without a date passes no date filter."""
    mask = np.ones(len(corpus), dtype=bool)
    for each in filters:
        if each.words is not None:
            mask &= containing(corpus, each.words)
        if each.since:
            mask &= corpus.dates >= np.datetime64(each.since)
        if each.before:
            mask &= corpus.dates < np.datetime64(each.before)
        if each.collection:
            mask &= corpus.of([each.collection])
        if each.entity:
            mask &= corpus.mask(corpus.mentions.documents(each.entity))
    return mask


def pointed_at(corpus: Corpus, hits: Sequence[Hit], text: str) -> list[Hit]:
    """The same hits, each led by its passage that best matches a text."""
    query = Query(text)
    positions = corpus.locate([hit.key for hit in hits])
    numbers = corpus.matching(any_of(query) if query.terms else in_a_row(text), None, corpus.mask(positions))[::-1]
    owners = corpus.owners[numbers]
    best = dict(zip(corpus.keys[owners].tolist(), (numbers - corpus.first_passages[owners]).tolist(), strict=True))
    led = ((hit, dict.fromkeys([best.get(hit.key, 0), *hit.passages])) for hit in hits)
    return [replace(hit, passages=tuple(passages)[:PLACING_PASSAGES]) for hit, passages in led]


def respelled(corpus: Corpus, text: str) -> str | None:
    """The text with each word that no document has replaced by a near spelling that some do."""
    mended = text
    for word in reversed(words(text)):
        unknown = word.term and not corpus.vocabulary.frequency(np.array([word.term]))[0]
        if unknown and word.form.isalpha() and (nearest := _nearest_spelling(corpus, word.form)):
            mended = mended[: word.start] + nearest + mended[word.end :]
    return mended if mended != text else None


def _forms(text: str) -> str:
    return f" {' '.join(forms(text))} "


def _nearest_spelling(corpus: Corpus, form: str) -> str | None:
    known = corpus.vocabulary.words
    near = np.abs(pc.utf8_length(known).to_numpy() - len(form)) <= 2
    near &= pc.starts_with(known, form[0]).to_numpy(zero_copy_only=False)
    matcher = SequenceMatcher(b=form)
    scored = []
    for spelling, count in zip(known.filter(near).to_pylist(), corpus.vocabulary.counts[near].tolist(), strict=True):
        matcher.set_seq1(spelling)
        if matcher.quick_ratio() >= SPELLING_LIKENESS and matcher.ratio() >= SPELLING_LIKENESS:
            scored.append((matcher.ratio() + 0.02 * np.log(count), spelling))  # of near equals, the commoner
    return max(scored)[1] if scored else None
