"""Documents as points."""

from typing import Protocol

import numpy as np
from scipy import linalg, sparse

from search.encoders.model import Vectors, unit
from search.profiles import Profiles

WORD_WEIGHT = 0.7  # against 1 for the encoder's vector
TERM_LIKENESS, PHRASE_LIKENESS = 1.5, 0.5  # the same for a small set, in which they weigh cosines and not vectors
PHRASE_DAMPING = 4  # added to a row's squared length, so that one phrase in common does not make two rows the same
TOPICS = 64  # dimensions of latent semantic analysis
LSA_FROM = 600  # fewer documents have too few co-occurrences for LSA to add anything, and are compared word for word


class Representation(Protocol):
    def __call__(self, profiles: Profiles) -> Vectors:
        """One unit row for each document."""


def meaning_and_words(profiles: Profiles) -> Vectors:
    """The encoder's vectors joined with TF-IDF. Centring on the set removes what all its documents share: the query."""
    meaning = _centred(profiles.vectors)
    shared = profiles.weights[
        :, np.flatnonzero(np.bincount(profiles.weights.indices, minlength=len(profiles.terms)) > 1)
    ]
    if len(profiles) >= LSA_FROM and min(shared.shape) > 2 * TOPICS:
        return unit(np.hstack([meaning, WORD_WEIGHT * _centred(unit(_latent(shared)))]))
    wording = sparse.hstack([shared * TERM_LIKENESS**0.5, _phrases(profiles) * PHRASE_LIKENESS**0.5], format="csr")
    likeness = meaning @ meaning.T + (wording @ wording.T).toarray()
    np.fill_diagonal(likeness, 1.001 + TERM_LIKENESS + PHRASE_LIKENESS)
    # Cholesky's rows have exactly these dot products, in as many dimensions as there are documents.
    return unit(linalg.cholesky(likeness, lower=True, check_finite=False))


def _phrases(profiles: Profiles) -> sparse.csr_array:
    """The phrases of several words that rows share, by rarity. They tell Martin Landau from Lev Landau and a Martin."""
    held = profiles.phrase_counts(profiles.passages.phrases.values["count"] > 1)
    holders = held.sum(axis=0)
    shared = held[:, holders > 1].tocsr()
    shared.data = np.log(len(profiles) / holders[holders > 1])[shared.indices]
    return sparse.csr_array(shared / np.sqrt(shared.power(2).sum(axis=1) + PHRASE_DAMPING)[:, None])


def _centred(vectors: Vectors) -> Vectors:
    return unit(vectors - vectors.mean(axis=0))


def _latent(weights: sparse.csr_array) -> Vectors:
    from sklearn.utils.extmath import randomized_svd  # takes a second to import, which small sets are spared

    left, strengths, _ = randomized_svd(weights, TOPICS, n_iter=3, random_state=0)
    return np.asarray(left * strengths, dtype=np.float32)
