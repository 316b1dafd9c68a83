"""Pull each point towards its nearest neighbours, which sharpens groups of any shape."""

import numpy as np
from scipy import sparse

from search.encoders.model import Vectors, unit
from search.index.rows import Ints
from search.profiles import tally

FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 2, 15
COMPARED = 5_000  # with more points than this, each is compared only with those in nearby cells
CELL = 250


def neighbour_graph(points: Vectors) -> sparse.csr_array:
    """Each row averages a point with its neighbours (5 among 100 points, 15 from 900) and those whose it is."""
    count = min(int(np.clip(np.sqrt(len(points)) / 2, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS)) + 1, len(points))
    nearest = np.empty((len(points), count), dtype=np.int64)
    for rows, pool in _cells(points):
        nearest[rows] = pool[np.argpartition(points[rows] @ points[pool].T, -count, axis=1)[:, -count:]]
    edges = tally(nearest.ravel(), np.arange(0, nearest.size + 1, count), len(points))
    both_ways = edges + edges.T
    return sparse.csr_array(both_ways / both_ways.sum(axis=1)[:, None])


def smooth(points: Vectors, graph: sparse.csr_array) -> Vectors:
    """Large sets take more rounds; in a small one they would merge real groups."""
    for _ in range(1 if len(points) < 1_000 else 3):
        points = unit(graph @ points)
    return points


def _cells(points: Vectors) -> list[tuple[Ints, Ints]]:
    """Rows, and the rows among which to seek their neighbours."""
    everything = np.arange(len(points))
    if len(points) <= COMPARED:
        return [(everything, everything)]
    centres = points[::CELL]
    for _ in range(3):
        cell_of = (points @ centres.T).argmax(axis=1)
        cells = [everything[cell_of == cell] for cell in np.unique(cell_of)]
        centres = unit(np.array([points[rows].sum(axis=0) for rows in cells]))
    affinity = centres @ points.T
    pools = (
        np.union1d(rows, np.argpartition(own, -COMPARED)[-COMPARED:]) for rows, own in zip(cells, affinity, strict=True)
    )
    return list(zip(cells, pools, strict=True))
