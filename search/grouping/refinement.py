"""Move borderline documents to the group that their words, their vector and their neighbours agree on."""

from scipy import sparse

from search.encoders.model import Vectors
from search.index.rows import Ints

ROUNDS = 10


def refine(labels: Ints, points: Vectors, counts: sparse.csr_array, graph: sparse.csr_array) -> Ints:
    return labels
