"""The measures of a 2 x 2 table and their confidence limits. Counts are in the order tp, fp, fn, tn."""

import math

import numpy as np

from rocreport.stats.curve import compute_precision
from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import NO_LIMITS, Array, Limits, divide_silently
from rocreport.stats.intervals import bisect_boundary

# The cell indices of each proportion's numerator and denominator.
PROPORTION_CELLS = frozendict(
    sensitivity=([0], [0, 2]),
    specificity=([3], [1, 3]),
    ppv=([0], [0, 1]),
    npv=([3], [2, 3]),
    accuracy=([0, 3], [0, 1, 2, 3]),
)

# At the confidence limit, the hypergeometric terms decay like a Poisson tail, so later terms are negligible.
MAX_HYPERGEOMETRIC_TERM_COUNT = 500


def compute_measures(counts: Array) -> dict[str, Array]:
    proportions = {
        name: divide_silently(counts[..., numerator_cells].sum(axis=-1), counts[..., denominator_cells].sum(axis=-1))
        for name, (numerator_cells, denominator_cells) in PROPORTION_CELLS.items()
    }
    tp, fp, fn, tn = np.moveaxis(counts.astype(float), -1, 0)
    return proportions | {
        "lr_positive": divide_silently(tp * (fp + tn), fp * (tp + fn)),
        "lr_negative": divide_silently(fn * (fp + tn), tn * (tp + fn)),
        "dor": divide_silently(tp * tn, fp * fn),
        "youden": divide_silently(tp * tn - fp * fn, (tp + fn) * (fp + tn)),
    }


def compute_predictive_values(
    sensitivity: Array | float, specificity: Array | float, prevalence: Array | float
) -> tuple[Array, Array]:
    """Return the PPV and the NPV."""
    return (
        compute_precision(sensitivity, 1 - specificity, prevalence),
        compute_precision(specificity, 1 - sensitivity, 1 - prevalence),
    )


def compute_errors_per_1000(sensitivity: float, specificity: float, prevalence: float) -> tuple[float, float]:
    """Return the expected false negatives and false positives per 1,000 people tested."""
    return 1000 * prevalence * (1 - sensitivity), 1000 * (1 - prevalence) * (1 - specificity)


def compute_likelihood_ratio_limits(
    case_count: float, n_cases: float, control_count: float, n_controls: float, level: float
) -> Limits:
    """Return the limits of (`case_count` / `n_cases`) / (`control_count` / `n_controls`).

    The interval is Simel's log interval, or Koopman's score interval if one count is 0.
    """
    if not (n_cases and n_controls and (case_count or control_count)):
        return NO_LIMITS
    if not control_count:
        return _compute_koopman_lower_limit(case_count, n_cases, n_controls, level), math.inf
    if not case_count:
        return 0.0, 1 / _compute_koopman_lower_limit(control_count, n_controls, n_cases, level)
    log_se = _compute_log_ratio_se(case_count, n_cases, control_count, n_controls)
    return _compute_log_limits(case_count * n_controls / (control_count * n_cases), log_se, level)


def compute_odds_ratio_limits(tp: float, fp: float, fn: float, tn: float, level: float) -> Limits:
    """Return the log interval, or the exact conditional interval if a cell is 0."""
    if not (tp * tn or fp * fn):
        return NO_LIMITS
    if not fp * fn:
        return _compute_conditional_lower_limit(tp, fp, fn, tn, level), math.inf
    if not tp * tn:
        return 0.0, 1 / _compute_conditional_lower_limit(fp, tp, tn, fn, level)
    return _compute_log_limits(tp * tn / (fp * fn), math.sqrt(1 / tp + 1 / fp + 1 / fn + 1 / tn), level)


def compute_predictive_value_limits(
    positive_ratio_limits: Limits, negative_ratio_limits: Limits, prevalence: float
) -> tuple[Limits, Limits]:
    """Return the limits of the PPV and the NPV, each a monotone function of one likelihood ratio.

    Simel's limits give Mercaldo's logit interval.
    """
    odds = prevalence / (1 - prevalence)

    def transform_limits(ratio_limits: Limits) -> Limits:
        """Return the limits of the post-test probability that the condition is absent."""
        low, high = (None if ratio is None else 1 / (1 + odds * ratio) for ratio in reversed(ratio_limits))
        return low, high

    high, low = (None if limit is None else 1 - limit for limit in transform_limits(positive_ratio_limits))
    return (low, high), transform_limits(negative_ratio_limits)


def _compute_log_ratio_se(x1: float, n1: float, x2: float, n2: float) -> float:
    """Return the standard error of log((`x1` / `n1`) / (`x2` / `n2`))."""
    return math.sqrt((n1 - x1) / (n1 * x1) + (n2 - x2) / (n2 * x2))


def _compute_log_limits(estimate: float, log_se: float, level: float) -> Limits:
    factor = math.exp(compute_critical_value(level) * log_se)
    return (estimate / factor, estimate * factor) if log_se else NO_LIMITS


def _compute_koopman_lower_limit(x1: float, n1: float, n2: float, level: float) -> float:
    """Return the smallest ratio of `x1` / `n1` to 0 / `n2` that the score test does not reject."""
    z = compute_critical_value(level)

    def is_in_interval(log_ratio: float) -> bool:
        ratio = math.exp(log_ratio)
        p1 = _compute_constrained_proportion(ratio, x1, n1, n2)
        p2 = p1 / ratio
        if p2 >= 1:
            return False
        first_term = (x1 - n1 * p1) ** 2 / (n1 * p1 * (1 - p1)) if p1 < 1 else 0
        return first_term + n2 * p2 / (1 - p2) <= z**2

    return math.exp(bisect_boundary(is_in_interval, 30, -30))


def _compute_constrained_proportion(ratio: float, x1: float, n1: float, n2: float) -> float:
    """Return the maximum likelihood estimate of p1 given p1 / p2 = `ratio`, which is the root of a quadratic."""
    linear_coefficient = ratio * n1 + x1 + n2
    discriminant = linear_coefficient**2 - 4 * ratio * (n1 + n2) * x1
    return 2 * ratio * x1 / (linear_coefficient + math.sqrt(max(0, discriminant)))


def _compute_conditional_lower_limit(a: float, b: float, c: float, d: float, level: float) -> float:
    """Return the exact lower limit of ad/bc if `b` or `c` is 0, the most extreme table for these margins."""
    shifts = np.arange(min(a, d, MAX_HYPERGEOMETRIC_TERM_COUNT))
    log_terms = np.cumsum(np.log((a - shifts) * (d - shifts) / ((b + shifts + 1) * (c + shifts + 1))))

    def is_in_interval(log_odds_ratio: float) -> bool:
        log_odds_of_other_tables = np.logaddexp.reduce(log_terms - (shifts + 1) * log_odds_ratio)
        return bool(log_odds_of_other_tables <= math.log(2 / (1 - level) - 1))

    return math.exp(bisect_boundary(is_in_interval, 60, -60))
