"""Tail probabilities and critical values, without SciPy, whose import takes longer than a small analysis."""

import math
from functools import lru_cache
from statistics import NormalDist

MAX_T_DF = 1e7  # beyond this, Student's t equals the normal distribution to the precision of `math.lgamma`
MAX_ITERATION_COUNT = 10_000


@lru_cache(maxsize=1024)
def compute_critical_value(level: float, df: float | None = None) -> float:
    """Return the two-sided critical value for the confidence `level`: normal, or Student's t on `df`."""
    tail = (1 - level) / 2
    z = -NormalDist().inv_cdf(tail)
    if df is None or df > MAX_T_DF or z <= 0:
        return z
    # Newton's method on log(tail) against log(t), which is nearly linear, from the first Cornish-Fisher term.
    t, log_scale = z + (z**3 + z) / (4 * df), -math.log(df) / 2 - _compute_log_beta(df / 2, 0.5)
    for _ in range(MAX_ITERATION_COUNT):
        current_tail = compute_upper_tail(t, df)
        density = math.exp(log_scale - (df + 1) / 2 * math.log1p(t**2 / df))
        step = math.log(current_tail / tail) * current_tail / (t * density)
        t *= math.exp(step)
        if abs(step) < 1e-7:
            break
    return t


def compute_upper_tail(statistic: float, df: float | None = None) -> float:
    """Return P(X > `statistic`) for a standard normal X, or for Student's t on `df`."""
    if df is None or df > MAX_T_DF:
        return math.erfc(statistic / math.sqrt(2)) / 2
    tail = compute_f_tail(statistic**2, 1, df) / 2
    return tail if statistic > 0 else 1 - tail


def compute_f_tail(f: float, df1: float, df2: float) -> float:
    """Return P(X > `f`) for the F distribution."""
    if f <= 0:
        return 1.0
    if df2 > MAX_T_DF and float(df1).is_integer():
        return compute_chi_square_tail(f * df1, int(df1))
    a, b, x, y = df2 / 2, df1 / 2, df2 / (df2 + df1 * f), df1 * f / (df2 + df1 * f)
    return (
        _compute_incomplete_beta(a, b, x, y) if x < (a + 1) / (a + b + 2) else 1 - _compute_incomplete_beta(b, a, y, x)
    )


def compute_chi_square_tail(chi2: float, df: int) -> float:
    """Return P(X > `chi2`) from the finite series for integer `df`."""
    half_chi2 = chi2 / 2
    if half_chi2 <= 0:
        return 1.0
    powers = (df / 2 - step for step in range(1, df // 2 + 1))
    series = sum(math.exp(power * math.log(half_chi2) - half_chi2 - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half_chi2)) if df % 2 else 0.0))


def _compute_log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _compute_incomplete_beta(a: float, b: float, x: float, y: float) -> float:
    """Return the regularized function by the continued fraction of DLMF 8.17.22. `y` is 1 - `x` without rounding."""
    if not x:
        return 0.0
    fraction, numerator_ratio, denominator_ratio = 1.0, 1.0, 0.0
    for index in range(1, MAX_ITERATION_COUNT):
        m = index // 2
        coefficient = (-(a + m) * (a + b + m) if index % 2 else m * (b - m)) * x / ((a + index - 1) * (a + index))
        numerator_ratio = 1 + coefficient / numerator_ratio
        denominator_ratio = 1 / (1 + coefficient * denominator_ratio)
        fraction *= numerator_ratio * denominator_ratio
        if abs(numerator_ratio * denominator_ratio - 1) < 1e-15:
            break
    return math.exp(a * math.log(x) + b * math.log(y) - _compute_log_beta(a, b)) / (a * fraction)
