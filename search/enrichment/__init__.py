"""Widen a query with other ways to say it: from the graph, from WordNet and by embedding (Yim 2020, section 3.4.1).

Here a variant need only occur in the asker's documents. Retrieval then drops any whose passages stray from the query.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kg.graph import Graph
from search.encoders.model import Model, Vectors
from search.enrichment.glove import Glove
from search.enrichment.names import names, neighbours
from search.enrichment.nearest import nearest_words
from search.enrichment.wordnet import WordNet
from search.entities.senses import is_proper, named_by
from search.index.corpus import Corpus
from search.queries import Query, Variant
from search.rules import OWNER, Rules
from search.text.words import forms, terms

MOST_VARIANTS = 16
OWNER_WEIGHT = 0.9
LONGEST_ENDING = 3  # spellings of one stem that differ by more are different words: authorities and author
VAGUE_TERMS = 4  # a longer query says what it means, and gains only the other names of what it mentions


@dataclass(frozen=True)
class Enricher:
    wordnet: WordNet | None = None
    glove: Glove | None = None  # without it, nearest words come from the collection's own vocabulary
    enabled: bool = True

    def __call__(self, query: Query, vector: Vectors, model: Model, corpus: Corpus, graph: Graph | None) -> Query:
        if not self.enabled or not terms(query.loose):
            return query
        named = named_by(query.loose, graph, corpus.rules.entities) if graph else ()
        found = [*_owners(query, corpus.rules), *(names(named, graph, corpus) if graph else ())]
        if vague := len(query.terms) <= VAGUE_TERMS:
            # The words of a proper name have no synonyms, and those nearest it are its rivals: Germany for France.
            proper = {term for each in named if graph and is_proper(graph, each.senses[0]) for term in each.terms}
            if self.wordnet:
                found += (each for each in self.wordnet.synonyms(query.loose) if not set(each.stands_for) < proper)
            if not query.phrases and not proper >= set(query.terms):
                found += (
                    self.glove.nearest(query, corpus) if self.glove else nearest_words(query, vector, model, corpus)
                )
            if graph and not query.phrases:
                found += neighbours(named, query, graph, corpus)
        return Query(query.text, _usable(found, query, corpus), named, vague)


def occurring(corpus: Corpus, variants: Sequence[Variant]) -> list[Variant]:
    return [each for each in variants if corpus.vocabulary.frequency(np.array(terms(each.text), np.int64)).all()]


def _owners(query: Query, rules: Rules) -> Iterator[Variant]:
    for pair in rules.synonyms:
        for said, other in (pair, pair[::-1]):
            if set(terms(said)) <= set(terms(query.loose)):
                yield Variant(other, OWNER, terms(said), OWNER_WEIGHT)


def _usable(found: Sequence[Variant], query: Query, corpus: Corpus) -> tuple[Variant, ...]:
    """Those that occur and add something, once each. A single word is spelled as the documents spell its stem."""
    variants: dict[tuple[int, ...], Variant] = {}
    blocked = {terms(term) for said, term in corpus.rules.terms if set(terms(said)) <= set(query.terms)}
    for variant in occurring(corpus, found):
        its = terms(variant.text)
        new = not set(variant.stands_for) <= set(its) and not set(its) <= set(query.terms)
        if its and new and its not in variants and its not in blocked:
            usual = corpus.vocabulary.spellings(its) if len(forms(variant.text)) == 1 else forms(variant.text)
            if usual == forms(variant.text):
                variants[its] = variant
            elif abs(len(usual[0]) - len(variant.text)) <= LONGEST_ENDING:
                variants[its] = replace(variant, text=usual[0])
    return tuple(variants.values())[:MOST_VARIANTS]
