"""Differences between the AUCs of different participants: the levels of a grouping, or two samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocreport.accuracy.contrasts import (
    adjust_for_few_clusters,
    build_inverted_contrast,
    build_wald_contrast,
    estimate_auc_covariance,
)
from rocreport.accuracy.evaluation import Evaluation
from rocreport.accuracy.result import Contrast
from rocreport.config.study import BaseStudy
from rocreport.stats.auc import compute_auc
from rocreport.stats.auc_interval import build_comparison_interval, compute_score_variance
from rocreport.stats.differences import compute_bootstrap_difference, compute_normal_difference
from rocreport.stats.estimate import Array
from rocreport.stats.intervals import Interval, interpolate_interval
from rocreport.stats.small_sample import build_mover_interval, compute_estimate_correlation

MAX_EXACT_INVERSION_COUNT = 20  # with more AUCs, their limits are interpolated, because each enters many pairs


def estimate_unpaired_covariance(evaluations: Sequence[Evaluation]) -> Array:
    """Return the covariance matrix of AUCs on disjoint rows of one design."""
    if not evaluations:
        return np.empty((0, 0))
    is_weighted = evaluations[0].sample.design.weighted
    return estimate_auc_covariance(
        [evaluation.sample for evaluation in evaluations],
        [evaluation.replicates.values["auc"] for evaluation in evaluations] if is_weighted else None,
    )


@dataclass(frozen=True, kw_only=True)
class UnpairedAucs:
    """AUCs whose samples all have a variance. A `comparison.method` other than `auto` selects the Wald test."""

    study: BaseStudy
    evaluations: Sequence[Evaluation]
    covariance: Array

    @cached_property
    def intervals(self) -> list[Interval]:
        intervals = [
            build_comparison_interval(evaluation.sample, evaluation.replicates.values.get("auc"))
            for evaluation in self.evaluations
        ]
        if len(intervals) <= MAX_EXACT_INVERSION_COUNT:
            return intervals
        return [interpolate_interval(interval, self.study.intervals.level) for interval in intervals]

    def compute_contrast(self, index_a: int, index_b: int) -> Contrast:
        level, indices = self.study.intervals.level, [index_a, index_b]
        covariance = self.covariance[np.ix_(indices, indices)]
        if self.study.comparison_method != "auto":
            return _compute_wald_contrast(self.evaluations[index_a], self.evaluations[index_b], covariance, level)
        interval = build_mover_interval(
            self.intervals[index_a], self.intervals[index_b], compute_estimate_correlation(covariance)
        )
        se = compute_normal_difference(interval.estimate, covariance, level).se
        return build_inverted_contrast(interval, level, "mover", se)


def _compute_wald_contrast(a: Evaluation, b: Evaluation, covariance: Array, level: float) -> Contrast:
    """A small sample with perfect separation has a variance of 0, which is replaced by its score variance."""
    estimate = float(compute_auc(a.sample.table) - compute_auc(b.sample.table))
    if a.sample.design is b.sample.design and a.sample.design.weighted and a.result.auc.se and b.result.auc.se:
        replicates = a.replicates.values["auc"] - b.replicates.values["auc"]
        difference, method = compute_bootstrap_difference(estimate, replicates, level), "bootstrap"
    else:
        added_variances = [0 if item.result.auc.se else compute_score_variance(item.sample, level) for item in (a, b)]
        difference, method = compute_normal_difference(estimate, covariance + np.diag(added_variances), level), "delong"
    return build_wald_contrast(adjust_for_few_clusters(difference, level, a.sample, b.sample), method)
