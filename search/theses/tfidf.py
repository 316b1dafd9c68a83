"""Retrieval by words alone: the cosine of TF-IDF vectors (Borse 2017), with any words that enrichment added (Yim)."""

from dataclasses import replace

import numpy as np

from search.encoders.model import Model, Vectors
from search.index.collection import Mask
from search.index.corpus import Corpus
from search.index.rows import runs
from search.matching import any_of, exactly, in_a_row
from search.profiles import factorise, tally, tf_idf
from search.queries import Query
from search.retrieval import Retrieved, best_hits
from search.text.words import terms

CANDIDATES = 20_000  # passages, by the full-text index: ten times the most hits that a search returns


def by_tf_idf(
    corpus: Corpus, query: Query, vector: Vectors, model: Model, limit: int, allowed: Mask | None
) -> Retrieved:
    """Every document with one of the words is a hit, if it has all that is quoted."""
    for phrase in query.phrases:
        allowed = corpus.mask(corpus.owners[exactly(corpus, phrase, allowed)])
    if not query.terms and not query.phrases:
        return Retrieved(query, [], 0)
    numbers = corpus.matching(any_of(query) if query.terms else in_a_row(query.phrases[0]), CANDIDATES, allowed)
    if not len(numbers):
        return Retrieved(replace(query, variants=()), [], 0)
    positions, owners = np.unique(corpus.owners[numbers], return_inverse=True)
    lengths = corpus.passage_counts[positions]
    stored = corpus.passages(runs(corpus.first_passages[positions], lengths), ["terms"]).terms
    held, columns = factorise(stored.values)
    rarity = corpus.vocabulary.rarity(held)
    weights = tf_idf(tally(columns, stored.offsets[np.cumsum([0, *lengths])], len(held)), rarity)
    asked = np.isin(held, np.array(query.terms, dtype=np.int64)).astype(np.float32)
    for variant in query.variants:
        asked = np.maximum(asked, variant.weight * np.isin(held, np.array(terms(variant.text), dtype=np.int64)))
    hits = best_hits(corpus, numbers, (weights @ (asked * rarity))[owners])
    return Retrieved(query, hits[:limit], len(hits))
