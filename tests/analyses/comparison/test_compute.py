import numpy as np
import pandas as pd
import pytest
from helpers import make_config, make_test_configs, simulate_frame
from pytest import approx
from scipy import stats

import rocreport

DIAGNOSES = ["ill"] * 5 + ["well"] * 5


def test_comparison_applies_each_direction():
    data = pd.DataFrame({"a": [4, 6, 8, 9, 10, 1, 2, 3, 5, 7], "b": [9, 2, 6, 3, 5, 10, 4, 8, 1, 7], "dx": DIAGNOSES})
    pair = rocreport.analyze(
        make_config(tests=make_test_configs("a") + make_test_configs("b", direction="lower")), data
    ).comparison.pairs[0]
    assert (pair.difference.estimate, pair.z, pair.p) == approx((0.28, 1.386207, 0.165684), abs=1e-6)


def test_each_pair_uses_its_complete_cases():
    data = pd.DataFrame(
        {"a": [None, 4, 6, 8, 9, 1, 2, 3, 5, 7], "b": [1, None, 5, 9, 7, 2, 6, 3, 4, 8], "dx": DIAGNOSES}
    )
    results = rocreport.analyze(make_config(tests=make_test_configs("a", "b")), data)
    pair = results.comparison.pairs[0]
    assert [test.auc.estimate for test in results.tests] == approx([0.85, 0.6])
    assert (pair.n_cases, pair.difference.estimate, pair.z) == approx((3, 2 / 15, 1.264911))


@pytest.mark.parametrize("method", ["delong", "bootstrap", "hanley-mcneil"])
def test_identical_markers_have_zero_difference_and_reduce_the_df(method):
    data = simulate_frame(tests=["a", "b"]).assign(duplicate=lambda rows: np.exp(rows.a))
    comparison = rocreport.analyze(
        make_config(tests=make_test_configs("a", "b", "duplicate"), comparison={"method": method}), data
    ).comparison
    duplicate_pair = comparison.pairs[1]
    assert (duplicate_pair.difference.estimate, duplicate_pair.difference.low, duplicate_pair.z, duplicate_pair.p) == (
        0,
        None,
        None,
        None,
    )
    if method != "hanley-mcneil":  # whose correlations change with the scale
        assert (comparison.overall.df, comparison.overall.chi2) == (1, approx(comparison.pairs[0].z ** 2))


def test_other_methods_agree_with_delong():
    data = simulate_frame(size=600, tests=["a", "b"])
    z = [
        rocreport.analyze(make_config(tests=make_test_configs("a", "b"), comparison={"method": method}), data)
        .comparison.pairs[0]
        .z
        for method in ("delong", "bootstrap", "hanley-mcneil")
    ]
    assert z[1:] == approx([z[0]] * 2, rel=0.06)


def test_explicit_delong_uses_wald_noninferiority_and_the_exact_mcnemar_test():
    data = simulate_frame(tests=["a", "b", "c"])
    config = make_config(
        tests=make_test_configs("a", "b", "c", cutoffs={"prespecified": 0.5}),
        comparison={"method": "delong", "margin": 0.05, "pairs": "primary"},
    )
    pairs = rocreport.analyze(config, data).comparison.pairs
    assert [(pair.a, pair.b) for pair in pairs] == [("a", "b"), ("a", "c")]
    assert pairs[0].non_inferiority.p == approx(
        stats.norm.sf((pairs[0].difference.estimate + 0.05) / pairs[0].difference.se)
    )
    a, b = (data[name][data.dx == "ill"] >= 0.5 for name in "ab")
    assert pairs[0].sensitivity.difference.estimate == approx(a.mean() - b.mean())
    assert pairs[0].sensitivity.p == approx(stats.binomtest((a & ~b).sum(), (a != b).sum()).pvalue)
