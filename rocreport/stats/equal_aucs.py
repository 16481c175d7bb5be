"""The F test that the AUCs of disjoint groups are equal."""

from collections.abc import Sequence

import numpy as np

from rocreport.stats.auc import VARIANCE_TOLERANCE
from rocreport.stats.auc_interval import build_auc_interval
from rocreport.stats.differences import compute_wald_test
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import (
    FTest,
    compute_design_df,
    compute_hotelling_test,
    compute_satterthwaite_df,
    compute_welch_test,
)

MIN_SECANT_LENGTH = 1e-7  # on the logit scale; below it, the tangent replaces the secant


def count_shared_clusters(samples: Sequence[Sample]) -> Array | None:
    """Return the number of clusters that each two `samples` share, or None if no cluster is in more than one."""
    if (clusters := samples[0].design.clusters) is None:
        return None
    is_member = np.zeros((len(samples), int(clusters.max()) + 1), bool)
    for index, sample in enumerate(samples):
        is_member[index, clusters[sample.rows]] = True
    if is_member.sum(axis=0).max() < 2:
        return None
    return np.array([np.count_nonzero(is_member[:, row], axis=1) for row in is_member])


def compute_equal_auc_test(
    samples: Sequence[Sample], replicates: Sequence[Array | None], covariance: Array, shared_counts: Array | None
) -> FTest | None:
    """Return Welch's test or, with `shared_counts`, Hotelling's, which is None if the clusters are too few.

    At least one variance in `covariance` must be positive. Weighted samples require their bootstrap `replicates`.
    """
    intervals = [build_auc_interval(sample, "auto", values) for sample, values in zip(samples, replicates, strict=True)]
    aucs = np.array([interval.estimate for interval in intervals])
    own_variances = np.array([interval.se or 0 for interval in intervals]) ** 2
    variances = moderate_variances(aucs, own_variances, np.array([interval.class_sizes for interval in intervals]))
    dfs = np.array(
        [
            interval.df or compute_design_df(sample) or compute_satterthwaite_df(sample)
            for sample, interval in zip(samples, intervals, strict=True)
        ]
    )
    if shared_counts is None:
        return compute_welch_test(aucs, variances, dfs)
    wald_test = compute_wald_test(aucs, replace_variances(covariance, variances))
    if wald_test is None or wald_test.df < len(samples) - 1:
        return None
    return compute_hotelling_test(wald_test.chi2, wald_test.df, compute_covariance_df(variances, dfs, shared_counts))


def pool_variances(variances: Array, class_sizes: Array) -> Array:
    """Return a common variance for each group, in proportion to 1/cases + 1/controls of its row in `class_sizes`."""
    size_factors = (1 / class_sizes).sum(axis=1)
    weights = np.maximum(class_sizes.min(axis=1) - 1, VARIANCE_TOLERANCE)
    return np.asarray(np.average(variances / size_factors, weights=weights) * size_factors)


def moderate_variances(aucs: Array, variances: Array, class_sizes: Array) -> Array:
    """Return the mean of each group's pooled variance and its own, which is carried from the logit scale.

    A group that misses the tail of its scores overestimates its AUC and underestimates its variance, on any scale.
    The pooled variance lacks that dependence, but is wrong if the groups differ in spread.
    """
    pooled_variances = pool_variances(variances, class_sizes)
    has_logit = (variances > VARIANCE_TOLERANCE) & (aucs > 0) & (aucs < 1)
    inner_aucs, mean_auc = aucs[has_logit], np.average(aucs, weights=1 / pooled_variances)
    tangents = inner_aucs * (1 - inner_aucs)
    logit_distances = np.log(inner_aucs * (1 - mean_auc) / (mean_auc * (1 - inner_aucs)))
    secants = np.divide(
        inner_aucs - mean_auc, logit_distances, out=tangents.copy(), where=np.abs(logit_distances) > MIN_SECANT_LENGTH
    )
    own_variances = pooled_variances.copy()
    own_variances[has_logit] = variances[has_logit] * (secants / tangents) ** 2
    return (own_variances + pooled_variances) / 2


def replace_variances(covariance: Array, variances: Array) -> Array:
    """Return the matrix with the correlations of `covariance` and the diagonal `variances`."""
    old_variances = np.diag(covariance)
    scale_factors = np.sqrt(variances / np.where(old_variances > VARIANCE_TOLERANCE, old_variances, np.inf))
    new_covariance = covariance * np.outer(scale_factors, scale_factors)
    np.fill_diagonal(new_covariance, variances)
    return new_covariance


def compute_covariance_df(variances: Array, dfs: Array, shared_counts: Array) -> float:
    """Return the df of the Wishart matrix whose total variance equals that of the contrasts' estimated covariance.

    The result is the groups' common df if they share all clusters, and grows as they share fewer.
    """
    rank, root_weights = len(variances) - 1, np.sqrt(1 / variances / (1 / variances).sum())
    projection = np.eye(rank + 1) - np.outer(root_weights, root_weights)
    scales = np.sqrt(np.diag(shared_counts) * dfs)
    element_variances = shared_counts / np.outer(scales, scales)
    coefficients = np.outer(np.diag(projection), np.diag(projection)) + projection**2
    return rank * (rank + 1) / float((coefficients * element_variances).sum())
