"""What some passages say of a query, in the user's words or in variants that prove to fit them."""

import numpy as np
from numpy.typing import NDArray

from search.index.collection import Mask
from search.index.corpus import Corpus
from search.index.rows import Ints, Ragged
from search.profiles import membership
from search.queries import Query, Variant
from search.rules import OWNER
from search.text.words import terms

Scores = NDArray[np.floating]

# A variant fits if the passages that it adds are this close on average, less WEIGHT_WORTH times its weight.
FITTING, WEIGHT_WORTH = 0.3, 0.2
SYNONYM = 0.7  # the weight from which a variant is one
# Where this many documents say the query in its own words, or failing that in synonyms, they judge the other variants.
# One fits if this share of its documents are among them: troops go with war, but basketball does not go with football.
ENOUGH_TO_JUDGE, TOGETHER = 8, 0.25
# A document without their words must then dwell on the variants: a synonym for every so many terms, up to three, with
# looser variants counting less. And it needs a passage that is closer to the query than this share of them are.
TERMS_PER_SYNONYM, MOST_SYNONYMS, TYPICAL = 40, 3, 0.6


class Evidence:
    """Rows are passages. The columns of the counts are the query's terms, and then its variants."""

    def __init__(self, corpus: Corpus, query: Query, passage_terms: Ragged, positions: Ints, closeness: Scores) -> None:
        self._query, self._closeness, self._own = query, closeness, len(query.terms)
        self._owners = np.unique(positions, return_inverse=True)[1]
        self._documents = membership(self._owners)
        variants = [[each.weight * (term in each.stands_for) for term in query.terms] for each in query.variants]
        self._meanings = np.vstack([np.eye(self._own), *variants])  # how far an occurrence stands for each term
        self._counts, self._lengths = _counts(passage_terms, query), passage_terms.lengths
        sure = self._counts > 0  # the user's own words, the owner's synonyms, and names that are linked
        for column, variant in enumerate(query.variants, start=self._own):
            linked = corpus.mentions.documents(variant.entity) if variant.entity else positions[:0]
            sure[:, column] &= corpus.mask(linked)[positions] | (variant.origin == OWNER)
        self.said: Mask = sure @ self._meanings > 0
        self.paraphrasing: Mask = np.zeros(len(closeness), dtype=bool)  # passages that variants alone make hits
        plain = self._sift(sure) if query.variants else sure
        own = self._counts[:, : self._own]
        self.frequency: Scores = np.where(own > 0, own, self._counts @ self._meanings)
        self.held: Scores = np.minimum(plain @ self._meanings, 1)  # how far a passage holds each term

    def varied(self) -> Mask:
        """The passages that hold a variant."""
        return np.asarray(self._counts[:, self._own :].any(axis=1))

    def useful(self, shown: Mask) -> tuple[Variant, ...]:
        """The variants that say something which these passages do not say in the user's words."""
        used = self._adding(self._counts[:, : self._own] > 0)[shown, self._own :].any(axis=0)
        return tuple(variant for variant, adds in zip(self._query.variants, np.atleast_1d(used), strict=True) if adds)

    def _sift(self, sure: Mask) -> Mask:
        """Drop the variants that do not fit. Returns the occurrences that need nothing else to bear them out."""
        adding, weights = self._adding(sure), self._meanings.max(axis=1)
        close = self._closeness @ adding >= (FITTING - WEIGHT_WORTH * weights) * adding.sum(axis=0)
        occurring, synonyms = self._counts > 0, close & (weights >= SYNONYM)
        for plain in (sure, sure | (occurring & synonyms)):
            if (judges := self._by_document(plain @ self._meanings > 0).all(axis=1)).sum() >= ENOUGH_TO_JUDGE:
                holders = self._by_document(occurring)
                together = holders[judges].sum(axis=0) >= np.maximum(TOGETHER * holders.sum(axis=0), 2)
                self._counts *= sure | synonyms | together
                self.paraphrasing = self._like(np.asarray(judges), np.asarray(plain.any(axis=1)))
                return plain
        self._counts *= sure | close
        return self._counts > 0

    def _like(self, judges: Mask, saying: Mask) -> Mask:
        best = np.full(len(judges), -1.0)
        np.maximum.at(best, self._owners, np.where(saying, self._closeness, -1))
        uses = self._counts @ np.where(self._meanings >= SYNONYM, 1, self._meanings**2)
        needed = np.clip(self._documents @ self._lengths / TERMS_PER_SYNONYM, 1, MOST_SYNONYMS)
        dwelling = (self._documents @ uses >= needed[:, None]).all(axis=1)[self._owners] & uses.any(axis=1)
        return np.asarray(dwelling & (self._closeness >= np.quantile(best[judges], TYPICAL)))

    def _adding(self, said: Mask) -> Mask:
        """The occurrences that stand for a word which the `said` ones leave out."""
        stands_for = self._meanings > 0
        return np.asarray((self._counts > 0) & (~(said @ stands_for[: said.shape[1]]) @ stands_for.T))

    def _by_document(self, marks: Mask) -> Mask:
        return np.asarray(self._documents @ marks > 0)


def _counts(passage_terms: Ragged, query: Query) -> Ints:
    sequences = [*((term,) for term in query.terms), *(terms(variant.text) for variant in query.variants)]
    values, offsets = passage_terms.values, passage_terms.offsets
    counts = np.zeros((len(offsets) - 1, len(sequences)), dtype=np.int64)
    for column, sequence in enumerate(sequences):
        at = np.flatnonzero(values[: max(0, len(values) - len(sequence) + 1)] == sequence[0])
        for step, term in enumerate(sequence[1:], start=1):
            at = at[values[at + step] == term]
        owners = np.searchsorted(offsets, at, side="right") - 1
        counts[:, column] = np.bincount(owners[at + len(sequence) <= offsets[owners + 1]], minlength=len(counts))
    return counts
