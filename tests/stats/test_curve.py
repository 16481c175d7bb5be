import numpy as np
from helpers import analyze_scores, simulate_scores
from pytest import approx
from scipy import integrate

from rocreport.stats.curve import compute_average_precision
from rocreport.stats.score_table import ScoreTable


def test_partial_auc_over_sensitivity_matches_numerical_integration():
    cases, controls = simulate_scores(8)
    cutoffs = np.array([np.inf, *sorted({*cases, *controls}, reverse=True)])[:, None]
    grid = np.linspace(0.75, 0.95, 200_001)
    specificity = np.interp(grid, (cases >= cutoffs).mean(axis=1), (controls < cutoffs).mean(axis=1))
    result = analyze_scores(cases, controls, {"partial_auc": {"sensitivity": [0.75, 0.95]}}).tests[0].partial_auc
    assert result.raw.estimate == approx(integrate.trapezoid(specificity, grid), abs=1e-6)


def test_average_precision_is_nan_for_a_replicate_with_one_class():
    tables = ScoreTable(cases=np.array([[1, 1], [1, 1], [0, 0]]), controls=np.array([[0, 2], [0, 0], [0, 2]]))
    assert compute_average_precision(tables, np.array(0.5)) == approx([0.75, np.nan, np.nan], nan_ok=True)
