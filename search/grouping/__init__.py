"""One pipeline for every set of documents: represent, smooth, partition, refine."""

from dataclasses import dataclass

import numpy as np

from search.encoders.model import unit
from search.grouping.partition import Clusterer, linkage_or_means
from search.grouping.refinement import refine
from search.grouping.representation import Representation, meaning_and_words
from search.grouping.smoothing import neighbour_graph, smooth
from search.index.rows import Ints
from search.profiles import Profiles

SENSE_WEIGHT = 0.6  # against 1 for the rest: enough to hold a sense together, not to hide its topics


@dataclass(frozen=True)
class Grouper:
    represent: Representation = meaning_and_words
    plain: Clusterer | None = None  # partitions the points as they are, as the theses do: no senses or smoothing
    seed: int = 0

    def __call__(
        self, profiles: Profiles, groups: int | None = None, senses: Ints | None = None, fewest: int = 0
    ) -> Ints:
        """Each row's group, numbered from 0. There are exactly `groups` of them if that many rows exist.

        `senses` says which meaning of the query each row has, or -1. Without `groups`, large ones are halved
        until there are `fewest`.
        """
        if len(profiles) <= (groups or 1):
            return np.arange(len(profiles))
        points = self.represent(profiles)
        if self.plain:
            return self.plain(points, groups)
        if senses is not None and senses.max() >= 0:
            points = unit(np.hstack([points, SENSE_WEIGHT * (senses[:, None] == np.arange(senses.max() + 1))]))
        graph = neighbour_graph(points)
        points = smooth(points, graph)
        return refine(linkage_or_means(points, groups, graph, self.seed, fewest), points, profiles.counts, graph)
