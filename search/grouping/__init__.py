"""One pipeline for every set of documents: represent, smooth, partition, refine."""

from dataclasses import dataclass

import numpy as np

from search.grouping.partition import Clusterer, linkage_or_means
from search.grouping.refinement import refine
from search.grouping.representation import Representation, meaning_and_words
from search.grouping.smoothing import neighbour_graph, smooth
from search.index.rows import Ints
from search.profiles import Profiles


@dataclass(frozen=True)
class Grouper:
    represent: Representation = meaning_and_words
    partition: Clusterer = linkage_or_means

    def __call__(self, profiles: Profiles, groups: int | None = None) -> Ints:
        """Each row's group, numbered from 0. There are exactly `groups` of them if that many rows exist."""
        if len(profiles) <= (groups or 1):
            return np.arange(len(profiles))
        points = self.represent(profiles)
        graph = neighbour_graph(points)
        points = smooth(points, graph)
        return refine(self.partition(points, groups), points, profiles.counts, graph)
