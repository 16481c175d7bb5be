"""Complete analyses against pROC, formulas in R and published tables."""

import json

import pytest
from helpers import DATA_DIRECTORY, get_external_file, load_expected
from pytest import approx

import rocreport

EXAMPLE_DATA_SETS = ["phq9", "dose_grouped", "hanley1982", "wdbc", "youden_ties"]
EXTERNAL_DATA_SETS = ["asah", "delong1988", "obuchowski1997"]


def analyze_data_set(name, data_keys=None, **sections):
    """Return the expected values and the results."""
    if name in EXAMPLE_DATA_SETS:
        expected = load_expected(name)
        data_path = DATA_DIRECTORY / expected["data"]
    else:
        expected = json.loads(get_external_file(f"{name}.expected.json").read_text())
        data_path = get_external_file(expected["data"])
    tests = [
        {
            "column": column,
            "direction": marker["direction"],
            "cutoffs": {"prespecified": [cutoff["cutoff"] for cutoff in marker["cutoffs"]], "exploratory": "youden"},
            "partial_auc": {"specificity": [0.8, 1]},
        }
        for column, marker in expected["markers"].items()
    ]
    config = {
        "data": {"file": data_path, "count": expected["weight_column"], **(data_keys or {})},
        "reference": {key: expected["outcome"][key] for key in ("column", "positive")},
        "tests": tests,
        "intervals": {"auc": "delong", "replicates": 50},
    }
    return expected, rocreport.analyze(config | sections)


def unpack_estimate(estimate):
    return estimate.estimate, estimate.low, estimate.high


def assert_pair_matches(pair, expected):
    assert (pair.a, pair.b) == (expected["a"], expected["b"])
    assert (*unpack_estimate(pair.difference), pair.z, pair.p) == approx(
        (expected["difference"], *expected["ci"], expected["z"], expected["p"])
    )


def assert_cutoff_matches(cutoff, expected):
    assert [cutoff.tp, cutoff.fp, cutoff.fn, cutoff.tn] == [expected[cell] for cell in ("tp", "fp", "fn", "tn")]
    for name in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
        assert unpack_estimate(getattr(cutoff, name)) == approx((expected[name]["estimate"], *expected[name]["wilson"]))
    for name, key in (("lr_positive", "lr_pos"), ("lr_negative", "lr_neg"), ("dor", "dor")):
        if expected[key]["ci"]:
            assert unpack_estimate(getattr(cutoff, name)) == approx((expected[key]["estimate"], *expected[key]["ci"]))


@pytest.mark.parametrize("name", EXAMPLE_DATA_SETS + EXTERNAL_DATA_SETS)
def test_results_match_r(name):
    expected, results = analyze_data_set(name)
    for test, marker in zip(results.tests, expected["markers"].values(), strict=True):
        counts = [marker[key] for key in ("n_cases", "n_controls", "n_missing")]
        assert [test.n_cases, test.n_controls, test.n_missing] == counts
        assert (*unpack_estimate(test.auc), test.auc.se) == approx(
            (marker["auc"], *marker["delong"]["ci"], marker["delong"]["se"])
        )
        assert vars(test.mann_whitney) == approx({key: marker["mann_whitney"][key] for key in "uzp"}, rel=1e-9, abs=0)
        partial_aucs = test.partial_auc.raw.estimate, test.partial_auc.standardized.estimate
        assert partial_aucs == approx((marker["partial_auc"]["raw"], marker["partial_auc"]["mcclish"]))
        cutoffs_by_value = {cutoff.value: cutoff for cutoff in test.cutoffs}
        for expected_cutoff in marker["cutoffs"]:
            assert_cutoff_matches(cutoffs_by_value[expected_cutoff["cutoff"]], expected_cutoff)
        (youden_cutoff,) = (cutoff for cutoff in test.cutoffs if cutoff.rules)
        rule, expected_cutoffs = youden_cutoff.rules[0], marker["youden"]["cutoffs"]
        assert sorted([youden_cutoff.value, *rule.tied_with]) == expected_cutoffs[:3]
        assert rule.n_tied == len(expected_cutoffs) - 1
    for pair, expected_pair in zip(results.comparison.pairs, expected["paired"], strict=True):
        assert_pair_matches(pair, expected_pair)
    if len(results.tests) > 2:
        overall_test = {
            key: getattr(results.comparison.overall, key) for key in ("chi2", "df", "n_cases", "n_controls")
        }
        assert overall_test == approx({key: expected["global"][key] for key in overall_test})


@pytest.mark.parametrize("name", EXAMPLE_DATA_SETS)
def test_hanley_mcneil_se_matches_r(name):
    expected, results = analyze_data_set(name, intervals={"auc": "hanley-mcneil", "replicates": 50})
    assert [test.auc.se for test in results.tests] == approx(
        [marker["hanley_mcneil"]["se_data"] for marker in expected["markers"].values()]
    )


def test_delong_1988_matches_sas_output():
    expected, results = analyze_data_set("delong1988", comparison={"method": "delong"})
    assert results.comparison.overall.p == approx(expected["global"]["p"])
    aucs_and_ses = [value for test in results.tests for value in (test.auc.estimate, test.auc.se)]
    assert aucs_and_ses == approx([0.7366, 0.0927, 0.6478, 0.1000, 0.7258, 0.1028], abs=5e-5)
    assert (results.comparison.overall.chi2, results.comparison.overall.df) == (approx(2.5340, abs=5e-5), 2)


def test_clustered_se_matches_obuchowski_1997():
    expected, results = analyze_data_set("obuchowski1997", {"cluster": "patient"}, comparison={"method": "delong"})
    standard_errors = [test.auc.se for test in results.tests]
    assert standard_errors == approx([0.0108, 0.0097], abs=5e-5)
    assert standard_errors == approx([marker["se"] for marker in expected["clustered"]["markers"].values()])
    assert_pair_matches(results.comparison.pairs[0], expected["clustered"]["paired"][0])


def test_unpaired_difference_matches_r():
    expected, results = analyze_data_set("asah", subgroups="gender", comparison={"method": "delong"})
    for pair, expected_pair in zip(results.subgroups[0].pairs, expected["unpaired"], strict=True):
        assert_pair_matches(pair, expected_pair)


def test_phq9_descriptive_statistics(phq9):
    test = phq9.tests[0]
    assert (test.cases.median, test.cases.q1, test.cases.q3, test.controls.median) == (15, 12, 17, 4)
    assert (test.cases.mean_rank, test.controls.mean_rank, test.somers_d.estimate) == approx(
        (259.94, 131.19, 0.86), abs=0.005
    )


@pytest.mark.parametrize("expected", load_expected("formulas")["costs"])
def test_errors_and_costs_per_1000_match_r(expected):
    cutoffs = {"tabulated": [row["cutoff"] for row in expected["rows"]]}
    config = {
        "data": DATA_DIRECTORY / "phq9.csv",
        "reference": {"column": "depressed", "positive": 1},
        "tests": {"column": "phq9", "direction": "higher", "cutoffs": cutoffs},
        "prevalence": expected["prevalence"],
        "costs": {"miss": expected["miss_cost"]},
    }
    for cutoff, row in zip(rocreport.analyze(config).tests[0].cutoffs, expected["rows"], strict=True):
        actual = cutoff.at_prevalence[0]
        assert (actual.missed_per_1000, actual.false_alarms_per_1000, actual.cost_per_1000) == approx(
            (row["missed"], row["false_alarms"], row["cost"])
        )
