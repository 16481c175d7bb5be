import pytest
from helpers import load_expected
from pytest import approx

from rocreport.stats.proportion import compute_proportion_limits

EXPECTED_KEYS = {
    "wilson": "wilson",
    "exact": "clopper_pearson",
    "jeffreys": "jeffreys_boundary",
    "agresti-coull": "agresti_coull",
}


@pytest.mark.parametrize("expected", load_expected("formulas")["proportions"], ids="{0[x]}/{0[n]}".format)
def test_proportion_limits_match_r(expected):
    for method, key in EXPECTED_KEYS.items():
        limits = compute_proportion_limits(expected["x"], expected["n"], method, expected["confidence"])
        assert limits == approx(expected[key], abs=1e-9)
