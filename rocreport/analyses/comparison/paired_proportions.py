"""Intervals and tests for the difference of two proportions on the same participants."""

import math

import numpy as np
lazy from scipy.special import bdtr

from rocreport.stats.auc import VARIANCE_TOLERANCE
from rocreport.stats.differences import Difference
from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import Array
from rocreport.stats.intervals import bisect_boundary
from rocreport.stats.proportion import compute_proportion_limits

# Student's t already allows for an underestimate, so a minimum of 1 would halve the rejection rate.
MIN_DESIGN_EFFECT = 0.5


def compute_tango_difference(
    only_a: float, only_b: float, total: float, level: float, df: int | None = None
) -> Difference:
    """Return the score interval of Tango (1998). `only_a` and `only_b` are the discordant counts."""
    estimate, critical_value = (only_a - only_b) / total, compute_critical_value(level, df)

    def is_in_interval(delta: float) -> bool:
        # The restricted maximum likelihood estimate of P(only b) is the larger root of a quadratic.
        linear_term = (2 * total - only_a + only_b) * delta - only_a - only_b
        discriminant = max(0, linear_term**2 + 8 * total * only_b * delta * (1 - delta))
        only_b_probability = (math.sqrt(discriminant) - linear_term) / (4 * total)
        return total * (estimate - delta) ** 2 <= critical_value**2 * (2 * only_b_probability + delta * (1 - delta))

    low, high = (bisect_boundary(is_in_interval, estimate, bound) for bound in (-1, 1))
    return Difference(estimate=estimate, low=low, high=high, df=df)


def compute_score_statistic(only_a: float, only_b: float) -> float:
    """Return Tango's statistic at a difference of 0, which is the signed root of McNemar's chi-square."""
    return (only_a - only_b) / math.sqrt(only_a + only_b) if only_a != only_b else 0.0


def estimate_design_effect(differences: Array, counts: Array, clusters: Array) -> float:
    """Return the variance of the mean of `differences` under `clusters` over that for independent rows."""
    residuals = differences - np.average(differences, weights=counts)
    independent_variance = (counts * residuals**2).sum()
    if independent_variance < VARIANCE_TOLERANCE:
        return 1.0
    cluster_count = np.count_nonzero(np.bincount(clusters))
    clustered_variance = (np.bincount(clusters, counts * residuals) ** 2).sum() * cluster_count / (cluster_count - 1)
    return max(MIN_DESIGN_EFFECT, float(clustered_variance / independent_variance))


def compute_newcombe_difference(both: float, only_a: float, only_b: float, neither: float, level: float) -> Difference:
    """Return the difference of two paired proportions, with the interval of Newcombe (1998), method 10."""
    total = both + only_a + only_b + neither
    count_a, count_b = both + only_a, both + only_b
    determinant = both * neither - only_a * only_b
    phi_denominator = math.sqrt(count_a * (total - count_a) * count_b * (total - count_b))
    phi_numerator = max(determinant - total / 2, 0) if determinant > 0 else determinant
    phi = phi_numerator / phi_denominator if phi_denominator else 0.0
    low_a, high_a = compute_proportion_limits(count_a, total, "wilson", level)
    low_b, high_b = compute_proportion_limits(count_b, total, "wilson", level)

    def combine_half_widths(first: float, second: float) -> float:
        return math.sqrt(max(0, first**2 - 2 * phi * first * second + second**2))

    estimate = (count_a - count_b) / total
    return Difference(
        estimate=estimate,
        low=estimate - combine_half_widths(count_a / total - low_a, high_b - count_b / total),
        high=estimate + combine_half_widths(high_a - count_a / total, count_b / total - low_b),
    )


def compute_mcnemar_p(only_a: int, only_b: int) -> float:
    """Return the exact two-sided p value from the two discordant counts."""
    return min(1.0, 2 * float(bdtr(min(only_a, only_b), only_a + only_b, 0.5)))
