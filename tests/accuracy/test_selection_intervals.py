"""Intervals, tests and wording at a cutoff that a rule selected."""

from dataclasses import replace

import pytest
from helpers import analyze_scores, get_section_text, make_config, simulate_frame, simulate_scores
from scipy.stats import binomtest

import rocreport
from rocreport.stats.estimate import Estimate

YOUDEN = {"cutoffs": {"exploratory": "youden"}}
SECTIONS = {"design": {"type": "cohort"}, "prevalence": 0.1, "intervals": {"replicates": 200}}


def analyze_frame(test, **sections):
    return rocreport.analyze(make_config(test, **SECTIONS, **sections), simulate_frame())


@pytest.mark.parametrize("data", [{}, {"cluster": "clinic"}, {"weight": "w"}])
def test_only_the_limits_on_the_side_of_poorer_accuracy_move(data):
    selected = analyze_frame(YOUDEN, data=data).tests[0].main_cutoff
    fixed = analyze_frame({"cutoffs": {"prespecified": selected.value}}, data=data).tests[0].main_cutoff
    for measure in ("sensitivity", "specificity"):
        expected = getattr(fixed, measure)
        optimism = expected.estimate - getattr(selected.rules[0].corrected, measure)
        assert getattr(selected, measure).low == pytest.approx(expected.low - 2 * optimism)
    for measure in ("sensitivity", "specificity", "accuracy", "ppv", "npv", "lr_positive", "dor"):
        actual, expected = getattr(selected, measure), getattr(fixed, measure)
        assert actual.low < expected.low
        assert (actual.estimate, actual.high) == pytest.approx((expected.estimate, expected.high))
    assert selected.lr_negative.high > fixed.lr_negative.high
    assert selected.lr_negative.low == pytest.approx(fixed.lr_negative.low)
    # By Bayes' theorem, the odds of a predictive value are the prior odds times a likelihood ratio.
    (projection,) = selected.at_prevalence
    assert projection.ppv.low == pytest.approx(1 / (1 + 9 / selected.lr_positive.low), rel=1e-3)
    assert projection.npv.low == pytest.approx(1 / (1 + selected.lr_negative.high / 9), rel=1e-3)


def test_a_prespecified_cutoff_keeps_its_interval_if_a_rule_selects_it():
    value = analyze_frame(YOUDEN).tests[0].main_cutoff.value
    cutoff = analyze_frame({"cutoffs": {"prespecified": value, "exploratory": "youden"}}).tests[0].main_cutoff
    assert cutoff.sensitivity.low == pytest.approx(binomtest(cutoff.tp, 40).proportion_ci(method="wilson").low)


@pytest.mark.parametrize("seed", range(20))
def test_every_interval_contains_its_estimate_and_the_corrected_rates(seed):
    rule = ["youden", "closest", {"min_sensitivity": 0.8}, {"min_specificity": 0.5}][seed % 4]
    cutoff = (
        analyze_scores(*simulate_scores(seed), {"cutoffs": {"exploratory": [rule]}}, **SECTIONS).tests[0].main_cutoff
    )
    for value in (*vars(cutoff).values(), *vars(cutoff.at_prevalence[0]).values(), cutoff.rules[0].at_target):
        if isinstance(value, Estimate) and value.low is not None:
            assert 0 <= value.low <= value.estimate <= value.high
    for measure in ("sensitivity", "specificity"):
        assert (
            getattr(cutoff, measure).low <= getattr(cutoff.rules[0].corrected, measure) <= getattr(cutoff, measure).high
        )


def test_a_minimum_is_tested_at_the_prespecified_cutoff():
    config = {"cutoffs": {"exploratory": "youden", "prespecified": 2}, "minimum": {"sensitivity": 0.2}}
    (test,) = analyze_frame(config).tests
    assert test.minimums[0].observed == next(cutoff.sensitivity for cutoff in test.cutoffs if cutoff.value == 2)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("apa", "optimism-corrected sensitivity was .71, 95% CI [{low:.2f}, {high:.2f}], and specificity was .62, 95%"),
        ("ama", "optimism-corrected sensitivity was 71.0% (95% CI, {low:.1%}-{high:.1%}), and specificity was 62.0% ("),
    ],
)
def test_the_abstract_gives_the_corrected_accuracy(style, expected):
    results = analyze_frame(YOUDEN, abstract={"objective": "To test."}, report={"style": style})
    (test,) = results.tests
    cutoff, rule = test.main_cutoff, test.main_cutoff.rules[0]
    rule = replace(rule, corrected=replace(rule.corrected, sensitivity=0.71, specificity=0.62))
    results = replace(results, tests=(replace(test, cutoffs=(replace(cutoff, rules=(rule,)),)),))
    expected = expected.format(low=cutoff.sensitivity.low, high=cutoff.sensitivity.high)
    assert (expected.replace("0.", ".") if style == "apa" else expected) in get_section_text(results, "abstract")


def test_the_abstract_says_that_the_accuracy_at_an_exploratory_value_is_uncorrected():
    results = analyze_frame({"cutoffs": {"exploratory": 1}}, abstract={"objective": "To test."})
    assert "selected in this sample, uncorrected sensitivity was" in get_section_text(results, "abstract")
