"""The rule by which two ROC curves are said to cross."""

import numpy as np

from rocreport.stats.auc import compute_standard_error
from rocreport.stats.design_variance import compute_linearized_variance
from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import Array, divide_silently
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import compute_design_df

MIN_LEAD_AREA = 0.005
LEAD_CONFIDENCE_LEVEL = 0.95
TRIM_FRACTION = 0.5  # of the mean gap between the curves over the range of a lead
RANGE_BOUNDS = np.linspace(0, 1, 1001)  # false-positive rates


def detect_crossing(sample_a: Sample, sample_b: Sample) -> bool:
    """Return whether each curve is significantly above the other over some range. The samples have the same rows."""
    if not sample_a.can_resample:
        return False
    cumulative_differences = _accumulate_area(sample_a) - _accumulate_area(sample_b)
    critical_value = compute_critical_value(LEAD_CONFIDENCE_LEVEL, compute_design_df(sample_a))

    def is_lead_significant(gains: Array) -> bool:
        """`gains` is the cumulative area by which one curve exceeds the other."""
        start, stop = _find_largest_increase(gains)
        area = gains[stop] - gains[start]
        if area < MIN_LEAD_AREA:
            return False
        # The ends of the range, where the curves meet, add variance but little area, so they are trimmed.
        threshold = TRIM_FRACTION * area / (stop - start)
        start, stop = _find_largest_increase(gains - threshold * np.arange(len(gains)))
        a, b = (compute_partial_placements(sample, *RANGE_BOUNDS[[start, stop]]) for sample in (sample_a, sample_b))
        se = compute_standard_error(compute_linearized_variance(sample_a, a - b))
        return bool(gains[stop] - gains[start] > critical_value * se)

    return all(map(is_lead_significant, (cumulative_differences, -cumulative_differences)))


def _accumulate_area(sample: Sample) -> Array:
    """Return the area under the curve up to each of RANGE_BOUNDS, by the midpoint rule."""
    midpoints = (RANGE_BOUNDS[:-1] + RANGE_BOUNDS[1:]) / 2
    sensitivities = np.interp(midpoints, sample.table.false_positive_rate, sample.table.sensitivity)
    return np.cumulative_sum(sensitivities, include_initial=True) / len(midpoints)


def _find_largest_increase(values: Array) -> tuple[int, int]:
    """Return the indices start <= stop that maximize `values[stop] - values[start]`."""
    # Rounding keeps floating-point error from selecting an index where the curves coincide.
    values = values.round(12)
    stop = int(np.argmax(values - np.minimum.accumulate(values)))
    return stop - int(np.argmin(values[stop::-1])), stop


def compute_partial_placements(sample: Sample, start: float, stop: float) -> Array:
    """Return each row's influence on the area between two false-positive rates, up to a constant in each class."""
    rates, sensitivities = sample.table.false_positive_rate, sample.table.sensitivity
    start_sensitivity, stop_sensitivity = np.interp([start, stop], rates, sensitivities)
    placements = [
        -_average_clipped_segments(rates, start, stop),
        _average_clipped_segments(sensitivities, start_sensitivity, stop_sensitivity),
    ]
    return np.concatenate(placements).take(sample.compute_cell_indices())


def _average_clipped_segments(edges: Array, minimum: float, maximum: float) -> Array:
    """Return the mean of clip(x, `minimum`, `maximum`) for x uniform between each pair of consecutive `edges`."""
    clipped_edges, widths = np.clip(edges, minimum, maximum), np.diff(edges)
    inside_widths = np.diff(clipped_edges)
    excesses = inside_widths * (edges[1:] - clipped_edges[1:] + inside_widths / 2)
    return clipped_edges[:-1] + divide_silently(excesses, np.where(widths > 0, widths, 1))
