"""Move borderline documents to the group that their words, their vector and their neighbours agree on."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from search.encoders.model import Vectors, unit
from search.index.rows import Ints

ROUNDS, SMALL_ROUNDS = 20, 3
REFINED_FROM = 600  # in a smaller set a group's word counts are mostly its members' own, and only confirm them
WORD_PRIOR = 0.1  # added to every count, so that an unseen word does not rule a group out
# How much each kind of evidence weighs in a document's log-odds.
WORDS, CENTROID, NEIGHBOURS = 1.0, 2.0, 0.5


def refine(labels: Ints, points: Vectors, counts: sparse.csr_array, graph: sparse.csr_array) -> Ints:
    """Soft expectation-maximisation. It stops short of emptying a group."""
    if len(labels) < REFINED_FROM:
        return _nearest_centres(labels, points)
    present = counts[:, np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) > 1)].sign()
    # A long document's words are not independent evidence, so their sum is damped.
    damping = 1 / np.sqrt(np.maximum(present.sum(axis=1), 1))[:, None]
    shares = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    for _ in range(ROUNDS):
        frequencies = present.T @ shares + WORD_PRIOR
        by_words = damping * (present @ np.log(frequencies / frequencies.sum(axis=0)))
        by_centroid = points @ unit(shares.T @ points).T
        by_neighbours = np.log(graph @ shares + 0.01)
        shares = softmax(WORDS * by_words + CENTROID * by_centroid + NEIGHBOURS * by_neighbours, axis=1)
        if len(np.unique(moved := shares.argmax(axis=1))) < shares.shape[1]:
            break
        labels = moved
    return labels


def _nearest_centres(labels: Ints, points: Vectors) -> Ints:
    """Each point is left out of its own group's centre, where it would vote for itself."""
    for _ in range(SMALL_ROUNDS):
        own = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        sums = own.T @ points
        dots = points @ sums.T - own
        moved = (dots / np.sqrt(np.maximum((sums**2).sum(axis=1) - own * (2 * dots + 1), 1e-3))).argmax(axis=1)
        if (np.bincount(moved, minlength=len(sums)) < np.minimum(own.sum(axis=0), 2)).any():
            break
        labels = moved
    return labels
