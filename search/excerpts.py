"""Pick the words of a document to show: in a list, in answer to a question, or page by page."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from search.documents import Hit, Quote
from search.index.corpus import Corpus
from search.index.rows import ints
from search.profiles import Profiles
from search.summaries import Sentences

EXCERPT_CHARACTERS = 300
PAGE_CHARACTERS = 3_000


def excerpts(corpus: Corpus, hits: Sequence[Hit], query: Sequence[int], whole: bool = False) -> list[Quote]:
    """From each hit's best passage, the sentence with most of the query's words, and what follows while it fits.

    With `whole`, the sentence after it comes too, however long: an answer often lies there.
    """
    if not hits:
        return []
    profiles = Profiles(corpus, [Hit(hit.key, hit.rank, hit.passages[:1] or (0,)) for hit in hits])
    sentences = Sentences(profiles, np.arange(len(hits)), query)
    spans = zip(ints(profiles.passages.table["start"]), ints(profiles.passages.table["end"]), strict=True)
    quotes = []
    for row, (start, end) in enumerate(spans):
        own = [at for at in np.flatnonzero(sentences.rows == row).tolist() if sentences.quote(at).start >= start]
        if own:
            best = int(np.argmax(sentences.relevance[own] + 0.01 * sentences.quality[own]))
            first, following = sentences.quote(own[best]), sentences.quote(own[min(best + 1, len(own) - 1)])
            adjacent = following.start - first.end < 4
            fits = whole or following.end - first.start <= EXCERPT_CHARACTERS // 2
            start, end = first.start, following.end if adjacent and fits else first.end
        quotes.append(profiles.quote(row, start, end))
    return quotes


def pages(corpus: Corpus, key: int) -> list[Quote]:
    """A document's whole text, cut at the widest break near each page's end. A removed document has none."""
    if (document := corpus.documents([key]).get(key)) is None:
        return []
    content, cuts = document.content, [document.text_start]
    while len(content) - cuts[-1] > PAGE_CHARACTERS * 1.2:  # so that the last page is not a few words
        low, high = cuts[-1] + PAGE_CHARACTERS // 2, cuts[-1] + PAGE_CHARACTERS
        breaks = (at + len(mark) for mark in ("\n\n", "\n", ". ", " ") if (at := content.rfind(mark, low, high)) >= 0)
        cuts.append(next(breaks, high))
    return [Quote(key, document.digest, start, end) for start, end in pairwise([*cuts, len(content)])]
