"""Linearized variances under any sampling design."""

import numpy as np

from rocreport.stats.auc import VARIANCE_TOLERANCE
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample


def compute_linearized_variance(sample: Sample, values: Array) -> float:
    """Return the variance of the weighted mean of `values` among cases plus that among controls.

    `values` has one element per row of `sample`.
    """
    design, class_indices = sample.design, sample.is_case.astype(np.intp)
    weights = design.weighted_counts[sample.rows]
    weights = weights / np.bincount(class_indices, weights)[class_indices]
    influences = weights * (values - np.bincount(class_indices, weights * values)[class_indices])
    if design.clusters is None:
        return float((influences**2 / design.counts[sample.rows]).sum())
    return float((np.bincount(design.clusters[sample.rows], influences) ** 2).sum())


def compute_cluster_design_effects(sample: Sample) -> Array:
    """Return the factors, at least 1, by which clustering inflates the variance of the mean rank in each class."""
    if sample.design.clusters is None:
        return np.ones(2)
    design, design_effects = sample.design, []
    for mask, cumulative_counts in ((sample.is_case, sample.table.tp), (~sample.is_case, sample.table.fp)):
        rows = sample.rows[mask]
        weights = design.weighted_counts[rows] / cumulative_counts[-1]
        midranks = (cumulative_counts[:-1] + cumulative_counts[1:]) / (2 * cumulative_counts[-1])
        influences = weights * (midranks[sample.score_indices[mask]] - 0.5)
        independent_variance = (influences**2 / design.counts[rows]).sum()
        cluster_variance = (np.bincount(sample.design.clusters[rows], influences) ** 2).sum()
        design_effects.append(max(1, cluster_variance / max(independent_variance, VARIANCE_TOLERANCE)))
    return np.array(design_effects)
