"""Cut points into groups."""

import warnings
from typing import Protocol

import numpy as np
from scipy import linalg, sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from search.encoders.model import Vectors, unit
from search.grouping.smoothing import neighbour_graph
from search.index.rows import Ints
from search.profiles import membership
from search.results import LISTED

FEWEST_GROUPS, MOST_GROUPS = 2, 8
CUT = 0.85  # the cosine distance at which two sets of centred points have little in common
SMALLEST_SHARE = 0.02  # a smaller group is not worth one of eight lines
BULK, BULK_SHARE = 60, 0.4  # a group over both is split, even where the data would leave it whole
STARTS = 10
FEWEST_AXES = 4
LINKED_POINTS = 1_000  # linkage is quadratic, so it sees at most this many


class Clusterer(Protocol):
    def __call__(self, points: Vectors, groups: int | None) -> Ints:
        """Each point's group, from 0 with none empty: as many as asked for, or else two to eight."""


def linkage_or_means(
    points: Vectors, groups: int | None, graph: sparse.csr_array | None = None, seed: int = 0, fewest: int = 0
) -> Ints:
    """Average linkage finds how many groups there are. Where the number is given, k-means divides them better."""
    if groups is None:
        sample = points[:: -(-len(points) // LINKED_POINTS)]
        labels = _split_bulk(sample, _natural(sample), fewest)
        if len(sample) == len(points):
            return labels
        groups = int(labels.max()) + 1
    if groups >= len(points):
        return np.arange(len(points))
    from sklearn.cluster import KMeans  # takes a second to import, which a search is spared

    # K-means halves a large topic before it parts two small ones. So it makes one group too many, and two are joined.
    with warnings.catch_warnings(action="ignore"):  # it warns of empty groups, which are filled
        labels = KMeans(groups + 1, n_init=STARTS, random_state=seed).fit_predict(_principal(points, groups))
    return _closest_joined(filled(labels, groups + 1), neighbour_graph(points) if graph is None else graph)


def filled(labels: Ints, groups: int) -> Ints:
    """Where points coincide, a clusterer leaves groups empty. Each of those takes a point from the largest."""
    while len(unused := np.setdiff1d(np.arange(groups), labels)):
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = unused[0]
    return np.asarray(labels, dtype=np.int64)


def _principal(points: Vectors, groups: int) -> Vectors:
    """The centres of k groups span fewer than k axes. The others hold only what varies within a group."""
    centred = points - points.mean(axis=0)
    width = centred.shape[1]
    axes = linalg.eigh(centred.T @ centred, subset_by_index=(max(width - max(groups, FEWEST_AXES), 0), width - 1))[1]
    return unit(centred @ axes)


def _closest_joined(labels: Ints, graph: sparse.csr_array) -> Ints:
    """Join the two groups whose points are most often each other's neighbours, for their sizes."""
    members, sizes = membership(labels), np.bincount(labels)
    links = (members @ graph @ members.T).toarray()
    ties = (links + links.T + 1e-6) / np.outer(sizes, sizes)  # with no links at all, the two smallest
    np.fill_diagonal(ties, 0)
    one, other = np.unravel_index(ties.argmax(), ties.shape)
    return np.unique(np.where(labels == one, other, labels), return_inverse=True)[1]


def _natural(points: Vectors) -> Ints:
    tree = _tree(points, "average")
    labels = hierarchy.fcluster(tree, CUT, "distance") - 1
    sizes = np.bincount(labels)
    kept = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    kept = kept[sizes[kept] >= max(2, SMALLEST_SHARE * len(points))]
    if len(kept) < FEWEST_GROUPS:
        return _halves(points)
    nearest = (points @ unit(membership(labels) @ points)[kept].T).argmax(axis=1)
    places = np.full(len(sizes), -1)
    places[kept] = np.arange(len(kept))
    return np.asarray(np.where(places[labels] >= 0, places[labels], nearest))


def _split_bulk(points: Vectors, labels: Ints, fewest: int) -> Ints:
    """Halve any group so large that gathering it would hardly be a step forward, and until there are enough."""
    while labels.max() + 1 < MOST_GROUPS:
        largest = np.flatnonzero(labels == np.bincount(labels).argmax())
        if len(largest) <= (LISTED if labels.max() + 1 < fewest else max(BULK, BULK_SHARE * len(labels))):
            break
        labels[largest[_halves(points[largest]) == 1]] = labels.max() + 1
    return labels


def _halves(points: Vectors) -> Ints:
    """Undo Ward's last merge. Cutting by height would not split points that coincide."""
    labels = np.zeros(len(points), dtype=np.int64)
    labels[hierarchy.to_tree(_tree(points, "ward")).right.pre_order()] = 1
    return labels


def _tree(points: Vectors, method: str) -> Vectors:
    distances = np.maximum(1 - squareform(points @ points.T, checks=False), 0)
    return np.asarray(hierarchy.linkage(np.sqrt(distances) if method == "ward" else distances, method))
