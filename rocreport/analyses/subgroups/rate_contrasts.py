"""Differences between levels in the sensitivity and specificity of a binary test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocreport.accuracy.contrasts import adjust_p_values, build_inverted_contrast
from rocreport.accuracy.cutoff_measures import CutoffMeasures
from rocreport.accuracy.evaluation import Evaluation
from rocreport.accuracy.resampling import EvaluationContext
from rocreport.accuracy.result import Contrast, Pair
from rocreport.stats.estimate import Array
from rocreport.stats.intervals import Interval
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.small_sample import build_mover_interval, compute_estimate_correlation
from rocreport.stats.two_by_two import compute_measures

RATES = ("sensitivity", "specificity")


@dataclass(frozen=True, kw_only=True)
class _LevelRate:
    interval: Interval  # Wilson's, on the effective size
    replicates: Array | None  # set if levels can share clusters


def add_rate_contrasts(
    context: EvaluationContext, pairs: Sequence[Pair], levels: Mapping[str, Evaluation]
) -> tuple[Pair, ...]:
    """Each rate is its own family for Holm's adjustment. Its contrast stays None if a level lacks that class."""
    contrasts: list[dict[str, Contrast]] = [{} for _ in pairs]
    for measure in RATES:
        rates = {name: rate for name, level in levels.items() if (rate := _estimate_rate(context, level, measure))}
        family = {
            index: _compare_rates(rates[pair.a], rates[pair.b], context.level)
            for index, pair in enumerate(pairs)
            if pair.a in rates and pair.b in rates
        }
        for index, contrast in zip(family, adjust_p_values(list(family.values())), strict=True):
            contrasts[index][measure] = contrast
    return tuple(
        replace(pair, sensitivity=item.get("sensitivity"), specificity=item.get("specificity"))
        for pair, item in zip(pairs, contrasts, strict=True)
    )


def _estimate_rate(context: EvaluationContext, level: Evaluation, measure: str) -> _LevelRate | None:
    point = level.candidates.find_point(level.result.cutoffs[0].score)
    measures = CutoffMeasures(context=context, sample=level.sample, point=point, replicates=level.replicates)
    if (estimate := measures.point_estimates[measure]) is None:
        return None
    size, is_clustered = measures.compute_effective_size(measure), level.sample.design.clusters is not None
    compute_limits = partial(compute_proportion_limits, estimate * size.size, size.size, "wilson", df=size.df)
    return _LevelRate(
        interval=Interval(estimate=estimate, compute_limits=compute_limits),
        replicates=compute_measures(level.replicates.get_counts(point))[measure] if is_clustered else None,
    )


def _compare_rates(a: _LevelRate, b: _LevelRate, level: float) -> Contrast:
    correlation = 0.0
    if a.replicates is not None and b.replicates is not None:
        is_valid = ~np.isnan(a.replicates + b.replicates)
        if is_valid.sum() > 1:
            correlation = compute_estimate_correlation(np.cov(a.replicates[is_valid], b.replicates[is_valid]))
    return build_inverted_contrast(build_mover_interval(a.interval, b.interval, correlation), level, "mover")
