"""Binary tests: their definition, `data.counts`, and agreement with a comparator."""

import numpy as np
import pandas as pd
import pytest
from helpers import analyze_scores, capture_error_text, list_warning_codes, make_config, make_frame
from scipy.stats import binomtest

import rocreport
from rocreport.stats.kappa import compute_kappa, compute_kappa_se

COMPARATOR = {"type": "comparator"}


def make_counts_config(tp=40, fp=5, fn=4, tn=171, **sections):
    return {"data": {"counts": {"tp": tp, "fp": fp, "fn": fn, "tn": tn}}} | sections


def get_counts(test):
    (cutoff,) = test.cutoffs
    return cutoff.tp, cutoff.fp, cutoff.fn, cutoff.tn


@pytest.mark.parametrize(
    ("positive", "negative", "test"),
    [
        (1, 0, {}),
        (2, 1, {}),
        ("yes", "no", {}),
        (0, 1, {"direction": "lower"}),
        (1, 0, {"inclusive": False}),
        (1, 0, {"range": [0, 1]}),
        (1, 0, {"cutoffs": {"prespecified": [0.5]}}),
        ("POS", "NEG", {"cutoffs": {"prespecified": ["pos"]}}),
        ("reactive", "nonreactive", {"levels": ["nonreactive", "reactive"]}),
    ],
)
def test_two_results_give_one_table(positive, negative, test):
    (result,) = analyze_scores([positive] * 5 + [negative] * 2, [positive] + [negative] * 6, test).tests
    assert result.is_binary
    assert get_counts(result) == (5, 1, 2, 6)


@pytest.mark.parametrize(
    "test",
    [
        {"range": [0, 27]},
        {"unit": "points"},
        {"cutoffs": {"prespecified": [0]}},
        {"cutoffs": {"exploratory": ["youden"]}},
    ],
)
def test_a_declared_scale_or_another_cutoff_is_not_binary(test):
    assert not analyze_scores([1, 1, 0], [0, 0, 1], test).tests[0].is_binary


@pytest.mark.parametrize(("value", "expected"), [("no", (0, 0, 3, 4)), (0, (0, 0, 3, 4)), (1, (3, 4, 0, 0))])
def test_a_constant_result_keeps_its_meaning(value, expected):
    results = analyze_scores([value] * 3, [value] * 4)
    assert get_counts(results.tests[0]) == expected
    assert not results.warnings


@pytest.mark.parametrize("seed", range(12))
def test_counts_equal_the_rows_that_they_summarize(seed):
    tp, fp, fn, tn = (np.random.default_rng(seed).integers(0, 4, 4) ** 3).tolist()
    tp, tn = tp + (not tp + fn), tn + (not fp + tn)
    counts = (tp, fp, fn, tn)
    from_counts = rocreport.analyze(make_counts_config(*counts)).tests[0]
    from_rows = analyze_scores(["positive"] * tp + ["negative"] * fn, ["positive"] * fp + ["negative"] * tn).tests[0]
    assert get_counts(from_counts) == counts
    assert from_counts.cutoffs == from_rows.cutoffs


def test_minimum_needs_no_cutoff_only_if_the_test_is_binary():
    test = {"minimum": {"sensitivity": 0.7}}
    config = make_counts_config(tests=[test], intervals={"proportion": "exact"})
    (minimum,) = rocreport.analyze(config).tests[0].minimums
    assert minimum.p == pytest.approx(binomtest(40, 44, 0.7, alternative="greater").pvalue, rel=1e-4)
    assert "require a prespecified cutoff" in capture_error_text(analyze_scores, [3, 4, 5], [1, 2, 3], test)


def test_agreement_matches_independent_values():
    """The table is the example of the FDA's 2007 guidance on reporting studies of diagnostic tests."""
    agreement = rocreport.analyze(make_counts_config(reference=COMPARATOR)).tests[0].agreement
    for estimate, fraction in ((agreement.ppa, (40, 44)), (agreement.npa, (171, 176)), (agreement.overall, (211, 220))):
        expected = binomtest(*fraction)
        assert (estimate.estimate, estimate.low, estimate.high) == pytest.approx(
            (expected.statistic, *expected.proportion_ci(method="wilson"))
        )
    kappa = agreement.kappa
    assert (kappa.estimate, kappa.low, kappa.high) == pytest.approx((0.8732394, 0.7923820, 0.9540969))


@pytest.mark.parametrize("seed", range(10))
def test_kappa_and_its_standard_error_match_the_delta_method(seed):
    def compute_naive_kappa(shares):
        table = shares.reshape(2, 2) / shares.sum()
        chance = table.sum(axis=0) @ table.sum(axis=1)
        return (np.trace(table) - chance) / (1 - chance)

    counts = np.random.default_rng(seed).integers(1, 80, 4)
    shares, steps = counts / counts.sum(), 1e-6 * np.eye(4)
    gradient = (
        np.array([compute_naive_kappa(shares + step) - compute_naive_kappa(shares - step) for step in steps]) / 2e-6
    )
    variance = gradient @ (np.diag(shares) - np.outer(shares, shares)) @ gradient / counts.sum()
    assert compute_kappa(counts) == pytest.approx(compute_naive_kappa(shares))
    assert compute_kappa_se(counts) == pytest.approx(np.sqrt(variance), rel=1e-6)


