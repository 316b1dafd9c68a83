"""Record the groups of a large result without its keys, and find their documents again."""

import base64
from collections.abc import Sequence

import numpy as np

from search.documents import Hit
from search.encoders.model import Vectors, unit
from search.index.corpus import Corpus
from search.index.rows import Ints
from search.profiles import membership, pooled
from search.results import Division

_CHUNK = 10_000  # documents whose vectors are in memory at once


def divide(corpus: Corpus, hits: Sequence[Hit], groups: Ints) -> Division:
    """A division that puts exactly these hits in these groups, and any other document with its nearest."""
    centroids = unit(membership(groups) @ _vectors(corpus, hits))
    encoded = base64.b64encode(centroids.astype("<f2").tobytes()).decode()
    nearest = assign(corpus, hits, Division(encoded, len(centroids), {}))
    strays = {hits[at].key: int(groups[at]) for at in np.flatnonzero(nearest != groups).tolist()}
    return Division(encoded, len(centroids), strays)


def assign(corpus: Corpus, hits: Sequence[Hit], division: Division) -> Ints:
    centroids = (
        np.frombuffer(base64.b64decode(division.centroids), "<f2").astype(np.float64).reshape(division.count, -1)
    )
    groups = np.empty(len(hits), dtype=np.int64)
    for start in range(0, len(hits), _CHUNK):
        groups[start : start + _CHUNK] = (_vectors(corpus, hits[start : start + _CHUNK]) @ centroids.T).argmax(axis=1)
    return np.array(
        [division.strays.get(hit.key, group) for hit, group in zip(hits, groups.tolist(), strict=True)], int
    )


def _vectors(corpus: Corpus, hits: Sequence[Hit]) -> Vectors:
    numbers, owners = corpus.placing(hits)
    return pooled(corpus.passages(numbers, ["vector"]).vectors, owners)
