"""Likelihood ratios of score intervals, and the three zones defined by a rule-out and a rule-in cutoff."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rocreport.accuracy.cutoff_candidates import CutoffCandidates
from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics
from rocreport.accuracy.result import Band, Zones
from rocreport.cohort.scale import NEGATED_OPERATORS
from rocreport.stats.design_table import DesignTable
from rocreport.stats.estimate import Array, Estimate, divide_silently, to_optional_float
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.sample import Sample
from rocreport.stats.two_by_two import compute_likelihood_ratio_limits


def compute_score_bands(
    context: EvaluationContext, candidates: CutoffCandidates, edges: Sequence[float], replicates: ReplicateStatistics
) -> tuple[Band, ...]:
    """Return the bands that `edges` delimit. Both are in ascending order of signed score."""
    if not edges:
        return ()
    return tuple(
        _compute_band(context, candidates, lower_edge, upper_edge, replicates)
        for lower_edge, upper_edge in pairwise([None, *edges, None])
    )


def compute_zones(
    context: EvaluationContext,
    candidates: CutoffCandidates,
    rule_out: float,
    rule_in: float,
    replicates: ReplicateStatistics,
) -> Zones:
    scale = candidates.scale
    bands: tuple[Band, ...] = ()
    share_between = Estimate()
    if scale.sign * rule_out < scale.sign * rule_in:
        bands = compute_score_bands(context, candidates, [rule_out, rule_in], replicates)
        if not context.is_case_control:
            share_between = _estimate_band_proportion(context, candidates, rule_out, rule_in, bands[1], replicates)
    return Zones(
        rule_out=scale.get_value(rule_out), rule_in=scale.get_value(rule_in), bands=bands, share_between=share_between
    )


def _compute_band(
    context: EvaluationContext,
    candidates: CutoffCandidates,
    lower_edge: float | None,
    upper_edge: float | None,
    replicates: ReplicateStatistics,
) -> Band:
    """A band contains the scores that are positive at `lower_edge` and negative at `upper_edge`."""
    sample, conditions = candidates.sample, []
    lower_point, upper_point = len(sample.scores), 0
    if lower_edge is not None:
        lower_point = candidates.find_point(lower_edge)
        conditions.append(candidates.build_condition(lower_edge))
    if upper_edge is not None:
        upper_point = candidates.find_point(upper_edge)
        condition = candidates.build_condition(upper_edge)
        conditions.append(replace(condition, operator=NEGATED_OPERATORS[condition.operator]))
    band_counts = sample.unweighted_table.get_counts(lower_point) - sample.unweighted_table.get_counts(upper_point)
    case_count, control_count = band_counts[:2].astype(int).tolist()
    estimate = _compute_band_ratio(sample.table.get_counts(lower_point), sample.table.get_counts(upper_point))
    if table := _build_design_table(sample, lower_point, upper_point, replicates):
        limits = table.compute_likelihood_ratio_limits(is_positive=True, level=context.level)
    else:
        limits = compute_likelihood_ratio_limits(
            case_count, sample.n_cases, control_count, sample.n_controls, context.level
        )
    return Band(
        conditions=tuple(conditions[:: candidates.scale.sign]),
        cases=case_count,
        controls=control_count,
        likelihood_ratio=Estimate.from_limits(to_optional_float(estimate), limits),
    )


def _estimate_band_proportion(
    context: EvaluationContext,
    candidates: CutoffCandidates,
    lower_edge: float,
    upper_edge: float,
    band: Band,
    replicates: ReplicateStatistics,
) -> Estimate:
    sample = candidates.sample
    lower_point, upper_point = candidates.find_point(lower_edge), candidates.find_point(upper_edge)
    estimate = float(
        _compute_band_proportion(sample.table.get_counts(lower_point), sample.table.get_counts(upper_point))
    )
    if table := _build_design_table(sample, lower_point, upper_point, replicates):
        limits = table.estimate_proportion([0, 1], [0, 1, 2, 3]).compute_limits(context.level)
    else:
        total, method = sample.n_cases + sample.n_controls, context.study.intervals.proportion
        limits = compute_proportion_limits(band.cases + band.controls, total, method, context.level)
    return Estimate.from_limits(estimate, limits)


def _build_design_table(
    sample: Sample, lower_point: int, upper_point: int, replicates: ReplicateStatistics
) -> DesignTable | None:
    """Return the 2 x 2 table in which a score in the band is positive, or None if the rows are independent."""
    if select_default_methods(sample).proportion == "configured":
        return None
    lower_counts = replicates.get_counts(lower_point)
    band_counts = (lower_counts - replicates.get_counts(upper_point))[:, :2]
    return DesignTable(
        sample=sample,
        is_positive=(upper_point <= sample.score_indices) & (sample.score_indices < lower_point),
        replicate_counts=np.hstack([band_counts, lower_counts[:, :2] + lower_counts[:, 2:] - band_counts]),
    )


def _compute_band_ratio(lower_counts: Array, upper_counts: Array) -> Array:
    """Return the likelihood ratio from tp, fp, fn and tn at the band's two edges."""
    band_counts = lower_counts - upper_counts
    n_cases, n_controls = lower_counts[..., 0] + lower_counts[..., 2], lower_counts[..., 1] + lower_counts[..., 3]
    return divide_silently(band_counts[..., 0] * n_controls, band_counts[..., 1] * n_cases)


def _compute_band_proportion(lower_counts: Array, upper_counts: Array) -> Array:
    return divide_silently((lower_counts - upper_counts)[..., :2].sum(axis=-1), lower_counts.sum(axis=-1))
