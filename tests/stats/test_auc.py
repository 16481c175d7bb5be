import numpy as np
import pytest
from helpers import load_expected, simulate_scores
from pytest import approx

import rocreport
from rocreport.stats.auc import compute_auc
from rocreport.stats.score_table import ScoreTable


@pytest.mark.parametrize("seed", range(25))
def test_auc_and_delong_se_match_the_pairwise_definition(seed):
    cases, controls = simulate_scores(seed)
    concordance = np.sign(cases[:, None] - controls) / 2 + 0.5
    variance = concordance.mean(axis=1).var(ddof=1) / len(cases) + concordance.mean(axis=0).var(ddof=1) / len(controls)
    auc = rocreport.auc(cases, controls)
    assert (auc.estimate, auc.se) == approx((concordance.mean(), variance**0.5))
    assert 0 <= auc.low <= auc.estimate <= auc.high <= 1 and auc.low < auc.high


@pytest.mark.parametrize("seed", range(25))
def test_auc_depends_only_on_the_order_of_scores(seed):
    cases, controls = simulate_scores(seed)
    auc = rocreport.auc(cases, controls)
    assert rocreport.auc(np.exp(cases / 50), np.exp(controls / 50)) == auc
    assert rocreport.auc(-cases, -controls).estimate == approx(1 - auc.estimate)


@pytest.mark.parametrize("expected", load_expected("formulas")["curve_areas"])
def test_auc_uses_the_trapezoidal_rule(expected):
    table = ScoreTable(cases=np.diff(expected["tpr"]), controls=np.diff(expected["fpr"]))
    assert compute_auc(table) == approx(expected["trapezoid"])
