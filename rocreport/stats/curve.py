"""Statistics of the ROC curve other than the full AUC: confidence band, partial AUC and average precision."""

from dataclasses import dataclass

import numpy as np

from rocreport.stats.estimate import Array, divide_silently
from rocreport.stats.score_table import ScoreTable

FALSE_POSITIVE_RATE_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True, kw_only=True)
class RocCurves:
    """The rates at each point of one curve per replicate."""

    sensitivity: Array
    false_positive_rate: Array


def interpolate_sensitivity(curves: ScoreTable | RocCurves) -> Array:
    """Return the sensitivity at each rate of FALSE_POSITIVE_RATE_GRID; on a vertical segment, its maximum."""
    rates, sensitivities = np.atleast_2d(curves.false_positive_rate, curves.sensitivity)
    # Without the offset, rounding error can put a rate such as 0.29 below a vertical segment at 29/100.
    grid = FALSE_POSITIVE_RATE_GRID + 1e-12
    interpolated = [np.interp(grid, x, y) for x, y in zip(rates, sensitivities, strict=True)]
    return np.where(rates[:, -1:] > 0, interpolated, np.nan)


def compute_partial_auc(table: ScoreTable | RocCurves, focus: str, start: float, stop: float) -> Array:
    """Return the AUC from `start` to `stop` of `focus`, which is "specificity" or "sensitivity"."""
    if focus == "specificity":
        return _integrate_range(table.false_positive_rate, table.sensitivity, 1 - stop, 1 - start)
    return stop - start - _integrate_range(table.sensitivity, table.false_positive_rate, start, stop)


def _integrate_range(x: Array, y: Array, start: float, stop: float) -> Array:
    # Segments that are outside the range in every replicate contribute 0. `x` ascends, and fmax and fmin ignore NaN.
    rows = np.atleast_2d(x)
    first_index = max(0, int(np.searchsorted(np.fmax.reduce(rows), start)) - 1)
    last_index = int(np.searchsorted(np.fmin.reduce(rows), stop))
    x, y = (values[..., first_index : last_index + 2] for values in (x, y))
    clipped_x = np.clip(x, start, stop)
    widths = np.diff(clipped_x)
    midpoints = (clipped_x[..., :-1] + clipped_x[..., 1:]) / 2
    segment_fractions = divide_silently(midpoints - x[..., :-1], np.where(widths > 0, np.diff(x), 1))
    return (widths * (y[..., :-1] + np.diff(y) * segment_fractions)).sum(axis=-1)


def standardize_partial_auc(partial_auc: Array | float, start: float, stop: float) -> Array:
    """Rescale `partial_auc` so that chance is 0.5 and a perfect test is 1 (McClish)."""
    chance_auc = (stop - start) * (1 - (start + stop) / 2)
    return (1 + (np.asarray(partial_auc) - chance_auc) / (stop - start - chance_auc)) / 2


def compute_precision(
    sensitivity: Array | float, false_positive_rate: Array | float, prevalence: Array | float
) -> Array:
    tp_proportion = prevalence * sensitivity
    return divide_silently(tp_proportion, tp_proportion + (1 - prevalence) * false_positive_rate)


def compute_average_precision(table: ScoreTable | RocCurves, prevalence: Array, use_midpoints: bool = False) -> Array:
    """A replicate without cases or without controls gives NaN.

    `use_midpoints` takes the precision at the middle of each vertical segment instead of at its top. Resampling
    duplicates cases, which lengthens those segments and would otherwise bias the replicates upward.
    """
    increments, sensitivities, rates = np.diff(table.sensitivity), table.sensitivity[..., 1:], table.false_positive_rate
    if use_midpoints:
        offsets = increments * (rates[..., 1:] == rates[..., :-1])
        offsets *= -0.5
        sensitivities = np.add(offsets, sensitivities, out=offsets)
    precisions = compute_precision(sensitivities, rates[..., 1:], prevalence[..., None])
    np.fmax(precisions, 0, out=precisions)  # replaces NaN
    return np.where(rates[..., -1] > 0, np.einsum("...k,...k->...", increments, precisions), np.nan)
