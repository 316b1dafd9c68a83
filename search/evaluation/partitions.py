"""How well groups agree with known classes."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn import metrics

from search.index.rows import Ints


def agreement(classes: Sequence[str], groups: Ints) -> dict[str, float]:
    """Yim's equations 3.1 to 3.7 and Borse's 6.3 to 6.8. Entropy is scaled to at most 1, as in Borse's tables."""
    table = metrics.cluster.contingency_matrix(classes, groups)
    matched = table[linear_sum_assignment(table, maximize=True)]
    return {
        "acc": float(matched.sum() / len(classes)),
        "nmi": float(metrics.normalized_mutual_info_score(classes, groups)),
        "ami": float(metrics.adjusted_mutual_info_score(classes, groups)),
        "ari": float(metrics.adjusted_rand_score(classes, groups)),
        "purity": purity(classes, groups),
        "entropy": float(entropy(table, base=max(len(table), 2)) @ table.sum(axis=0) / len(classes)),
        "f": f_measure(classes, [groups]),
    }


def purity(classes: Sequence[str], groups: Ints) -> float:
    return float(metrics.cluster.contingency_matrix(classes, groups).max(axis=0).sum() / len(classes))


def f_measure(classes: Sequence[str], levels: Sequence[Ints]) -> float:
    """Each class's best F1 with a group of any level, weighted by the class's size."""
    tables = [metrics.cluster.contingency_matrix(classes, groups) for groups in levels]
    sizes, table = tables[0].sum(axis=1), np.hstack(tables)
    return float((2 * table / (sizes[:, None] + table.sum(axis=0))).max(axis=1) @ sizes / len(classes))
