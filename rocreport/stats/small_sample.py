"""Inference for few independent units: degrees of freedom, effective sizes, MOVER, and F tests."""

import math
from dataclasses import dataclass

import numpy as np

from rocreport.stats.auc import VARIANCE_TOLERANCE, compute_influence
from rocreport.stats.distributions import compute_f_tail
from rocreport.stats.estimate import NO_LIMITS, Array, Limits
from rocreport.stats.intervals import Interval
from rocreport.stats.sample import Sample


@dataclass(frozen=True, kw_only=True)
class EffectiveSize:
    """The number of independent observations that would give a proportion its variance under the design."""

    size: float
    df: float | None  # of that variance; None if the size is exact


def compute_kish_size(totals: Array) -> float:
    """Return the number of equal units that are as informative as units with these `totals` of weights."""
    return float(totals.sum() ** 2 / (totals**2).sum())


def compute_design_df(sample: Sample) -> float | None:
    """Return the cluster count or Kish size of the smaller class, minus 1; None for independent rows."""
    return None if sample.design.independent else max(1.0, min(sample.class_unit_counts) - 1)


def compute_satterthwaite_df(sample: Sample, paired_sample: Sample | None = None) -> float:
    """Return Brunner and Munzel's degrees of freedom for an AUC, or for its difference from `paired_sample`'s."""
    influences = compute_influence(sample)
    if paired_sample is not None:
        influences = influences - compute_influence(paired_sample)
    class_sizes = np.array([sample.n_controls, sample.n_cases])
    sums_of_squares = np.bincount(sample.is_case, influences**2 * sample.design.counts[sample.rows], 2)
    variances = sums_of_squares * class_sizes / (class_sizes - 1)
    if variances.sum() < VARIANCE_TOLERANCE:
        return float(class_sizes.min() - 1)
    return float(variances.sum() ** 2 / (variances**2 / (class_sizes - 1)).sum())


def compute_estimate_correlation(covariance: Array) -> float:
    """Return the correlation of a 2 x 2 `covariance` matrix, or 0 if either variance is 0."""
    variances = np.diag(covariance)
    if variances.min() < VARIANCE_TOLERANCE:
        return 0.0
    return float(np.clip(covariance[0, 1] / math.sqrt(variances.prod()), -1, 1))


def build_mover_interval(a: Interval, b: Interval, correlation: float = 0) -> Interval:
    """Return the interval of `a` - `b` from their own limits: the method of variance estimates recovery."""
    difference = a.estimate - b.estimate

    def combine_arms(first: float, second: float) -> float:
        return math.sqrt(max(0, first**2 + second**2 - 2 * correlation * first * second))

    def compute_limits(level: float) -> Limits:
        (low_a, high_a), (low_b, high_b) = a.compute_limits(level), b.compute_limits(level)
        if low_a is None or high_a is None or low_b is None or high_b is None:
            return NO_LIMITS
        return (
            difference - combine_arms(a.estimate - low_a, high_b - b.estimate),
            difference + combine_arms(high_a - a.estimate, b.estimate - low_b),
        )

    return Interval(estimate=difference, compute_limits=compute_limits)


@dataclass(frozen=True, kw_only=True)
class FTest:
    f: float
    df1: int
    df2: float

    @property
    def p(self) -> float:
        return compute_f_tail(self.f, self.df1, self.df2)


def compute_welch_test(estimates: Array, variances: Array, dfs: Array) -> FTest:
    """Test that independent `estimates` are equal. Each of their positive `variances` has its own `dfs`."""
    count, weights = len(estimates), 1 / variances
    chi2 = float((weights * (estimates - np.average(estimates, weights=weights)) ** 2).sum())
    correction = float(((1 - weights / weights.sum()) ** 2 / dfs).sum()) / (count**2 - 1)
    return FTest(f=chi2 / (count - 1) / (1 + 2 * (count - 2) * correction), df1=count - 1, df2=1 / (3 * correction))


def compute_hotelling_test(chi2: float, rank: int, covariance_df: float) -> FTest | None:
    """Refer a Wald statistic to F. Return None if `covariance_df` is too small to estimate the covariance."""
    if (df2 := covariance_df - rank + 1) < 1:
        return None
    return FTest(f=chi2 * df2 / (rank * covariance_df), df1=rank, df2=df2)
