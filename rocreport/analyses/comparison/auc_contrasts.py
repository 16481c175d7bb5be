"""The difference between two paired AUCs, and the noninferiority test that inverts its interval."""

from dataclasses import replace

import numpy as np

from rocreport.accuracy.contrasts import adjust_for_few_clusters, build_inverted_contrast, build_wald_contrast
from rocreport.accuracy.result import Contrast, NonInferiority
from rocreport.analyses.comparison.complete_cases import CompleteCases
from rocreport.analyses.comparison.replicate_contrasts import build_bootstrap_contrast
from rocreport.stats.auc_interval import build_auc_interval, build_comparison_interval
from rocreport.stats.differences import compute_normal_difference
from rocreport.stats.intervals import Interval
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import build_mover_interval, compute_estimate_correlation, compute_satterthwaite_df

MIN_LOGIT_CLASS_SIZE = 40  # a smaller class often lacks the outlying scores that determine the variance


def compare_aucs(data: CompleteCases, i: int, j: int, margin: float | None) -> tuple[Contrast, NonInferiority | None]:
    sample, level, estimate = data.samples[i], data.context.level, float(data.aucs[i] - data.aucs[j])
    covariance = data.covariance[np.ix_([i, j], [i, j])]
    difference = compute_normal_difference(estimate, covariance, level)
    correlation = compute_estimate_correlation(covariance)
    p = None
    # Two AUCs that vary identically have no interval. Two without variance still have their score limits.
    if _uses_mover(data, margin) and (difference.se or not correlation):
        interval = build_mover_interval(*_build_auc_intervals(data, i, j), correlation)
        contrast = build_inverted_contrast(interval, level, "mover", difference.se)
        if margin:
            p = interval.compute_p_above(-margin, level)
    else:
        if data.method == "bootstrap":
            contrast = build_bootstrap_contrast(data.context, sample, estimate, data.subtract_replicates(i, j, "auc"))
        else:
            contrast = build_wald_contrast(adjust_for_few_clusters(difference, level, sample), data.method)
        if margin and (se := contrast.difference.se):
            p = contrast.difference.compute_upper_tail((estimate + margin) / se)
    return contrast, NonInferiority(margin=margin, p=p, p_adjusted=None) if margin else None


def _uses_mover(data: CompleteCases, margin: float | None) -> bool:
    """A Wald interval is accurate near a difference of 0, but not at a `margin`, where the two AUCs differ in skew."""
    sample = data.samples[0]
    is_automatic = data.context.study.comparison_method == "auto" and sample.can_resample
    return is_automatic and (margin is not None or select_default_methods(sample).paired_aucs == "mover")


def _build_auc_intervals(data: CompleteCases, i: int, j: int) -> tuple[Interval, Interval]:
    sample_a, sample_b = data.samples[i], data.samples[j]
    if not sample_a.design.independent:
        return data.auc_intervals[i], data.auc_intervals[j]
    df = compute_satterthwaite_df(sample_a, sample_b)
    return _build_independent_interval(sample_a, df), _build_independent_interval(sample_b, df)


def _build_independent_interval(sample: Sample, df: float) -> Interval:
    if min(sample.n_cases, sample.n_controls) >= MIN_LOGIT_CLASS_SIZE:
        return build_comparison_interval(sample, df=df)
    interval = replace(build_auc_interval(sample, "conservative"), df=df)
    return Interval(estimate=interval.estimate, compute_limits=interval.compute_limits)
