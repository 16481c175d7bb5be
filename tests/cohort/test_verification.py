import pytest
from data_helpers import get_only_diagnostic

CONTENT = "score,dx\n1,well\n2,\n2,well\n5,ill\n6,\n,ill"


@pytest.mark.parametrize(("inclusive", "expected_strata"), [(True, [0, 1, 1, 1, 1, -1]), (False, [0, 0, 0, 1, 1, -1])])
def test_boundary_score_follows_the_inclusive_setting(load_csv, inclusive, expected_strata):
    cohort = load_csv(CONTENT, {"inclusive": inclusive}, design={"verification": {"strata": [2]}})
    assert cohort.design.verification_strata.tolist() == expected_strata


@pytest.mark.parametrize(("strata", "code"), [("score", "unverified-stratum"), ("high", "invalid-cutoff")])
def test_invalid_strata_are_rejected(load_csv, strata, code):
    diagnostic = get_only_diagnostic(load_csv, CONTENT, design={"verification": {"strata": strata}})
    assert (diagnostic.code, diagnostic.key_path) == (code, ("design", "verification"))
