import itertools
import math

import numpy as np
import pytest
from helpers import load_expected
from pytest import approx
from scipy import stats

from rocreport.stats.two_by_two import (
    PROPORTION_CELLS,
    compute_likelihood_ratio_limits,
    compute_measures,
    compute_odds_ratio_limits,
    compute_predictive_value_limits,
)

EXPECTED = load_expected("formulas")
CELLS = ("tp", "fp", "fn", "tn")


@pytest.mark.parametrize("expected", EXPECTED["two_by_two"])
def test_measures_and_log_intervals_match_r(expected):
    tp, fp, fn, tn = counts = [expected[cell] for cell in CELLS]
    measures = compute_measures(np.array(counts))
    for name in PROPORTION_CELLS:
        assert measures[name] == approx(expected[name]["estimate"])
    for name, key, limits in [
        ("lr_positive", "lr_pos", compute_likelihood_ratio_limits(tp, tp + fn, fp, fp + tn, 0.95)),
        ("lr_negative", "lr_neg", compute_likelihood_ratio_limits(fn, tp + fn, tn, fp + tn, 0.95)),
        ("dor", "dor", compute_odds_ratio_limits(*counts, 0.95)),
    ]:
        assert measures[name] == approx(float(expected[key]["estimate"]))
        if expected[key]["ci"]:
            assert limits == approx(expected[key]["ci"])


def test_likelihood_ratio_with_a_zero_cell_uses_the_koopman_interval():
    assert compute_likelihood_ratio_limits(8, 10, 0, 10, 0.95) == (approx(2.7815, abs=1e-4), math.inf)
    assert compute_likelihood_ratio_limits(0, 10, 8, 10, 0.95) == (0, approx(1 / 2.7815, abs=1e-4))


@pytest.mark.parametrize("counts", [(8, 0, 2, 10), (0, 5, 7, 3), (900, 3, 0, 2000), (1, 0, 0, 1)])
def test_odds_ratio_with_a_zero_cell_uses_the_exact_conditional_interval(counts):
    expected_limits = stats.contingency.odds_ratio(np.reshape(counts, (2, 2))).confidence_interval()
    assert compute_odds_ratio_limits(*counts, 0.95) == approx(tuple(expected_limits), rel=1e-6)


def compute_limits_at_prevalence(tp, fp, fn, tn, prevalence):
    ratio_limits = (compute_likelihood_ratio_limits(a, tp + fn, b, fp + tn, 0.95) for a, b in [(tp, fp), (fn, tn)])
    return compute_predictive_value_limits(*ratio_limits, prevalence)


@pytest.mark.parametrize("expected", EXPECTED["predictive_values"])
def test_predictive_value_limits_match_mercaldo_in_r(expected):
    ppv, npv = compute_limits_at_prevalence(*(expected[cell] for cell in CELLS), expected["prevalence"])
    assert (*ppv, *npv) == approx((*expected["ppv_ci"], *expected["npv_ci"]))


def test_predictive_value_of_one_takes_the_koopman_limit():
    ppv, _ = compute_limits_at_prevalence(8, 0, 2, 10, 0.2)
    assert ppv == approx((2.7815 / (2.7815 + 4), 1), abs=1e-5)


@pytest.mark.parametrize("rate", [0.8, 0.9, 0.97])
def test_ppv_limits_have_nominal_coverage_near_the_ceiling(rate):
    true_ppv, probabilities = rate / (rate + 9 * (1 - rate)), stats.binom.pmf(range(26), 25, rate)
    coverage = 0
    for tp, tn in itertools.product(range(10, 26), repeat=2):
        (low, high), _ = compute_limits_at_prevalence(tp, 25 - tn, 25 - tp, tn, 0.1)
        coverage += probabilities[tp] * probabilities[tn] * (low <= true_ppv <= high)
    assert coverage >= 0.93
