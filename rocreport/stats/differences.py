"""Intervals and tests for differences between estimates, and the adjustment for multiple tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocreport.common.records import NumberFormat, define_number
from rocreport.stats.auc import VARIANCE_TOLERANCE
from rocreport.stats.distributions import compute_chi_square_tail, compute_critical_value, compute_upper_tail
from rocreport.stats.estimate import Array, Estimate
from rocreport.stats.intervals import compute_normal_limits, compute_percentile_limits, compute_replicate_se


@dataclass(frozen=True, kw_only=True)
class Difference(Estimate):
    se: float | None = define_number(NumberFormat.STANDARD_ERROR, None)
    df: int | None = None  # set if Student's t replaces the normal distribution

    @property
    def z(self) -> float | None:
        return self.estimate / self.se if self.se and self.estimate is not None else None

    @property
    def p(self) -> float | None:
        return None if self.z is None else 2 * self.compute_upper_tail(abs(self.z))

    def compute_upper_tail(self, statistic: float) -> float:
        return compute_upper_tail(statistic, self.df)


@dataclass(frozen=True, kw_only=True)
class ChiSquare:
    chi2: float = define_number(NumberFormat.STATISTIC)
    df: int
    p: float = define_number(NumberFormat.P_VALUE)


def compute_normal_difference(estimate: float, covariance: Array, level: float) -> Difference:
    """`covariance` is the 2 x 2 matrix of the two estimates whose difference is `estimate`."""
    variance = covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1]
    se = math.sqrt(variance) if variance > max(VARIANCE_TOLERANCE, 1e-14 * np.trace(covariance)) else 0.0
    low, high = compute_normal_limits(estimate, se, level, minimum=-1, maximum=1)
    return Difference(estimate=estimate, low=low, high=high, se=se)


def compute_bootstrap_difference(estimate: float, replicates: Array, level: float) -> Difference:
    low, high = compute_percentile_limits(replicates, level)
    return Difference(estimate=estimate, low=low, high=high, se=compute_replicate_se(replicates))


def apply_t_distribution(difference: Difference, df: int | None, level: float) -> Difference:
    """Base the interval and the p value on Student's t with `df`, or on the normal distribution if it is None."""
    if not difference.se or (estimate := difference.estimate) is None:
        return difference
    half_width = compute_critical_value(level, df) * difference.se
    return replace(difference, low=max(-1, estimate - half_width), high=min(1, estimate + half_width), df=df)


def compute_wald_test(estimates: Array, covariance: Array) -> ChiSquare | None:
    """Test that all `estimates` are equal. `df` is the rank of the contrasts' covariance matrix."""
    contrasts = np.diff(np.eye(len(estimates)), axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    has_variance = eigenvalues > max(VARIANCE_TOLERANCE, 1e-12 * np.trace(covariance))
    components = eigenvectors.T @ contrasts @ estimates
    # Dropping a nonzero component with zero variance would make unequal estimates appear equal.
    if not has_variance.any() or np.abs(components[~has_variance]).max(initial=0) > 1e-6:
        return None
    chi2, df = float((components[has_variance] ** 2 / eigenvalues[has_variance]).sum()), int(has_variance.sum())
    return ChiSquare(chi2=chi2, df=df, p=compute_chi_square_tail(chi2, df))


def adjust_holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Apply Holm's adjustment. A p value of None does not count toward the family size."""
    ranked_p_values = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted_p_values: list[float | None] = [None] * len(p_values)
    running_maximum = 0.0
    for rank, (p, index) in enumerate(ranked_p_values):
        running_maximum = min(1.0, max(running_maximum, (len(ranked_p_values) - rank) * p))
        adjusted_p_values[index] = running_maximum
    return adjusted_p_values
