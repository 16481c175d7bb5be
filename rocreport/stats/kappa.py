"""Cohen's kappa of a 2 x 2 table. The last axis of `counts` is tp, fp, fn and tn."""

import math

import numpy as np

from rocreport.stats.estimate import Array, divide_silently


def compute_kappa(counts: Array) -> Array:
    tp, fp, fn, tn = np.moveaxis(counts.astype(float), -1, 0)
    return divide_silently(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def compute_kappa_se(counts: Array) -> float:
    """Return the large-sample standard error of Fleiss, Cohen and Everitt (1969). Kappa must be defined."""
    shares, kappa = counts.reshape(2, 2) / counts.sum(), float(compute_kappa(counts))
    row_shares, column_shares = shares.sum(axis=1), shares.sum(axis=0)
    if not (row_shares.all() and column_shares.all() and 0 < np.trace(counts.reshape(2, 2)) < counts.sum()):
        return 0.0  # the formula gives rounding error, or a value that holds only at the boundary
    influences = np.eye(2) - np.add.outer(column_shares, row_shares) * (1 - kappa)
    variance = (shares * (influences - (shares * influences).sum()) ** 2).sum() / counts.sum()
    return math.sqrt(variance) / float(1 - row_shares @ column_shares)
