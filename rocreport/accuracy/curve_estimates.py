"""The partial AUC, the average precision and the pointwise band of one test, with their confidence limits."""

import math

import numpy as np

from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics, get_main_prevalence
from rocreport.accuracy.result import PartialAucResult
from rocreport.stats.curve import (
    compute_average_precision,
    compute_partial_auc,
    interpolate_sensitivity,
    standardize_partial_auc,
)
from rocreport.stats.design_variance import compute_cluster_design_effects
from rocreport.stats.distributions import compute_critical_value, compute_upper_tail
from rocreport.stats.estimate import Array, Estimate
from rocreport.stats.intervals import compute_percentile_limits
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import compute_design_df


def evaluate_partial_auc(
    context: EvaluationContext, sample: Sample, replicates: ReplicateStatistics, focus: str, start: float, stop: float
) -> PartialAucResult:
    estimate = compute_partial_auc(sample.table, focus, start, stop)
    raw = _build_estimate(context, sample, estimate, replicates.values.get("augmented_partial_auc"))
    standardized, low, high = (
        None if value is None else float(standardize_partial_auc(value, start, stop))
        for value in (raw.estimate, raw.low, raw.high)
    )
    return PartialAucResult(
        focus=focus, range=(start, stop), raw=raw, standardized=Estimate(estimate=standardized, low=low, high=high)
    )


def evaluate_average_precision(
    context: EvaluationContext, sample: Sample, replicates: ReplicateStatistics
) -> Estimate | None:
    if not context.study.precision_recall:
        return None
    estimate = compute_average_precision(sample.table, get_main_prevalence(context.study, sample.table))
    return _build_estimate(context, sample, estimate, replicates.values.get("average_precision"))


def evaluate_band(context: EvaluationContext, sample: Sample, replicates: ReplicateStatistics) -> Array | None:
    """Return the outer limits of the percentile and Wilson intervals at each rate of FALSE_POSITIVE_RATE_GRID."""
    if (values := replicates.values.get("band")) is None or np.isnan(values).all():
        return None
    level = _expand_level(sample, context.level)
    lows, highs = np.quantile(values[~np.isnan(values).any(axis=1)], [(1 - level) / 2, (1 + level) / 2], axis=0)
    case_rows = sample.rows[sample.is_case]
    weights = sample.design.weighted_counts[case_rows] / sample.table.n_cases
    kish_size = 1 / (weights**2 / sample.design.counts[case_rows]).sum()
    size, df = kish_size / compute_cluster_design_effects(sample)[0], compute_design_df(sample)
    wilson_lows, wilson_highs = np.transpose(
        [
            compute_proportion_limits(sensitivity * size, size, "wilson", context.level, df)
            for sensitivity in interpolate_sensitivity(sample.table)[0]
        ]
    )
    band = np.array([np.minimum(lows, wilson_lows), np.maximum(highs, wilson_highs)])
    band[:, -1] = 1  # every ROC curve ends at (1, 1)
    return band


def _expand_level(sample: Sample, level: float) -> float:
    """Return the level of the expanded percentile interval, which corrects for a small number of clusters."""
    if sample.design.clusters is None or (df := compute_design_df(sample)) is None:
        return level
    return 1 - 2 * compute_upper_tail(compute_critical_value(level, df) * math.sqrt((df + 1) / df))


def _build_estimate(context: EvaluationContext, sample: Sample, estimate: Array, replicates: Array | None) -> Estimate:
    """The percentile interval is extended to include `estimate`."""
    value = float(estimate)
    if replicates is None:
        return Estimate(estimate=value)
    low, high = compute_percentile_limits(replicates, _expand_level(sample, context.level))
    if low is None or high is None:
        return Estimate(estimate=value)
    return Estimate(estimate=value, low=min(low, value), high=max(high, value))
