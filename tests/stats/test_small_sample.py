from functools import partial

import numpy as np
import pytest
from helpers import simulate_scores
from pytest import approx
from scipy import stats

from rocreport.stats.auc import compute_auc, compute_auc_covariance
from rocreport.stats.distributions import compute_upper_tail
from rocreport.stats.intervals import Interval, compute_normal_limits
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.sample import Design, Sample
from rocreport.stats.small_sample import (
    build_mover_interval,
    compute_hotelling_test,
    compute_satterthwaite_df,
    compute_welch_test,
)


def build_wilson_interval(successes, total):
    compute_limits = partial(compute_proportion_limits, successes, total, "wilson")
    return Interval(estimate=successes / total, compute_limits=compute_limits)


def test_mover_on_wilson_limits_matches_newcombe_1998():
    interval = build_mover_interval(build_wilson_interval(56, 70), build_wilson_interval(48, 80))
    assert interval.compute_limits(0.95) == approx((0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize("estimate", [-0.3, -0.01, 0.02, 0.15, 0.5])
@pytest.mark.parametrize("df", [None, 4.5])
def test_inverted_normal_interval_is_a_z_or_t_test(estimate, df):
    compute_limits = partial(compute_normal_limits, estimate, 0.1, minimum=-1, df=df)
    p = Interval(estimate=estimate, compute_limits=compute_limits).compute_two_sided_p()
    assert p == approx(2 * (stats.t(df) if df else stats.norm).sf(abs(estimate) / 0.1), rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_satterthwaite_df_reproduces_the_brunner_munzel_test(seed):
    cases, controls = simulate_scores(seed)
    is_case = np.repeat([True, False], [len(cases), len(controls)])
    design = Design(is_case=is_case, is_control=~is_case, counts=np.ones(len(is_case), int))
    sample = Sample.from_scores(design, np.concatenate([cases, controls]))
    t = (compute_auc(sample.table) - 0.5) / np.sqrt(compute_auc_covariance([sample])[0, 0])
    p = 2 * compute_upper_tail(abs(t), compute_satterthwaite_df(sample))
    assert p == approx(stats.brunnermunzel(cases, controls).pvalue)


def test_welch_test_matches_scipy():
    rng = np.random.default_rng(1)
    groups = [rng.normal(0, sd, size) for sd, size in ((1, 8), (3, 15), (0.5, 30))]
    means, variances, dfs = np.array([(x.mean(), x.var(ddof=1) / len(x), len(x) - 1) for x in groups]).T
    test = compute_welch_test(means, variances, dfs)
    assert (test.f, test.p) == approx(tuple(stats.f_oneway(*groups, equal_var=False)))


def test_hotelling_test_of_one_contrast_is_a_t_test():
    assert compute_hotelling_test(2.5**2, 1, 11).p == approx(2 * stats.t.sf(2.5, 11))
    assert compute_hotelling_test(9, 4, 3) is None