@pytest.mark.parametrize(("counts", "expected"), [((9, 0, 0, 7), 1), ((0, 0, 9, 7), 0)])
def test_kappa_without_sampling_variance_has_no_interval(counts, expected):
    kappa = rocreport.analyze(make_counts_config(*counts, reference=COMPARATOR)).tests[0].agreement.kappa
    assert (kappa.estimate, kappa.low) == (expected, None)


def test_copies_within_clusters_do_not_narrow_the_interval_of_kappa():
    frame = make_frame([1] * 40 + [0] * 10, [1] * 12 + [0] * 58, patient=range(120))
    config = make_config(reference=COMPARATOR)
    expected = rocreport.analyze(config, frame).tests[0].agreement.kappa
    clustered_config = config | {"data": {"cluster": "patient", "allow_duplicate_rows": True}}
    kappa = rocreport.analyze(clustered_config, pd.concat([frame] * 4)).tests[0].agreement.kappa
    assert (kappa.estimate, kappa.low, kappa.high) == pytest.approx(
        (expected.estimate, expected.low, expected.high), abs=0.015
    )


def test_agreement_reports_the_interval_that_a_minimum_inverted():
    config = make_counts_config(29, 2, 1, 50, reference=COMPARATOR, tests=[{"minimum": {"ppa": 0.885}}])
    test = rocreport.analyze(config).tests[0]
    assert test.minimums[0].measure == "ppa"
    assert test.minimums[0].observed == test.agreement.ppa == test.cutoffs[0].sensitivity


def test_swapped_counts_give_a_warning():
    assert list_warning_codes(rocreport.analyze(make_counts_config(4, 171, 40, 5))) == ["below-chance"]


def test_subgroup_difference_matches_newcombe():
    """Example (a) of Newcombe (1998), Statistics in Medicine 17, 873-890: 56/70 minus 48/80."""
    frame = make_frame([1, 0, 1, 0], [0, 0], site=list("AABBAB"), n=[56, 14, 48, 32, 10, 10])
    (pair,) = rocreport.analyze(make_config(data={"count": "n"}, subgroups=["site"]), frame).subgroups[0].pairs
    difference = pair.sensitivity.difference
    assert (difference.estimate, difference.low, difference.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert pair.sensitivity.p < 0.05 < pair.specificity.p


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ({"data": {"counts": {"tp": 1, "fp": 2, "fn": 3}}}, "data.counts.tn: this key is required."),
        (make_counts_config(tp=0, fn=0), "data.counts: tp and fn are both 0"),
        (make_counts_config(tp=-1), "data.counts.tp: "),
        ({"data": make_counts_config()["data"] | {"file": "a.csv"}}, "data.file: this key cannot be combined"),
        ({"reference": {"column": "dx"}}, "reference.column: this key cannot be combined with data.counts"),
        ({"tests": [{"direction": "lower"}]}, "tests[1].direction: this key cannot be combined with data.counts"),
        ({"tests": [{"name": "A"}, {"name": "B"}]}, "tests[2]: data.counts is the 2 x 2 table of one test."),
        ({"subgroups": ["sex"]}, "subgroups: this key cannot be combined with data.counts"),
        ({"participants": {"characteristics": ["age"]}}, "participants.characteristics: this key cannot be combined"),
        ({"precision_recall": True, "prevalence": 0.1}, "precision_recall: a binary test has no curve."),
        ({"tests": [{"minimum": {"auc": 0.7}}]}, "tests[1].minimum.auc: a binary test has no curve."),
        ({"tests": [{"minimum": {"ppa": 0.7}}]}, "minimum.ppa: this measure is not reported"),
        ({"reference": COMPARATOR, "tests": [{"minimum": {"sensitivity": 0.7}}]}, "Use ppa or npa."),
        ({"reference": COMPARATOR, "prevalence": 0.1}, "prevalence: this key requires a reference standard"),
        ({"reference": COMPARATOR, "decision_curve": True}, "decision_curve: this key requires a reference standard"),
    ],
)
def test_unsupported_keys_are_rejected_by_name(sections, expected):
    assert expected in capture_error_text(rocreport.analyze, make_counts_config() | sections)


def test_a_comparator_rejects_a_test_with_scores():
    text = capture_error_text(analyze_scores, [3, 4, 5], [1, 2, 3], reference=COMPARATOR)
    assert "tests[1]: reference.type is comparator, which requires a binary test" in text
