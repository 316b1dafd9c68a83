"""The theses' clusterers, by name."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import Birch, KMeans
from sklearn.mixture import GaussianMixture

from search.encoders.model import Vectors
from search.grouping.partition import Clusterer, filled, linkage_or_means
from search.index.rows import Ints
from search.theses import bisecting

STARTS = 5
USUAL_GROUPS = 5  # neither thesis chooses a number from the data; Borse's search shows five
LEAF_RADIUS = 0.4  # of BIRCH, as a share of the points' own spread, which differs tenfold between models

CRITERIA = {"bisecting": "i2", "bisecting-e1": "e1", "bisecting-h2": "h2"}
CLUSTERERS = ("default", "kmeans", "gmm", "birch", *CRITERIA)


def clusterer(name: str, seed: int = 0) -> Clusterer:
    return partial(linkage_or_means, seed=seed) if name == "default" else Classic(name, seed)


@dataclass(frozen=True)
class Classic:
    name: str
    seed: int

    def __call__(self, points: Vectors, groups: int | None) -> Ints:
        return self.levels(points, min(groups or USUAL_GROUPS, len(points)))[-1]

    def levels(self, points: Vectors, groups: int) -> list[Ints]:
        """The partition, and before it the coarser ones that it came from, if any."""
        if self.name in CRITERIA:
            return bisecting.levels(points, groups, bisecting.CRITERIA[CRITERIA[self.name]], self.seed)
        with warnings.catch_warnings(action="ignore"):  # they warn of empty groups, which are filled
            return [filled(self._estimator(points, groups).fit_predict(points.astype(np.float64)), groups)]

    def _estimator(self, points: Vectors, groups: int) -> Any:
        if self.name == "kmeans":
            return KMeans(groups, init="k-means++", n_init=STARTS, random_state=self.seed)
        if self.name == "gmm":  # a full covariance would have more entries than a group has documents
            return GaussianMixture(groups, covariance_type="diag", random_state=self.seed)
        spread = float(np.sqrt(points.var(axis=0).sum()))
        return Birch(threshold=max(LEAF_RADIUS * spread, 1e-6), n_clusters=groups)
