"""Sample size formulas for the precision of an estimate and for the power of a comparison."""

import math
from collections.abc import Callable

import numpy as np

from rocreport.stats.auc import compute_hanley_mcneil_variance
from rocreport.stats.auc_interval import MIN_COUNT_OUTSIDE_MODE, MIN_SES_FROM_BOUND, AucInterval
from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.proportion import compute_proportion_limits

BINOMIAL_SD_COUNT = 8  # the range of the sum, on each side of the mean
BINOMIAL_TERMS_PER_SD = 4


def count_cases_for_auc(auc: float, half_width: float, prevalence: float, level: float) -> int:
    """Return the case count at which the normal interval of `auc` has at most `half_width`."""
    z = compute_critical_value(level)
    return find_min_count(lambda n_cases: z**2 * _compute_expected_variance(auc, n_cases, prevalence) <= half_width**2)


def compute_auc_half_width(auc: float, prevalence: float, method: str, level: float, n_cases: int) -> float:
    """Return the half-width of the interval that `intervals.auc: method` gives at the expected AUC and variance."""
    class_sizes = n_cases, n_cases * (1 - prevalence) / prevalence
    se = math.sqrt(_compute_expected_variance(auc, n_cases, prevalence))
    if method == "auto":
        is_normal = min(class_sizes) > MIN_COUNT_OUTSIDE_MODE and 1 - auc > MIN_SES_FROM_BOUND * se
        method = "delong" if is_normal else "conservative"
    interval = AucInterval(
        estimate=auc, se=se, method="delong" if method == "bootstrap" else method, class_sizes=class_sizes
    )
    low, high = interval.compute_limits(level)
    assert low is not None  # `se` is positive, and `auc` is below 1
    assert high is not None
    return (high - low) / 2


def count_participants_for_proportion(proportion: float, half_width: float, level: float) -> int:
    """Return the case count for a sensitivity, or the control count for a specificity (Buderer, 1996)."""
    return math.ceil(compute_critical_value(level) ** 2 * proportion * (1 - proportion) / half_width**2)


def compute_proportion_half_width(proportion: float, method: str, level: float, total: int) -> float:
    """Return the mean half-width of the interval of `method` over the binomial distribution."""
    mean, sd = total * proportion, math.sqrt(total * proportion * (1 - proportion))
    radius = BINOMIAL_SD_COUNT * max(sd, 1)
    counts = range(
        max(0, int(mean - radius)), min(total, int(mean + radius)) + 1, max(1, int(sd / BINOMIAL_TERMS_PER_SD))
    )
    log_odds = math.log(proportion / (1 - proportion))
    log_weights = np.array([k * log_odds - math.lgamma(k + 1) - math.lgamma(total - k + 1) for k in counts])
    low, high = np.array([compute_proportion_limits(k, total, method, level) for k in counts]).T
    return float(np.average(high - low, weights=np.exp(log_weights - log_weights.max()))) / 2


def count_cases_for_auc_difference(
    auc_a: float, auc_b: float, correlation: float, prevalence: float, power: float, level: float
) -> int:
    """Return the case count for a two-sided test. Under the null hypothesis, both AUCs equal their mean."""
    z_alpha, z_beta, mean_auc = (
        compute_critical_value(level),
        compute_critical_value(2 * power - 1),
        (auc_a + auc_b) / 2,
    )

    def compute_difference_se(aucs: tuple[float, float], n_cases: int) -> float:
        variance_a, variance_b = (_compute_expected_variance(auc, n_cases, prevalence) for auc in aucs)
        return math.sqrt(variance_a + variance_b - 2 * correlation * math.sqrt(variance_a * variance_b))

    def has_power(n_cases: int) -> bool:
        null_se = compute_difference_se((mean_auc, mean_auc), n_cases)
        alternative_se = compute_difference_se((auc_a, auc_b), n_cases)
        return z_alpha * null_se + z_beta * alternative_se <= abs(auc_a - auc_b)

    return find_min_count(has_power)


def _compute_expected_variance(auc: float, n_cases: int, prevalence: float) -> float:
    """Use the variance of Hanley and McNeil (1982), with Q1 and Q2 from the exponential model.

    That model gives the cases the larger spread, which understates the variance if the controls are fewer.
    The smaller class therefore takes the role of the cases.
    """
    smaller_size, larger_size = sorted((n_cases, n_cases * (1 - prevalence) / prevalence))
    return compute_hanley_mcneil_variance(auc, auc / (2 - auc), 2 * auc**2 / (1 + auc), smaller_size, larger_size)


def find_min_count(is_sufficient: Callable[[int], bool], minimum: int = 2) -> int:
    """Return the smallest count of at least `minimum` for which the monotonic `is_sufficient` is true."""
    low, high = minimum - 1, minimum
    while not is_sufficient(high):
        low, high = high, 2 * high
    while high - low > 1:
        midpoint = (low + high) // 2
        low, high = (low, midpoint) if is_sufficient(midpoint) else (midpoint, high)
    return high
