"""Specificity at a fixed sensitivity, and the reverse."""

import math

import numpy as np
import pytest
from helpers import analyze_scores, get_section_text
from scipy.stats import binomtest, norm

from rocreport.stats.rules import Rule
from rocreport.stats.score_table import ScoreTable
from rocreport.stats.small_sample import EffectiveSize
from rocreport.stats.target_interval import estimate_rate_at_target


def estimate_rate(cases, controls, name="min_sensitivity", target=0.9):
    scores = np.unique([*cases, *controls])[::-1, None]
    table = ScoreTable(cases=(scores == cases).sum(axis=1), controls=(scores == controls).sum(axis=1))
    sizes = (EffectiveSize(size=len(group), df=None) for group in (cases, controls))
    return estimate_rate_at_target(Rule(name=name, target=target), table, *sizes, 0.95)


def test_the_limits_combine_the_order_statistics_and_wilsons_interval():
    # A score test accepts 84.1 to 95.9 of 100 cases. Below the 85th, 90th and 96th case are 56, 51 and 45 controls.
    result = estimate_rate(np.arange(100) + 40.5, np.arange(100))
    wilson = binomtest(51, 100).proportion_ci(method="wilson")
    expected = (0.51, 0.51 - math.hypot(0.06, 0.51 - wilson.low), 0.51 + math.hypot(0.05, wilson.high - 0.51))
    assert (result.estimate, result.low, result.high) == pytest.approx(expected)


def test_min_specificity_mirrors_min_sensitivity():
    cases, controls = np.arange(80) + 40.5, np.arange(100)
    mirrored, expected = estimate_rate(-controls, -cases, "min_specificity"), estimate_rate(cases, controls)
    assert vars(mirrored) == pytest.approx(vars(expected))


def test_ties_are_interpolated():
    # The curve runs from a sensitivity of .8 and a specificity of .9 to 1 and .5.
    assert estimate_rate([2] * 8 + [1] * 2, [2] + [1] * 4 + [0] * 5).estimate == pytest.approx(0.7)


@pytest.mark.parametrize(("case_count", "target", "is_bounded"), [(34, 0.9, False), (35, 0.9, True), (500, 1, False)])
def test_too_few_cases_give_a_lower_limit_of_zero(case_count, target, is_bounded):
    assert (estimate_rate(np.arange(case_count) + 90.5, np.arange(100), target=target).low > 0) == is_bounded


def test_the_interval_covers_the_specificity_at_the_target():
    rng, true_value = np.random.default_rng(1), norm.cdf(1.5 + norm.ppf(0.1))
    results = [estimate_rate(rng.normal(1.5, size=60), rng.normal(size=200)) for _ in range(400)]
    assert 0.93 <= np.mean([result.low <= true_value <= result.high for result in results]) <= 0.99


def test_the_text_reports_the_specificity_at_the_target():
    test = {"cutoffs": {"exploratory": [{"min_sensitivity": 0.9}]}}
    results = analyze_scores(np.arange(100) + 40.5, np.arange(100), test, intervals={"replicates": 50})
    assert "At a fixed sensitivity of .90 on the ROC curve, specificity was .51, 95% CI [.40, .62]." in (
        get_section_text(results, "results")
    )
