"""The test that all levels of a grouping have the same AUC."""

from dataclasses import replace

import numpy as np

from rocreport.accuracy.evaluation import Evaluation
from rocreport.accuracy.unpaired_contrasts import UnpairedAucs
from rocreport.analyses.subgroups.result import EqualAucTest
from rocreport.stats.auc import VARIANCE_TOLERANCE
from rocreport.stats.differences import compute_wald_test
from rocreport.stats.equal_aucs import compute_equal_auc_test, count_shared_clusters, pool_variances, replace_variances

MIN_SIZE_FOR_UNPOOLED_VARIANCE = 20  # in each class, for the chi-square test


def compute_overall_test(test: Evaluation, levels: UnpairedAucs, excluded_names: tuple[str, ...]) -> EqualAucTest:
    result = EqualAucTest(test=test.result.column, left_out=excluded_names)
    is_auto = levels.study.comparison_method == "auto"
    if test.sample.has_few_clusters or not (is_auto or test.sample.supports_asymptotic_methods):
        return replace(result, reason="few-clusters")
    if len(levels.evaluations) < 2:
        return replace(result, reason="no-variance")
    return _add_f_test(result, levels) if is_auto else _add_chi_square_test(result, levels)


def _add_f_test(result: EqualAucTest, levels: UnpairedAucs) -> EqualAucTest:
    if np.diag(levels.covariance).max() < VARIANCE_TOLERANCE:
        return replace(result, reason="no-variance")
    samples = [level.sample for level in levels.evaluations]
    replicates = [level.replicates.values.get("auc") for level in levels.evaluations]
    shared_counts = count_shared_clusters(samples)
    if (f_test := compute_equal_auc_test(samples, replicates, levels.covariance, shared_counts)) is None:
        return replace(result, reason="few-clusters")
    method = "welch" if shared_counts is None else "hotelling"
    return replace(result, method=method, pooled_variance=True, f=f_test.f, df=f_test.df1, df2=f_test.df2, p=f_test.p)


def _add_chi_square_test(result: EqualAucTest, levels: UnpairedAucs) -> EqualAucTest:
    """Small levels use the pooled variance, because an overestimated AUC has an underestimated variance."""
    class_sizes = np.array([[level.sample.n_cases, level.sample.n_controls] for level in levels.evaluations])
    aucs = np.array([level.result.auc.estimate for level in levels.evaluations])
    own_variances = np.maximum(np.diag(levels.covariance), 0)
    is_small = (class_sizes.min(axis=1) < MIN_SIZE_FOR_UNPOOLED_VARIANCE) | (own_variances < VARIANCE_TOLERANCE)
    variances = np.where(is_small, pool_variances(own_variances, class_sizes), own_variances)
    result = replace(result, pooled_variance=bool(is_small.any()))
    if (wald_test := compute_wald_test(aucs, replace_variances(levels.covariance, variances))) is None:
        return replace(result, reason="no-variance")
    return replace(result, method="chi-square", chi2=wald_test.chi2, df=wald_test.df, p=wald_test.p)
