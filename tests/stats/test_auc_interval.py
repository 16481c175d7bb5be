import numpy as np
from helpers import simulate_scores
from pytest import approx
from scipy import optimize, stats

import rocreport

CASES, CONTROLS = simulate_scores(3)


def test_newcombe_limits_solve_the_score_equation():
    auc, n_cases, n_controls = rocreport.auc(CASES, CONTROLS, "newcombe", 0.9), len(CASES), len(CONTROLS)

    def compute_residual(theta):
        size_factor = 1 + ((n_cases + n_controls) / 2 - 1) * ((1 - theta) / (2 - theta) + theta / (1 + theta))
        variance = theta * (1 - theta) * size_factor / (n_cases * n_controls)
        return abs(auc.estimate - theta) - stats.norm.ppf(0.95) * variance**0.5

    roots = [optimize.brentq(compute_residual, *bracket) for bracket in ((0, auc.estimate), (auc.estimate, 1))]
    assert [auc.low, auc.high] == approx(roots)


def test_logit_limits_follow_the_delta_method():
    auc = rocreport.auc(CASES, CONTROLS, "logit", 0.9)
    logit, logit_se = stats.logistic.ppf(auc.estimate), auc.se / (auc.estimate * (1 - auc.estimate))
    assert (auc.low, auc.high) == approx(stats.logistic.cdf(stats.norm.interval(0.9, logit, logit_se)))


def test_conservative_interval_is_the_union_of_newcombe_and_logit():
    newcombe, logit, conservative = (
        rocreport.auc(CASES, CONTROLS, method, 0.9) for method in ("newcombe", "logit", "conservative")
    )
    assert (conservative.low, conservative.high) == (min(newcombe.low, logit.low), max(newcombe.high, logit.high))


def test_auto_rejects_delong_for_small_samples_and_extreme_aucs():
    scores = np.arange(31.0)
    assert rocreport.auc(scores + 8, scores).method == "delong"
    assert rocreport.auc(scores[1:] + 8, scores).reason == "few-outside-commonest"
    assert rocreport.auc(scores + 26, scores).reason == "near-bound"
    assert rocreport.auc(scores + 40, scores).reason == "no-variance"
    assert rocreport.auc(scores + 40, scores, "delong").low is None
