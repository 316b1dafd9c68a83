"""Each measure against a value worked out by hand."""

from math import log2, sqrt

import numpy as np
from pytest import approx

from search.evaluation.diversity import spread
from search.evaluation.overlaps import compared
from search.evaluation.partitions import agreement, f_measure
from search.evaluation.ranking import ndcg, recall
from search.evaluation.reports import Row
from search.evaluation.vocabulary import shared, vocabulary


def test_ndcg_discounts_each_grade_by_its_place():
    assert ndcg(["b", "x", "a"], {"a": 3, "b": 1}) == approx((1 + 3 / 2) / (3 + 1 / log2(3)))
    assert ndcg(["x", "a"], {"a": 1}, depth=1) == 0


def test_recall_counts_the_relevant_within_the_depth():
    assert recall(["a", "x", "b"], {"a": 1, "b": 2, "c": 1, "x": 0}, depth=2) == approx(1 / 3)


def test_diversity_is_ten_times_separation_times_density():
    found = spread(np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32), np.array([0, 0, 1]))
    assert found == approx((1, 2, (sqrt(0.5) + 1) / 2))
    assert found.diversity == approx(5 * (sqrt(0.5) + 1))


def test_accuracy_matches_each_class_once_and_purity_does_not():
    scores = agreement(list("aaaaab"), np.array([0, 0, 0, 1, 1, 1]))
    assert (scores["acc"], scores["purity"]) == approx((4 / 6, 5 / 6))


def test_information_pairs_and_f_follow_from_the_table_of_counts():
    scores = agreement(list("aabb"), np.array([0, 0, 0, 1]))  # groups of (2 a, 1 b) and (1 b)
    mixed = log2(3) - 2 / 3
    assert scores["entropy"] == approx(3 / 4 * mixed)
    assert scores["nmi"] == approx((1 - 3 / 4 * mixed) / ((1 + 2 - 3 / 4 * log2(3)) / 2))
    assert (scores["ari"], scores["ami"]) == approx((0, 0))  # any three of the four would be mixed just so
    assert scores["f"] == approx((4 / 5 + 2 / 3) / 2)


def test_a_class_takes_its_f_from_the_level_that_suits_it():
    coarse, fine = np.array([0, 0, 1, 1]), np.array([0, 1, 2, 3])
    assert (f_measure(list("aabc"), [fine]), f_measure(list("aabc"), [coarse, fine])) == approx((5 / 6, 1))


def test_rouge_counts_clipped_stems_pairs_and_the_longest_common_sequence():
    scores = compared("Mats: the cat sat, the end", "the cats sat on mat")
    assert (scores["rouge1_recall"], scores["rouge1_f"]) == approx((4 / 5, 8 / 11))
    assert (scores["rouge2_recall"], scores["rouge2_f"]) == approx((2 / 4, 4 / 9))
    assert (scores["rougeL_recall"], scores["rougeL_f"]) == approx((3 / 5, 6 / 11))
    assert scores["cosine"] == approx(5 / sqrt(8 * 5))
    assert set(compared("", "the cat").values()) == {0}


def test_shared_vocabulary_is_counted_by_distinct_and_by_running_words():
    found = shared(vocabulary(["The cat, the cat and 2 dogs"]), {"cat"})
    assert found == approx({"distinct_words": 1 / 2, "running_words": 2 / 3})


def test_a_row_gives_the_mean_and_standard_deviation_of_its_runs():
    row = Row({}, [{"acc": 0.5}, {"acc": 0.7}])
    assert (row.means["acc"], row.spreads["acc"]) == approx((0.6, 0.1))
