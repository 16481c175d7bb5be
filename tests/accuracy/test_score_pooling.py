"""The thresholds and histograms of tests whose scores identify individuals."""

import operator

import numpy as np
import pytest
from helpers import analyze_scores, make_config, make_frame
from pytest import approx

import rocreport

COMPARISONS = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}
FEW_REPLICATES = {"replicates": 50}


def list_positive_counts(points):
    return sorted(point.tp + point.fp for point in points)


@pytest.mark.parametrize("seed", range(24))
def test_curve_has_exact_counts_at_least_five_participants_apart(seed):
    rng = np.random.default_rng(seed)
    transform = [np.asarray, np.exp, lambda x: 1e-9 * x, lambda x: (1e3 * x).round(), lambda x: np.exp(9 * x), np.abs]
    cases, controls = (transform[seed % 6](rng.normal(mean, size=rng.integers(15, 400))) for mean in (1, 0))
    options = {"direction": ["higher", "lower"][seed // 6 % 2], "inclusive": seed < 12}
    (test,) = analyze_scores(cases, controls, options, intervals=FEW_REPLICATES).tests
    assert test.scores_pooled and 2 <= len(test.curve) <= 110
    assert np.diff([0, *list_positive_counts(test.curve), test.n]).min() >= 5
    for point in test.curve:
        compare = COMPARISONS[point.operator]
        assert (point.tp, point.fp) == tuple(compare(scores, point.threshold).sum() for scores in (cases, controls))
        assert float(f"{point.threshold:.4g}") == point.threshold
    assert {cutoff.value for cutoff in test.cutoffs} <= {point.threshold for point in test.curve}
    assert test.plot.histogram.shares.sum(axis=1) == approx([1, 1])
    assert test.plot.histogram.shares.min() >= 0


def test_tied_scale_keeps_every_threshold(phq9):
    (test,) = phq9.tests
    assert not test.scores_pooled and len(test.curve) == test.n_scores


def test_round_thresholds_keep_their_distance_from_chosen_cutoffs_and_band_edges():
    options = {"cutoffs": {"prespecified": 21}, "bands": [42]}
    (test,) = analyze_scores(range(2, 61, 2), range(1, 60, 2), options).tests
    assert [point.threshold for point in test.curve] == [10, 15, 21, 30, 35, 50, 55]


def test_tiny_study_has_no_curve_and_one_round_cutoff():
    (test,) = analyze_scores([3.17, 5.21, 6.83], [1.09, 2.44, 4.62]).tests
    assert test.curve == ()
    assert [(cutoff.value, cutoff.tp, cutoff.fp) for cutoff in test.cutoffs] == [(5, 2, 0)]


def test_thresholds_stay_in_the_measuring_range():
    (test,) = analyze_scores([*np.arange(20.3, 40), *[">45"] * 6], [*["<7"] * 6, *np.arange(7.7, 27)]).tests
    assert [(point.operator, point.threshold, point.tp, point.fp) for point in test.curve[:1]] == [("≥", 7, 26, 20)]
    assert test.curve[-1].threshold <= 45 and (test.curve[-1].tp, test.curve[-1].fp) == (6, 0)


def test_results_without_a_number_do_not_stretch_the_axis():
    options = {"direction": "lower", "above_limit": "No Ct"}
    (test,) = analyze_scores(np.arange(15.3, 35), [*np.arange(28.6, 38), *["No Ct"] * 10], options).tests
    histogram = test.plot.histogram
    assert 10 <= histogram.edges[0] < histogram.edges[-1] <= 50
    assert histogram.shares[:, -1] == approx([0, 0.5])
    assert np.diff([0, *list_positive_counts(test.curve), 40]).min() >= 5


def test_histogram_spreads_each_interval_evenly():
    histogram = analyze_scores([10.1, 10.2, 10.3, 10.4, 19.9], [0, 9.6, 9.7, 9.8, 9.9]).tests[0].plot.histogram
    assert histogram.edges.tolist() == list(range(0, 21, 2))
    assert histogram.shares == approx(np.repeat([[0, 0.2], [0.2, 0]], 5, axis=1))


def test_stability_lists_only_the_chosen_cutoff_and_round_limits():
    rng = np.random.default_rng(2)
    cases, controls = rng.normal(60, 10, 30), rng.normal(50, 10, 30)
    (cutoff,) = analyze_scores(cases, controls, {"cutoffs": {"exploratory": "youden"}}).tests[0].cutoffs
    (rule,) = cutoff.rules
    assert {item.value for item in rule.stability.most_often} == {cutoff.value, *rule.tied_with}
    assert rule.stability.low < cutoff.value < rule.stability.high
    assert {rule.stability.low, rule.stability.high}.isdisjoint([*cases, *controls])


@pytest.mark.parametrize("seed", range(5))
def test_subtracting_subgroups_isolates_no_one(seed):
    rng = np.random.default_rng(seed)
    frame = make_frame(rng.normal(1, size=60), rng.normal(size=60), site=rng.choice(["A", "B", None], 120))
    results = rocreport.analyze(make_config(subgroups=["site"], intervals=FEW_REPLICATES), frame)
    tests = [level.tests[0] for level in results.subgroups[0].levels]
    thresholds = [cutoff.value for cutoff in tests[0].cutoffs]
    assert thresholds and thresholds == [cutoff.value for cutoff in tests[1].cutoffs]
    for _, group in frame.groupby("site", dropna=False):
        counts, _ = np.histogram(group.score, [-99, *thresholds, 99])
        assert not ((counts > 0) & (counts < 5)).any()


def test_second_sample_has_its_own_separated_thresholds(tmp_path):
    rng = np.random.default_rng(1)
    make_frame(rng.normal(1, size=12), rng.normal(size=13)).to_csv(tmp_path / "second.csv", index=False)
    second_sample = {"data": {"file": tmp_path / "second.csv"}}
    results = analyze_scores(rng.normal(1, size=100), rng.normal(size=100), second_sample=second_sample)
    (test,) = results.second_sample.tests
    assert test.cutoffs
    assert np.diff([0, *sorted(set(list_positive_counts([*test.curve, *test.cutoffs]))), 25]).min() >= 5


def test_net_benefit_of_a_probability_is_withheld_between_thresholds():
    rng = np.random.default_rng(1)
    cases, controls = rng.beta(3, 3, 20), rng.beta(2, 6, 40)
    results = analyze_scores(cases, controls, {"probability": True}, decision_curve=True, design={"type": "cohort"})
    curve = results.decision_curve
    pairs = zip(curve.thresholds, curve.strategies[0].net_benefit, strict=True)
    listed = {threshold: value for threshold, value in pairs if value is not None}
    assert 4 <= len(listed) < len(curve.thresholds)
    assert np.histogram([*cases, *controls], list(listed)[1:-1])[0].min() >= 5
    for threshold, value in listed.items():
        odds = threshold / (1 - threshold)
        assert value == approx(((cases >= threshold).sum() - (controls >= threshold).sum() * odds) / 60)
