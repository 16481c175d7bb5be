"""The test of AUC = 0.5, and the sentences that name it."""

import numpy as np
import pytest
from helpers import analyze_scores, get_section_text, get_table_rows, render_body, simulate_scores
from pytest import approx
from scipy import stats

import rocreport
from rocreport.config.interval_methods import AUC_METHODS


def simulate_large_sample():
    rng = np.random.default_rng(3)
    return rng.normal(0.6, 2, 50).round(1), rng.normal(0, 1, 150).round(1)


def test_delong_interval_gives_the_brunner_munzel_test_of_scipy():
    cases, controls = simulate_large_sample()
    results = analyze_scores(cases, controls)
    actual, expected = results.tests[0].chance_test, stats.brunnermunzel(controls, cases, distribution="normal")
    assert (actual.method, actual.z, actual.p) == (
        "brunner-munzel",
        approx(expected.statistic),
        approx(expected.pvalue),
    )
    assert "tested against .50 with the large-sample test of Brunner and Munzel (2000)." in get_section_text(
        results, "supplement"
    )
    assert get_table_rows(render_body(results), "scores")[0][-2] == f"{expected.statistic:.2f}"


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_complete_separation_gives_the_score_test(direction):
    cases, controls = [5, 6, 7, 8, 9], [1, 2, 3, 4]
    results = analyze_scores(cases, controls, {"direction": direction})
    # At 0.5, Newcombe's variance equals Mann and Whitney's variance without ties.
    expected_p = stats.mannwhitneyu(cases, controls, method="asymptotic", use_continuity=False).pvalue
    assert vars(results.tests[0].chance_test) == {"method": "inversion", "z": None, "p": approx(expected_p)}
    assert "The AUC was tested against .50 by inverting its CI." in get_section_text(results, "supplement")
    assert get_table_rows(render_body(results), "scores")[0][6:] == [".014"]


def test_constant_scores_give_a_p_value_of_one():
    assert analyze_scores([1] * 5, [1] * 5).tests[0].chance_test.p == approx(1, abs=1e-5)


def test_missing_interval_omits_the_test():
    results = analyze_scores([3], [1, 2, 4])
    assert results.tests[0].chance_test.p is None
    assert "tested against" not in get_section_text(results, "method")


@pytest.mark.parametrize("method", AUC_METHODS)
@pytest.mark.parametrize("level", [0.9, 0.99])
def test_p_values_agree_with_the_interval(method, level):
    for seed in range(8):
        intervals = {"auc": method, "level": level, "replicates": 50}
        test_config = {"minimum": {"auc": 0.6}} if seed % 2 else {}
        test = analyze_scores(*simulate_scores(seed), test_config, intervals=intervals).tests[0]
        if test.auc.low is None:
            assert test.chance_test.p is None
            continue
        assert (test.chance_test.p < 1 - level) == (not test.auc.low <= 0.5 <= test.auc.high)
        for minimum in test.minimums:
            assert (minimum.p < (1 - level) / 2) == (test.auc.low > 0.6)


def test_minimum_selects_the_conservative_interval_with_t():
    cases, controls = simulate_large_sample()
    results = analyze_scores(cases, controls, {"minimum": {"auc": 0.55}})
    auc, plain = results.tests[0].auc, rocreport.auc(cases, controls)
    assert (auc.method, auc.reason, plain.method) == ("conservative", "minimum", "delong")
    assert (auc.delong.low, auc.delong.high) == approx((plain.low, plain.high))
    reference = stats.brunnermunzel(controls, cases)
    assert 2 * stats.t.sf(abs(reference.statistic), auc.df) == approx(reference.pvalue)
    logit_se = plain.se / (auc.estimate * (1 - auc.estimate))
    t = (np.log(auc.estimate / (1 - auc.estimate)) - np.log(0.55 / 0.45)) / logit_se
    assert results.tests[0].minimums[0].p == approx(stats.t.sf(t, auc.df))
    assert "Its CI used the t distribution." in get_section_text(results, "supplement")
