import pytest
from pytest import approx
from scipy import stats

from rocreport.stats.distributions import (
    compute_chi_square_tail,
    compute_critical_value,
    compute_f_tail,
    compute_upper_tail,
)


@pytest.mark.parametrize("df", [1, 2, 3, 8, 29, 99])
def test_chi_square_tail_matches_scipy(df):
    for chi2 in (0, 0.3, df, 4 * df, 900):
        assert compute_chi_square_tail(chi2, df) == approx(stats.chi2.sf(chi2, df), rel=1e-10)


@pytest.mark.parametrize("df", [1, 1.5, 5, 14.3, 3000, 9e6, 1e9])
def test_t_and_f_distributions_match_scipy(df):
    for level in (1e-6, 0.5, 0.95, 1 - 2e-12):
        assert compute_critical_value(level, df) == approx(stats.t.isf((1 - level) / 2, df), rel=1e-6)
    for statistic in (-2, 0, 0.3, 1.7, 3.1, 8):
        assert compute_upper_tail(statistic, df) == approx(stats.t.sf(statistic, df), rel=1e-5, abs=0)
        for df1 in (2, 5):
            assert compute_f_tail(statistic, df1, df) == approx(stats.f.sf(statistic, df1, df), rel=1e-5, abs=0)
