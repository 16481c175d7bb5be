"""Confidence limits for any statistic, and the one-sided test that is dual to an interval."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from rocreport.stats.distributions import compute_critical_value, compute_upper_tail
from rocreport.stats.estimate import NO_LIMITS, Array, Limits

BISECTION_STEP_COUNT = 60
MAX_ROOT_STEP_COUNT = 200
MAX_EXPONENT = 700  # exp(-700) is still above 0 in double precision
INTERPOLATION_STEP_COUNT = 32  # from 0 to the critical value
MIN_SEARCH_Z, MAX_SEARCH_Z = 1e-6, 7


def compute_normal_limits(
    estimate: float, se: float | None, level: float, minimum: float = 0, maximum: float = 1, df: float | None = None
) -> Limits:
    if not se:
        return NO_LIMITS
    half_width = compute_critical_value(level, df) * se
    return max(minimum, estimate - half_width), min(maximum, estimate + half_width)


def compute_logit_limits(
    estimate: float, logit_se: float, level: float, df: float | None = None
) -> tuple[float, float]:
    odds_factor = math.exp(-min(MAX_EXPONENT, compute_critical_value(level, df) * logit_se))
    return (
        estimate * odds_factor / (estimate * odds_factor + 1 - estimate),
        estimate / (estimate + (1 - estimate) * odds_factor),
    )


def multiply_odds(probability: float, factor: float) -> float:
    """Return the probability whose odds are `factor` times those of `probability`."""
    return probability * factor / (probability * factor + (1 - probability))


def compute_percentile_limits(replicates: Array, level: float) -> Limits:
    """Ignore NaN replicates. An interval of zero width is not estimable."""
    valid_replicates = replicates[~np.isnan(replicates)]
    if len(valid_replicates) < 2:
        return NO_LIMITS
    low, high = np.quantile(
        valid_replicates,
        [(1 - level) / 2, (1 + level) / 2],
        method="linear" if np.isfinite(valid_replicates).all() else "nearest",
    )
    return NO_LIMITS if math.isclose(low, high, abs_tol=1e-12) else (float(low), float(high))


def compute_replicate_se(replicates: Array) -> float | None:
    valid_replicates = replicates[~np.isnan(replicates)]
    if len(valid_replicates) < 2:
        return None
    return 0.0 if np.ptp(valid_replicates) < 1e-12 else float(valid_replicates.std(ddof=1))


def bisect_boundary(predicate: Callable[[float], bool], inside: float, outside: float) -> float:
    """Return the value between `inside` and `outside` at which `predicate` becomes false."""
    for _ in range(BISECTION_STEP_COUNT):
        midpoint = (inside + outside) / 2
        inside, outside = (midpoint, outside) if predicate(midpoint) else (inside, midpoint)
    return inside


def find_root(function: Callable[[float], float], start: float, stop: float) -> float:
    """Return where the continuous `function`, positive at `start`, reaches 0; or the bound nearer to that value.

    The Illinois method needs about 10 evaluations where bisection needs 40.
    """
    start_value, stop_value = function(start), function(stop)
    if start_value <= 0 or stop_value > 0:
        return start if start_value <= 0 else stop
    for iteration in range(MAX_ROOT_STEP_COUNT):
        fraction = start_value / (start_value - stop_value)
        # Bisection bounds the step count where `function` is flat or infinite.
        point = start + (stop - start) * (fraction if 0 < fraction < 1 and iteration % 4 < 3 else 0.5)
        value = function(point)
        if 0 < abs(value) < 1e-14 or abs(stop - start) < 1e-12:
            break
        if (value > 0) == (stop_value > 0):
            start_value /= 2
        else:
            start, start_value = stop, stop_value
        stop, stop_value = point, value
    return point


@dataclass(frozen=True, kw_only=True)
class Interval:
    """An estimate with its limits at any confidence level. Its tests invert those limits, so the two always agree."""

    estimate: float
    compute_limits: Callable[[float], Limits]

    def compute_p_above(self, null_value: float, level: float = 0.95) -> float | None:
        return invert_interval(null_value, self.compute_limits, level)

    def compute_two_sided_p(self, null_value: float = 0, level: float = 0.95) -> float | None:
        p = self.compute_p_above(null_value, level)
        return None if p is None else 2 * min(p, 1 - p)


def interpolate_interval(interval: Interval, exact_level: float) -> Interval:
    """Return `interval` with cached limits that are linear in z between nodes, for many inversions.

    `exact_level` is a node, so a test at that level still agrees with the limits.
    """
    exact_limits = interval.compute_limits(exact_level)
    step = compute_critical_value(exact_level) / INTERPOLATION_STEP_COUNT

    @cache
    def compute_node(index: int) -> Limits:
        z = min(max(index * step, MIN_SEARCH_Z), MAX_SEARCH_Z)
        return interval.compute_limits(1 - 2 * compute_upper_tail(z))

    def compute_limits(level: float) -> Limits:
        if level == exact_level:
            return exact_limits
        index, fraction = divmod(compute_critical_value(level) / step, 1)
        (low, high), (next_low, next_high) = compute_node(int(index)), compute_node(int(index) + 1)
        if low is None or high is None or next_low is None or next_high is None:
            return NO_LIMITS
        return low + fraction * (next_low - low), high + fraction * (next_high - high)

    return Interval(estimate=interval.estimate, compute_limits=compute_limits)


def invert_interval(minimum: float, compute_limits: Callable[[float], Limits], level: float = 0.95) -> float | None:
    """Return the one-sided p value for "above `minimum`". `compute_limits` maps a confidence level to its limits.

    The result agrees with the limits at `level` even if they are not monotonic in the level, as MOVER's can be.
    """
    if compute_limits(level)[0] is None:
        return None

    def compute_clearance(z: float, is_upper_limit: bool) -> float:
        """Return the distance by which the limit excludes `minimum`."""
        limit = compute_limits(1 - 2 * compute_upper_tail(z))[is_upper_limit]
        if limit is None:  # a percentile interval can have zero width at a low level
            return compute_clearance(z + 0.25, is_upper_limit)
        return minimum - limit if is_upper_limit else limit - minimum

    is_below_minimum = compute_clearance(MIN_SEARCH_Z, is_upper_limit=True) > 0
    level_z = compute_critical_value(level)
    bracket = (level_z, MAX_SEARCH_Z) if compute_clearance(level_z, is_below_minimum) > 0 else (MIN_SEARCH_Z, level_z)
    z = find_root(lambda z: compute_clearance(z, is_below_minimum), *bracket)
    return compute_upper_tail(-z if is_below_minimum else z)
