"""The test that three or more AUCs on the same participants are equal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocreport.analyses.comparison.complete_cases import CompleteCases
from rocreport.analyses.comparison.result import OverallTest
from rocreport.stats.auc import compute_delong_covariance, compute_influence
from rocreport.stats.auc_design import compute_effective_class_sizes
from rocreport.stats.differences import compute_wald_test
from rocreport.stats.distributions import compute_chi_square_tail
from rocreport.stats.intervals import find_root
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import compute_hotelling_test

NOMINAL_ERROR_RATE, MAX_CHI_SQUARE_ERROR_RATE = 0.05, 0.06


def compute_overall_test(data: CompleteCases) -> OverallTest | None:
    """Refer the Wald statistic to chi-square or, if its covariance matrix is too imprecise, to Hotelling's F."""
    sample, is_delong = data.samples[0], data.context.study.comparison_method == "delong"
    if not sample.can_resample or (is_delong and not sample.supports_asymptotic_methods):
        return None
    if not (wald := compute_wald_test(data.aucs, data.covariance)):
        return None
    test = OverallTest(chi2=wald.chi2, df=wald.df, p=wald.p, n_cases=sample.n_cases, n_controls=sample.n_controls)
    covariance_df = _compute_smaller_class_df(data.samples)
    if is_delong or _is_chi_square_accurate(wald.df, covariance_df):
        return test
    # The smaller class gives a lower bound. The better estimate takes two more passes over the rows.
    if sample.design.independent:
        covariance_df = max(covariance_df, _estimate_covariance_df(data.samples))
        if _is_chi_square_accurate(wald.df, covariance_df):
            return test
    # The bootstrap variance of K units has the divisor K instead of K - 1.
    chi2 = wald.chi2 / (1 + 1 / covariance_df) if data.method == "bootstrap" else wald.chi2
    f_test = compute_hotelling_test(chi2, wald.df, covariance_df)
    return replace(test, method="hotelling", f=f_test.f, df2=int(f_test.df2), p=f_test.p) if f_test else None


def _compute_smaller_class_df(samples: Sequence[Sample]) -> int:
    sample, design = samples[0], samples[0].design
    unit_counts = list(sample.class_unit_counts)
    if design.clusters is not None:
        # Kish's formula counts the clusters, because large ones dominate the variance.
        cluster_totals = np.bincount(design.clusters[sample.rows], design.weighted_counts[sample.rows])
        unit_counts.append(cluster_totals.sum() ** 2 / (cluster_totals**2).sum())
    if design.weighted:
        unit_counts += [min(compute_effective_class_sizes(sample, se=0)) for sample in samples]
    return max(1, round(min(unit_counts)) - 1)


def _estimate_covariance_df(samples: Sequence[Sample]) -> int:
    """Return the multivariate Satterthwaite degrees of freedom of Krishnamoorthy and Yu (2004), rounded down."""
    sample, contrasts = samples[0], np.diff([compute_influence(sample) for sample in samples], axis=0)
    covariances = np.array(
        [compute_delong_covariance(sample, contrasts * mask) for mask in (sample.is_case, ~sample.is_case)]
    )
    shares = covariances @ np.linalg.pinv(covariances.sum(axis=0), rtol=1e-10, hermitian=True)
    traces, class_dfs = np.einsum("gaa->g", shares), np.array([sample.n_cases, sample.n_controls]) - 1
    if not (rank := round(traces.sum())):
        return int(class_dfs.min())
    return int((rank + rank**2) / ((np.einsum("gab,gba->g", shares, shares) + traces**2) / class_dfs).sum() + 1e-9)


def _is_chi_square_accurate(rank: int, covariance_df: int) -> bool:
    """Return whether the chi-square test keeps its error rate if the statistic has Hotelling's distribution."""
    critical_value = find_root(lambda chi2: compute_chi_square_tail(chi2, rank) - NOMINAL_ERROR_RATE, rank, 4 * rank)
    f_test = compute_hotelling_test(critical_value, rank, covariance_df)
    return f_test is not None and f_test.p <= MAX_CHI_SQUARE_ERROR_RATE
