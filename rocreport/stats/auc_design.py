"""The effective class sizes and degrees of freedom of an AUC under weights or clusters."""

import numpy as np

from rocreport.stats.auc import VARIANCE_TOLERANCE, compute_auc, compute_placements
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import compute_design_df, compute_kish_size


def compute_cluster_bootstrap_correction(sample: Sample) -> float:
    """Return the factor K / (K - 1) that removes the bias of a bootstrap variance from K clusters; else 1."""
    if sample.design.clusters is None:
        return 1.0
    cluster_count = min(sample.class_unit_counts)
    return cluster_count / (cluster_count - 1)


def compute_effective_df(sample: Sample) -> float | None:
    """Return `compute_design_df`, but count clusters by Kish's formula, because large ones dominate the variance."""
    if (clusters := sample.design.clusters) is None:
        return compute_design_df(sample)
    cluster_totals = (
        np.bincount(clusters[rows], sample.design.weighted_counts[rows])
        for rows in (sample.rows[sample.is_case], sample.rows[~sample.is_case])
    )
    return max(1.0, min(map(compute_kish_size, cluster_totals)) - 1)


def compute_effective_class_sizes(sample: Sample, se: float) -> tuple[float, float]:
    """Return the numbers of independent, unweighted cases and controls that match an AUC with standard error `se`."""
    sizes = _sum_by_class(sample, sample.design.weighted_counts[sample.rows]) / compute_unit_weights(sample)
    if sample.design.clusters is not None:
        unclustered_variance = _compute_unclustered_variance(sample)
        if se and unclustered_variance > VARIANCE_TOLERANCE:
            sizes /= max(1, se**2 / unclustered_variance)
        else:
            sizes = np.minimum(sizes, sample.class_unit_counts)
    return max(1.0, float(sizes[0])), max(1.0, float(sizes[1]))


def compute_unit_weights(sample: Sample) -> Array:
    """Return the weight that one effective case and one effective control represent.

    Kish's value misses a heavily weighted stratum in which no member of the class happened to be sampled. A case that
    scores like a control would have a control's weight, and vice versa, so each class takes the larger of the two.
    """
    counts, weighted_counts = sample.design.counts[sample.rows], sample.design.weighted_counts[sample.rows]
    if not sample.design.weighted:
        return np.ones(2)
    kish_weights = _sum_by_class(sample, weighted_counts**2 / counts) / _sum_by_class(sample, weighted_counts)
    # If sampling depended on the diagnosis, the classes have different weights even where their scores overlap.
    placements = np.stack(compute_placements(sample.unweighted_table)).take(sample.compute_cell_indices())
    overlaps = 1 - placements if compute_auc(sample.unweighted_table) >= 0.5 else placements
    if not overlaps.any():
        return np.full(2, kish_weights.max())
    overlap_weights = _sum_by_class(sample, overlaps * weighted_counts) / _sum_by_class(sample, overlaps * counts)
    return np.maximum(kish_weights, kish_weights[::-1] * overlap_weights / overlap_weights.max())


def _compute_unclustered_variance(sample: Sample) -> float:
    """Return DeLong's variance, generalized to fixed weights."""
    table, counts = sample.table, sample.design.counts[sample.rows]
    influences = (np.stack(compute_placements(table)) - compute_auc(table)) / [[table.n_cases], [table.n_controls]]
    row_influences = influences.take(sample.compute_cell_indices()) * sample.design.weighted_counts[sample.rows]
    class_sizes = np.array([sample.n_cases, sample.n_controls])
    return float((_sum_by_class(sample, row_influences**2 / counts) * class_sizes / (class_sizes - 1)).sum())


def _sum_by_class(sample: Sample, values: Array) -> Array:
    """Return the sums over cases and over controls. `values` has one element for each of `sample.rows`."""
    return np.bincount(~sample.is_case, values, 2)
