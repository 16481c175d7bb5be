import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, load_expected, make_config, make_frame, simulate_frame
from pytest import approx
from scipy import stats

import rocreport


def test_groups_use_the_pooled_cutoff_and_an_omnibus_test():
    data = simulate_frame(size=450)
    results = rocreport.analyze(
        make_config({"cutoffs": {"exploratory": "youden"}}, subgroups="site", comparison={"method": "delong"}), data
    )
    groups, cutoff = results.subgroups[0], results.tests[0].cutoffs[0]
    tests = [level.tests[0] for level in groups.levels]
    assert [test.cutoffs[0].value for test in tests] == [cutoff.value] * 3
    assert sum(test.cutoffs[0].tp for test in tests) == cutoff.tp
    areas, weights = np.array([[test.auc.estimate, test.auc.se**-2] for test in tests]).T
    assert groups.overall[0].chi2 == approx((weights * (areas - np.average(areas, weights=weights)) ** 2).sum())


def test_group_with_one_class_is_excluded_from_the_case_mix():
    data = make_frame([3, 5, 6, 7, 2], [1, 2, 4, 3], site=list("AABBCAABB"))
    results = rocreport.analyze(make_config(subgroups="site"), data)
    groups = results.subgroups[0]
    assert groups.levels[2].tests[0].auc.estimate is None
    assert groups.case_mix[0].left_out == ("C",)
    assert "not-estimable" in [warning.code for warning in results.warnings]


@pytest.mark.parametrize("expected", load_expected("formulas")["case_mix"])
def test_case_mix_matches_the_closed_form(expected):
    quantiles = stats.norm.ppf((np.arange(400) + 0.5) / 400)
    cells = [
        pd.DataFrame(
            {
                "score": quantiles + ill + expected["delta"] * site,
                "dx": "ill" if ill else "well",
                "site": site,
                "n": round(100 * (share if site else 1 - share)),
            }
        )
        for ill, share in ((1, expected["p"]), (0, expected["q"]))
        for site in (0, 1)
    ]
    mix = (
        rocreport.analyze(make_config(data={"count": "n"}, subgroups="site"), pd.concat(cells)).subgroups[0].case_mix[0]
    )
    within = None if abs(expected["p"] - expected["q"]) == 1 else expected["within_auc"]
    assert (mix.pooled, mix.within.estimate) == approx((expected["pooled_auc"], within), abs=1e-3)
    assert sorted(cell.weight for cell in mix.cells) == approx(sorted(expected["weights"]))
    assert sum(cell.weight * cell.auc for cell in mix.cells if cell.weight) == approx(mix.pooled)


def test_two_site_example_matches_its_generating_model():
    results = rocreport.analyze(ROOT / "configs/two-sites.yaml")
    mix = results.subgroups[0].case_mix[0]
    assert (mix.pooled, mix.within.estimate, mix.under_mix) == approx(
        (0.946, 0.760, (2 * 0.760 + 0.079 + 0.998) / 4), abs=0.003
    )
    assert [warning.code for warning in results.warnings] == ["case-mix"]


def test_weighted_group_of_controls_has_a_specificity_interval():
    data = simulate_frame().assign(site=lambda rows: rows.site.where((rows.dx == "ill") | (rows.index < 60), "Z"))
    results = rocreport.analyze(
        make_config({"cutoffs": {"prespecified": 0.5}}, data={"weight": "w"}, subgroups="site"), data
    )
    specificity = results.subgroups[0].levels[-1].tests[0].cutoffs[0].specificity
    assert specificity.low < specificity.estimate < specificity.high


@pytest.mark.parametrize(("weight", "method"), [(None, "delong"), ("w", "bootstrap")])
def test_wald_test_gives_a_group_with_perfect_separation_its_score_variance(weight, method):
    few = make_frame([4, 5, 6], [1, 2, 3], site="few", w=1)
    results = rocreport.analyze(
        make_config(subgroups="site", data={"weight": weight}, comparison={"method": method}),
        pd.concat([few, simulate_frame().assign(site="many")]),
    )
    (pair,), large = results.subgroups[0].pairs, results.subgroups[0].levels[1].tests[0].auc
    small = rocreport.auc([4, 5, 6], [1, 2, 3])
    assert pair.difference.se == approx(np.hypot((1 - small.low) / stats.norm.ppf(0.975), large.se), rel=1e-3)
    assert pair.p > 0.3
