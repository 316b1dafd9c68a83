"""Place grouped documents on a plane. Similar groups lie close, and a document leans towards those it is like."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from search.encoders.model import Vectors, unit
from search.index.rows import Ints
from search.profiles import membership

LOYALTY, SHARPNESS = 0.75, 8  # a document's own group's share of its place; and how much the likest other counts
SPREAD = 0.3  # the radius of a group that holds every document
RELAXATIONS = 40


def project(vectors: Vectors, groups: Ints) -> Vectors:
    """Both coordinates run from 0 to 1."""
    vectors = unit(vectors - vectors.mean(axis=0))
    centroids = unit(membership(groups) @ vectors)
    radii = SPREAD * np.sqrt(np.bincount(groups) / len(groups)) + 0.03
    centres = _apart(_plane(centroids) / 4, 1.7 * radii)
    places = LOYALTY * centres[groups] + (1 - LOYALTY) * softmax(SHARPNESS * vectors @ centroids.T, axis=1) @ centres
    for group in np.unique(groups):
        places[groups == group] += np.tanh(_plane(vectors[groups == group]) / 1.5) * radii[group]
    return np.asarray((places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9), dtype=np.float32)


def _plane(vectors: Vectors) -> Vectors:
    """The first two principal components, at unit variance."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.zeros((len(vectors), 2))
    axes[:, : len(vectors)] = np.linalg.eigh(centred @ centred.T)[1][:, :-3:-1]
    return np.asarray(axes * np.sqrt(len(vectors)), dtype=np.float32)


def _apart(centres: NDArray[np.floating], radii: NDArray[np.floating]) -> NDArray[np.floating]:
    """Push discs away from each other until they hardly overlap."""
    for _ in range(RELAXATIONS):
        gaps = centres[:, None] - centres[None]
        overlaps = np.maximum(radii[:, None] + radii[None] - np.linalg.norm(gaps, axis=2), 0)
        centres = centres + (unit(gaps) * overlaps[..., None]).sum(axis=1) / 4
    return centres
