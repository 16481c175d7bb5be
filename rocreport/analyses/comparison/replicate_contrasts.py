"""Contrasts of any paired statistic from its bootstrap replicates."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rocreport.accuracy.contrasts import (
    adjust_for_few_clusters,
    build_inverted_contrast,
    build_wald_contrast,
    estimate_auc_covariance,
)
from rocreport.accuracy.resampling import EvaluationContext
from rocreport.accuracy.result import Contrast
from rocreport.stats.auc_design import compute_effective_df
from rocreport.stats.differences import Difference, apply_t_distribution, compute_bootstrap_difference
from rocreport.stats.estimate import Array
from rocreport.stats.intervals import Interval, compute_replicate_se
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import build_mover_interval, compute_estimate_correlation


def build_bootstrap_contrast(
    context: EvaluationContext, sample: Sample, estimate: float, differences: Array
) -> Contrast:
    """Return the Wald test and interval on the standard error of the replicate `differences`.

    `comparison.method: delong` has the percentile interval instead, which the test does not invert.
    """
    if context.study.comparison_method == "delong":
        difference = compute_bootstrap_difference(estimate, differences, context.level)
        return build_wald_contrast(adjust_for_few_clusters(difference, context.level, sample), "bootstrap")
    difference, df = Difference(estimate=estimate, se=compute_replicate_se(differences)), None
    if difference.se and (design_df := compute_effective_df(sample)):
        # The bootstrap variance of K units has the divisor K instead of K - 1.
        difference, df = replace(difference, se=difference.se * math.sqrt(1 + 1 / design_df)), round(design_df)
    return build_wald_contrast(apply_t_distribution(difference, df, context.level), "bootstrap")


def build_mover_contrast(
    sample: Sample, a: Interval, b: Interval, replicates: Sequence[Array], level: float
) -> Contrast:
    """`replicates` of the two estimates give their correlation."""
    correlation = compute_estimate_correlation(estimate_auc_covariance([], replicates))
    if sample.design.weighted:
        # A sample that misses the few heavy rows on which two tests disagree overstates their correlation.
        correlation = min(0, correlation)
    se = compute_replicate_se(replicates[0] - replicates[1])
    return build_inverted_contrast(build_mover_interval(a, b, correlation), level, "mover", se)
