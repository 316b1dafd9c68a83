"""How far apart and how tight groups are (Yim 2020, equations 3.8 to 3.12)."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from search.encoders.model import Vectors, unit
from search.index.rows import Ints
from search.profiles import membership


class Spread(NamedTuple):
    cosine: float  # the mean distance between two centroids
    manhattan: float
    density: float  # the mean, over groups, of a member's cosine with its centroid

    @property
    def diversity(self) -> float:
        return 10 * self.cosine * self.density


def spread(vectors: Vectors, groups: Ints) -> Spread:
    sizes = np.bincount(groups)
    centroids = membership(groups) @ vectors / sizes[:, None]
    cosines = np.einsum("ij,ij->i", unit(vectors), unit(centroids)[groups])
    distances = (float(pdist(centroids, metric).mean()) for metric in ("cosine", "cityblock"))
    return Spread(next(distances), next(distances), float((np.bincount(groups, cosines) / sizes).mean()))
