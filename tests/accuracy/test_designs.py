"""Sampling weights, clusters and partial verification."""

import pandas as pd
import pytest
from helpers import capture_error_text, list_warning_codes, make_config, make_frame, simulate_frame
from pytest import approx

import rocreport


def test_results_do_not_depend_on_the_scale_of_weights():
    frame, config = simulate_frame(), make_config({"cutoffs": {"exploratory": "youden"}}, data={"weight": "w"})
    small, large = (rocreport.analyze(config, frame.assign(w=frame.w * factor)).tests[0] for factor in (0.1, 3000))
    assert (small.n_cases, small.auc.method, small.mann_whitney) == (40, "conservative", None)
    assert (small.auc.low, small.cutoffs[0].value, small.cutoffs[0].ppv.high) == approx(
        (large.auc.low, large.cutoffs[0].value, large.cutoffs[0].ppv.high)
    )
    assert small.auc.estimate == approx(
        rocreport.analyze(make_config(data={"count": "w"}), frame).tests[0].auc.estimate
    )


def test_duplicated_rows_within_clusters_do_not_increase_precision():
    frame, test = simulate_frame().assign(person=range(120)), {"cutoffs": {"prespecified": 0.5}}
    original = rocreport.analyze(make_config(test), frame).tests[0]
    duplicated = rocreport.analyze(make_config(test, data={"cluster": "person"}), pd.concat([frame] * 4)).tests[0]
    assert duplicated.auc.se == approx(original.auc.se)
    assert duplicated.cutoffs[0].specificity.low == approx(original.cutoffs[0].specificity.low, abs=0.02)


def test_clustered_proportion_of_one_uses_wilson_on_the_cluster_count():
    frame = make_frame([5, 6, 7, 8], [1, 2, 6, 3], clinic=list("AABBAABB"))
    results = rocreport.analyze(make_config({"cutoffs": {"prespecified": 5}}, data={"cluster": "clinic"}), frame)
    assert results.tests[0].cutoffs[0].sensitivity.low == approx(2 / (2 + 1.959964**2))


def test_few_clusters_give_wide_intervals_and_no_bootstrap_limits():
    frame = simulate_frame().assign(clinic=[0, 1, 2, 3] * 30)
    results = rocreport.analyze(make_config({"cutoffs": {"prespecified": 0.5}}, data={"cluster": "clinic"}), frame)
    auc, cutoff = results.tests[0].auc, results.tests[0].cutoffs[0]
    assert auc.reason == "few-clusters" and auc.high - auc.low > 0.4
    assert cutoff.sensitivity.high - cutoff.sensitivity.low > 0.5
    assert cutoff.lr_positive.low is None
    assert list_warning_codes(results) == ["few-clusters"]


def test_verification_correction_matches_begg_and_greenes():
    frame = pd.DataFrame({"score": [1, 1, 1, 0, 0, 0], "dx": ["ill", "well", None] * 2, "n": [60, 20, 20, 5, 45, 150]})
    config = make_config({"cutoffs": {"prespecified": 1}}, data={"count": "n"}, design={"verification": "score"})
    cutoff = rocreport.analyze(config, frame).tests[0].cutoffs[0]
    assert (cutoff.sensitivity.estimate, cutoff.specificity.estimate) == approx((75 / 95, 180 / 205))
    unverified_stratum = pd.DataFrame({"score": [2], "n": [3]})
    assert "design.verification" in capture_error_text(
        rocreport.analyze, config, pd.concat([frame, unverified_stratum])
    )


@pytest.mark.parametrize(
    ("sections", "expected_key"),
    [
        ({"data": {"weight": "w"}, "intervals": {"auc": "delong"}}, "intervals.auc"),
        ({"data": {"cluster": "clinic"}, "intervals": {"auc": "hanley-mcneil"}}, "intervals.auc"),
        ({"data": {"cluster": "clinic"}, "intervals": {"proportion": "exact"}}, "intervals.proportion"),
        ({"data": {"weight": "w"}, "design": {"verification": "score"}}, "design.verification"),
    ],
)
def test_method_that_is_invalid_for_the_design_is_rejected(sections, expected_key):
    assert f"{expected_key}: " in capture_error_text(rocreport.analyze, make_config(**sections), simulate_frame())
