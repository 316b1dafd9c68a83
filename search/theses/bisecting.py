"""Bisecting k-means under the criteria I2, E1 and H2 (Borse 2017, equations 4.1 to 4.3).

scikit-learn's minimises squared error only. All three criteria follow from each group's size and summed vector.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from search.encoders.model import Vectors, unit
from search.index.rows import Ints
from search.profiles import membership

Reals = NDArray[np.floating]
Criterion = Callable[[Reals, Reals], Reals]  # from I2 and E1, a score to maximise

TRIALS, ROUNDS = 5, 20  # for each bisection; later rounds move a handful of points
TINY = 1e-9

CRITERIA: dict[str, Criterion] = {
    "i2": lambda inner, outer: inner,
    "e1": lambda inner, outer: -outer,
    "h2": lambda inner, outer: inner / np.maximum(outer, TINY),
}


def levels(points: Vectors, groups: int, criterion: Criterion, seed: int) -> list[Ints]:
    """The partitions into 1, 2, ... groups. Each splits the group of the last whose split scores best."""
    points, random = unit(points), np.random.default_rng(seed)
    found = [np.zeros(len(points), dtype=np.int64)]
    halves: dict[int, Ints] = {}  # of each group, the rows that would leave it
    for new in range(1, groups):
        options = {}
        for group in np.flatnonzero(np.bincount(found[-1]) > 1).tolist():
            if group not in halves:
                rows = np.flatnonzero(found[-1] == group)
                halves[group] = rows[_bisect(points[rows], criterion, random) == 1]
            options[group] = found[-1].copy()
            options[group][halves[group]] = new
        best = max(options, key=lambda group: score(points, options[group], criterion))
        found.append(options[best])
        del halves[best]
    return found


def score(points: Vectors, labels: Ints, criterion: Criterion) -> float:
    sums = membership(labels) @ points
    inner, outer = _terms(np.bincount(labels), (sums**2).sum(axis=1), sums @ sums.sum(axis=0))
    return float(criterion(inner.sum(), outer.sum()))


def _terms(sizes: Ints, squares: Reals, alongs: Reals) -> tuple[Reals, Reals]:
    """A group's parts of I2 and E1, from its sum's square and that sum's dot product with the whole."""
    lengths = np.sqrt(np.maximum(squares, TINY), dtype=np.float64)
    return lengths, sizes * alongs / lengths


def _bisect(points: Vectors, criterion: Criterion, random: np.random.Generator) -> Ints:
    trials = []
    for _ in range(TRIALS):
        seeds = random.choice(len(points), 2, replace=False)
        sides = (points @ points[seeds].T).argmax(axis=1)
        sides[seeds] = 0, 1
        trials.append(_improved(points, sides, criterion))
    return max(trials, key=lambda trial: trial[0])[1]


def _improved(points: Vectors, sides: Ints, criterion: Criterion) -> tuple[float, Ints]:
    """Move the points that would each gain by changing sides; if together they do not, the better half of them."""
    reached = score(points, sides, criterion)
    own_squares, own_alongs = np.einsum("ij,ij->i", points, points)[:, None], (points @ points.sum(axis=0))[:, None]
    for _ in range(ROUNDS):
        sums = membership(sides) @ points
        signs = np.where(sides[:, None] == (0, 1), -1, 1)
        inner, outer = _terms(
            np.bincount(sides) + signs,
            (sums**2).sum(axis=1) + 2 * signs * (points @ sums.T) + own_squares,
            sums @ sums.sum(axis=0) + signs * own_alongs,
        )
        gains = criterion(inner.sum(axis=1), outer.sum(axis=1)) - reached
        movers = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)]
        while len(movers):
            moved = sides.copy()
            moved[movers] ^= 1
            if 0 < moved.sum() < len(moved) and (better := score(points, moved, criterion)) > reached:
                reached, sides = better, moved
                break
            movers = movers[: len(movers) // 2]
        else:
            break
    return reached, sides
