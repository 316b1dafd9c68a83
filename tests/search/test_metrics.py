"""Each measure against a value worked out by hand."""

from math import log2, sqrt

import numpy as np
from pytest import approx

from search.evaluation.diversity import spread
from search.evaluation.ranking import ndcg, recall


def test_ndcg_discounts_each_grade_by_its_place():
    assert ndcg(["b", "x", "a"], {"a": 3, "b": 1}) == approx((1 + 3 / 2) / (3 + 1 / log2(3)))
    assert ndcg(["x", "a"], {"a": 1}, depth=1) == 0


def test_recall_counts_the_relevant_within_the_depth():
    assert recall(["a", "x", "b"], {"a": 1, "b": 2, "c": 1, "x": 0}, depth=2) == approx(1 / 3)


def test_diversity_is_ten_times_separation_times_density():
    found = spread(np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32), np.array([0, 0, 1]))
    assert found == approx((1, 2, (sqrt(0.5) + 1) / 2))
    assert found.diversity == approx(5 * (sqrt(0.5) + 1))
