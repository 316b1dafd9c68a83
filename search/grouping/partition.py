"""Cut points into groups."""

from typing import Protocol

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from search.encoders.model import Vectors, unit
from search.index.rows import Ints
from search.profiles import membership

FEWEST_GROUPS, MOST_GROUPS = 2, 8
CUT = 0.9  # the cosine distance at which two sets of centred points have nothing in common
SMALLEST_SHARE = 0.02  # a smaller group is not worth one of eight lines
LINKED_POINTS = 1_000  # linkage is quadratic, so it sees at most this many


class Clusterer(Protocol):
    def __call__(self, points: Vectors, groups: int | None) -> Ints:
        """Each point's group, from 0 with none empty: as many as asked for, or else two to eight."""


def linkage_or_means(points: Vectors, groups: int | None) -> Ints:
    """Average linkage finds how many groups there are. Where the number is given, k-means divides them better."""
    if groups is None:
        sample = points[:: -(-len(points) // LINKED_POINTS)]
        labels = _natural(sample)
        if len(sample) == len(points):
            return labels
        groups = int(labels.max()) + 1
    if len(points) <= LINKED_POINTS:
        return np.asarray(hierarchy.cut_tree(_tree(points, "ward"), groups)[:, 0])
    from sklearn.cluster import KMeans  # takes a second to import, which small sets are spared

    return np.asarray(np.unique(KMeans(groups, n_init=4, random_state=0).fit_predict(points), return_inverse=True)[1])


def _natural(points: Vectors) -> Ints:
    tree = _tree(points, "average")
    labels = hierarchy.fcluster(tree, CUT, "distance") - 1
    sizes = np.bincount(labels)
    kept = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    kept = kept[sizes[kept] >= max(2, SMALLEST_SHARE * len(points))]
    if len(kept) < FEWEST_GROUPS:
        return np.asarray(hierarchy.cut_tree(_tree(points, "ward"), FEWEST_GROUPS)[:, 0])
    nearest = (points @ unit(membership(labels) @ points)[kept].T).argmax(axis=1)
    places = np.full(len(sizes), -1)
    places[kept] = np.arange(len(kept))
    return np.where(places[labels] >= 0, places[labels], nearest)


def _tree(points: Vectors, method: str) -> Vectors:
    distances = np.maximum(1 - squareform(points @ points.T, checks=False), 0)
    return np.asarray(hierarchy.linkage(np.sqrt(distances) if method == "ward" else distances, method))
