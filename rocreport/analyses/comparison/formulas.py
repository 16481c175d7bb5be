"""Statistics for two tests on the same participants."""

import math

import numpy as np

from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import Array

QUADRATURE_NODE_COUNT = 20


def compute_correlation(x: Array, y: Array, counts: Array) -> float:
    """Return Pearson's correlation, or 0 if `x` or `y` is empty or constant."""
    if not (len(x) and np.ptp(x) and np.ptp(y)):
        return 0.0
    covariance = np.cov(x, y, aweights=counts, ddof=0)
    return float(np.clip(covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1]), -1, 1))


def compute_binormal_auc_correlation(score_correlation: float, mean_auc: float) -> float:
    """Return the asymptotic correlation of two paired AUCs under the binormal model."""
    squared_z = compute_critical_value(min(abs(2 * mean_auc - 1), 1 - 1e-9)) ** 2
    nodes, weights = np.polynomial.legendre.leggauss(QUADRATURE_NODE_COUNT)

    def compute_placement_covariance(correlation: float) -> float:
        # Plackett's identity reduces the bivariate normal probability to this one-dimensional integral.
        upper_limit = math.asin(correlation / 2)
        return float(upper_limit * (weights * np.exp(-squared_z / (1 + np.sin(upper_limit * (nodes + 1) / 2)))).sum())

    return compute_placement_covariance(score_correlation) / compute_placement_covariance(1)
