"""Differences in sensitivity and specificity between two tests at their main cutoffs."""

import numpy as np

from rocreport.accuracy.result import Contrast
from rocreport.analyses.comparison.complete_cases import CompleteCases
from rocreport.analyses.comparison.paired_proportions import (
    compute_mcnemar_p,
    compute_newcombe_difference,
    compute_score_statistic,
    compute_tango_difference,
    estimate_design_effect,
)
from rocreport.analyses.comparison.replicate_contrasts import build_bootstrap_contrast, build_mover_contrast
from rocreport.stats.estimate import Array
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.sample import Sample
from rocreport.stats.two_by_two import compute_measures


def compare_at_cutoffs(data: CompleteCases, i: int, j: int, measure: str) -> Contrast | None:
    """Return None unless both tests have a main cutoff that is not exploratory."""
    if i not in data.cutoff_points or j not in data.cutoff_points:
        return None
    sample, level = data.samples[i], data.context.level
    uses_classical_methods = data.context.study.comparison_method == "delong"
    if select_default_methods(sample).paired_proportions == "mover":
        intervals = data.proportion_intervals[measure]
        replicates = [_compute_replicates(data, index, measure) for index in (i, j)]
        return build_mover_contrast(sample, intervals[i], intervals[j], replicates, level)
    if uses_classical_methods and not sample.design.independent:
        estimate_a, estimate_b = (
            compute_measures(data.samples[index].table.get_counts(data.cutoff_points[index]))[measure]
            for index in (i, j)
        )
        differences = _compute_replicates(data, i, measure) - _compute_replicates(data, j, measure)
        return build_bootstrap_contrast(data.context, sample, float(estimate_a - estimate_b), differences)

    is_sensitivity = measure == "sensitivity"
    class_mask = sample.is_case == is_sensitivity
    is_correct_a, is_correct_b = (
        (data.samples[index].score_indices[class_mask] < data.cutoff_points[index]) == is_sensitivity
        for index in (i, j)
    )
    build_contrast = _build_mcnemar_contrast if uses_classical_methods else _build_tango_contrast
    return build_contrast(sample, sample.rows[class_mask], 2 * is_correct_a + is_correct_b, level)


def _compute_replicates(data: CompleteCases, index: int, measure: str) -> Array:
    return compute_measures(data.replicates[index].get_counts(data.cutoff_points[index]))[measure]


def _build_tango_contrast(sample: Sample, rows: Array, cells: Array, level: float) -> Contrast:
    """`cells` is 0 where neither test is correct, 1 for only b, 2 for only a, and 3 for both."""
    counts, design_effect, df = sample.design.counts[rows], 1.0, None
    if sample.design.clusters is not None:
        clusters = sample.design.clusters[rows]
        design_effect = estimate_design_effect(cells // 2 - cells % 2, counts, clusters)
        # Kish's formula counts the clusters, because large ones dominate the variance.
        df = max(1, round(counts.sum() ** 2 / (np.bincount(clusters, counts) ** 2).sum()) - 1)
    _, only_b, only_a, _ = cell_counts = (np.bincount(cells, counts, 4) / design_effect).tolist()
    difference = compute_tango_difference(only_a, only_b, sum(cell_counts), level, df)
    z = compute_score_statistic(only_a, only_b)
    p = 2 * difference.compute_upper_tail(abs(z))
    return Contrast(difference=difference, z=z, p=p, p_adjusted=None, method="tango")


def _build_mcnemar_contrast(sample: Sample, rows: Array, cells: Array, level: float) -> Contrast:
    neither, only_b, only_a, both = np.bincount(cells, sample.design.counts[rows], 4).astype(int).tolist()
    difference = compute_newcombe_difference(both, only_a, only_b, neither, level)
    p = compute_mcnemar_p(only_a, only_b)
    return Contrast(difference=difference, z=None, p=p, p_adjusted=None, method="mcnemar")
