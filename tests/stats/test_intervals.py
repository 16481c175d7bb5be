import math

import pytest
from pytest import approx
from scipy import stats

from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.intervals import invert_interval
from rocreport.stats.proportion import compute_proportion_limits


@pytest.mark.parametrize("minimum", [0.6, 0.8, 0.9])
def test_inverted_exact_interval_matches_the_binomial_test(minimum):
    p = invert_interval(minimum, lambda level: compute_proportion_limits(36, 45, "exact", level))
    expected_p = stats.binomtest(36, 45, minimum, alternative="greater").pvalue
    assert p == approx(expected_p, rel=1e-6) if expected_p < 0.5 else p > 0.499


@pytest.mark.parametrize("level", [0.8, 0.9, 0.95, 0.99, 0.999])
def test_inversion_agrees_with_limits_that_are_not_monotonic_in_the_level(level):
    def compute_limits(level):
        z = compute_critical_value(level)
        return 0.3 - 0.2 * z - 0.25 * math.sin(3 * z), 1

    assert (invert_interval(0, compute_limits, level) < (1 - level) / 2) == (compute_limits(level)[0] > 0)
