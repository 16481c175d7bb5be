import json

import pytest
from helpers import analyze_scores, list_warning_codes, make_config, make_frame
from pytest import approx
from scipy.stats import norm

import rocreport


def test_auc_below_chance_is_not_inverted():
    results = analyze_scores([1, 2, 4], [3, 5, 6])
    assert results.tests[0].auc.estimate == approx(1 / 9)
    assert list_warning_codes(results) == ["below-chance"]


def test_scores_are_compared_without_tolerance():
    assert analyze_scores([3e-12, 5e-12, 6e-12], [1e-12, 2e-12, 4e-12]).tests[0].auc.estimate == approx(8 / 9)
    assert analyze_scores([0.1 + 0.2] * 2, [0.3] * 2).tests[0].auc.estimate == 1


def test_single_case_has_an_auc_without_an_interval():
    results = analyze_scores([3], [1, 2, 4], {"cutoffs": {"exploratory": "youden"}})
    auc = results.tests[0].auc
    assert (auc.estimate, auc.se, auc.low) == (approx(2 / 3), None, None)
    assert list_warning_codes(results) == ["not-estimable"]


def test_json_encodes_infinite_and_undefined_values():
    results = analyze_scores([1] * 8 + [0] * 2, [0] * 10, {"cutoffs": {"prespecified": [1, 2]}})
    in_range, out_of_range = json.loads(results.to_json(), parse_constant=pytest.fail)["tests"][0]["cutoffs"]
    assert in_range["lr_positive"] == {"estimate": "inf", "low": approx(2.7815, abs=1e-4), "high": "inf"}
    assert out_of_range["ppv"] == {"estimate": None, "low": None, "high": None}
    assert out_of_range["lr_negative"] == {"estimate": 1, "low": None, "high": None}
    assert list_warning_codes(results) == ["cutoff-outside-scores"]


def test_case_control_has_predictive_values_only_at_a_configured_prevalence():
    results = analyze_scores(
        [3, 5, 6], [1, 2, 4], {"cutoffs": {"prespecified": 4}}, design={"type": "case-control"}, prevalence=0.1
    )
    cutoff = results.tests[0].cutoffs[0]
    assert cutoff.ppv.estimate is cutoff.npv.estimate is cutoff.accuracy.estimate is None
    assert cutoff.at_prevalence[0].ppv.estimate == approx(0.1 * 2 / (0.1 * 2 + 0.9))


def test_counted_rows_equal_repeated_rows():
    frame = make_frame([1, 2, 3], [1, 2, 3], n=[2, 0, 7, 9, 4, 1])
    test = {"cutoffs": {"exploratory": "youden"}}
    counted = rocreport.analyze(make_config(test, data={"count": "n"}), frame)
    repeated = rocreport.analyze(make_config(test), frame.loc[frame.index.repeat(frame.n)])
    assert counted.tests == repeated.tests


def test_bands_and_zones_with_direction_lower():
    test = {"direction": "lower", "bands": [6, 3], "cutoffs": {"rule_out": 6, "rule_in": 3}}
    result = analyze_scores([1, 2, 3, 5, 7], [3, 4, 6, 8, 9, 10], test, design={"type": "cohort"}).tests[0]
    assert [(band.cases, band.controls) for band in result.bands] == [(1, 3), (1, 2), (3, 1)]
    assert [band.likelihood_ratio.estimate for band in result.bands] == approx([0.4, 0.6, 3.6])
    assert [(item.operator, item.threshold) for item in result.bands[1].conditions] == [(">", 3), ("≤", 6)]
    assert result.zones.share_between.estimate == approx(3 / 11)


def test_average_precision_is_the_mean_precision_at_each_case():
    results = analyze_scores([9, 6, 3], [7, 4, 2, 1, 1], design={"type": "cohort"}, precision_recall=True)
    assert results.tests[0].average_precision.estimate == approx((1 + 2 / 3 + 3 / 5) / 3)


def test_minimum_auc_with_the_delong_interval_is_a_z_test():
    test = {"minimum": {"auc": 0.7}, "range": [0, 200]}
    result = analyze_scores(range(30, 130), range(100), test, intervals={"auc": "delong"}).tests[0]
    assert result.minimums[0].p == approx(norm.sf((result.auc.estimate - 0.7) / result.auc.se))
