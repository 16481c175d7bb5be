"""Specificity at a fixed sensitivity, or the reverse, with an interval that allows for the estimated cutoff."""

import math

import numpy as np

from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import Array, Estimate
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.rules import TIE_TOLERANCE, Rule
from rocreport.stats.score_table import ScoreTable
from rocreport.stats.small_sample import EffectiveSize


def estimate_rate_at_target(
    rule: Rule, table: ScoreTable, case_size: EffectiveSize, control_size: EffectiveSize, level: float
) -> Estimate:
    """Return the rate that `rule` maximizes, where the ROC curve reaches `rule.target` in the other rate.

    Each arm combines two errors as MOVER does: the binomial error of the rate at a known cutoff, and the change along
    the curve over the cutoffs at which a score test does not reject `rule.target`.
    """
    fixed_rates, rates = table.sensitivity, 1 - table.false_positive_rate
    fixed_size, size = case_size, control_size
    if rule.name == "min_specificity":
        fixed_rates, rates, fixed_size, size = rates[::-1], fixed_rates[::-1], size, fixed_size
    target = rule.target
    half_width = compute_critical_value(level, fixed_size.df) * math.sqrt(target * (1 - target) / fixed_size.size)
    estimate = _interpolate_rate(fixed_rates, rates, target)
    curve_high = _interpolate_rate(fixed_rates, rates, target - half_width)
    # If even the most extreme observed score may miss the target, the data do not bound the cutoff.
    curve_low = _interpolate_rate(fixed_rates, rates, target + half_width) if target + half_width < 1 else 0
    low, high = compute_proportion_limits(estimate * size.size, size.size, "wilson", level, size.df)
    return Estimate(
        estimate=estimate,
        low=max(0.0, estimate - math.hypot(estimate - curve_low, estimate - low)),
        high=min(1.0, estimate + math.hypot(curve_high - estimate, high - estimate)),
    )


def _interpolate_rate(fixed_rates: Array, rates: Array, target: float) -> float:
    """`fixed_rates` ascend from 0 to 1. Where several equal `target`, the first has the highest of `rates`."""
    index = int(np.searchsorted(fixed_rates, target - TIE_TOLERANCE))
    segment = slice(max(0, index - 1), index + 1)
    return float(np.interp(target, fixed_rates[segment], rates[segment]))
