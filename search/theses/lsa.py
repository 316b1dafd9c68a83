"""Yim's baseline from Ortiz et al. (2019): discover keywords, then reduce them by latent semantic analysis."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from search.encoders.model import Vectors, unit
from search.theses.preprocessing import Preprocessor

# A keyword is among the RANK weightiest words of at least DOCUMENTS documents. Yim gives none of these three values.
RANK, DOCUMENTS = 10, 2
TOPICS = 20


def keywords_and_lsa(texts: Sequence[str]) -> Vectors:
    weights = tf_idf(texts)
    if len(kept := keywords(weights)) > 1:
        weights = weights[:, kept]
    left, strengths, _ = randomized_svd(weights, min(TOPICS, *weights.shape), random_state=0)
    return unit(left * strengths)


def keywords(weights: sparse.csr_array) -> list[int]:
    rows = (slice(*weights.indptr[row : row + 2]) for row in range(weights.shape[0]))
    best = [weights.indices[row][np.argsort(-weights.data[row], kind="stable")[:RANK]] for row in rows]
    return [int(column) for column in np.flatnonzero(np.bincount(np.concatenate(best)) >= DOCUMENTS)]


def tf_idf(texts: Sequence[str]) -> sparse.csr_array:
    """Unit rows. Texts without a content word all share one column."""
    prepare = Preprocessor(lemmas=False)
    return sparse.csr_array(TfidfVectorizer(analyzer=lambda text: prepare(text) or [""]).fit_transform(texts))
