"""The interval of one AUC under weights, partial verification and clusters."""

import numpy as np
import pytest
from helpers import get_section_text, make_config, simulate_frame
from pytest import approx
from scipy import optimize, special, stats

import rocreport
from rocreport.stats.auc_design import compute_effective_class_sizes, compute_effective_df
from rocreport.stats.sample import Design, Sample

DESIGNS = [{"weight": "w"}, {"cluster": "clinic"}, {"cluster": "ward"}, {"weight": "w", "cluster": "ward"}]


def build_sample(case_scores, control_scores, **columns):
    is_case = np.repeat([True, False], [len(case_scores), len(control_scores)])
    arrays = {name: np.array(values) for name, values in columns.items()}
    design = Design(is_case=is_case, is_control=~is_case, counts=np.ones(len(is_case), int), **arrays)
    return Sample.from_scores(design, np.array([*case_scores, *control_scores], float))


def analyze_design(data, test=None, seed=1, **intervals):
    frame = simulate_frame(seed).assign(ward=np.arange(120) % 7)
    return rocreport.analyze(make_config(test, data=data, intervals={"replicates": 100, **intervals}), frame)


def test_cases_take_the_weight_of_a_stratum_in_which_none_was_sampled():
    sample = build_sample([5, 6, 7, 8] * 10, [1, 2, 3, 6], weights=[1] * 40 + [10, 10, 10, 1])
    assert compute_effective_class_sizes(sample, 0.1) == approx((40 / (301 / 31), 31**2 / 301))


def test_sampling_by_diagnosis_keeps_the_class_sizes():
    sample = build_sample([5, 6, 7, 8], [1, 2, 3, 6, 7], weights=[1] * 4 + [10] * 5)
    assert compute_effective_class_sizes(sample, 0.1) == approx((4, 5))


def test_unequal_clusters_reduce_the_degrees_of_freedom():
    sample = build_sample(range(10), range(6), clusters=[0] * 5 + [1, 2, 3, 4, 5] + [0, 1, 2, 3, 4, 5])
    assert compute_effective_df(sample) == approx(10**2 / (5**2 + 5) - 1)


@pytest.mark.parametrize("seed", range(3))
def test_clustered_limits_match_their_definition(seed):
    frame = simulate_frame(seed)
    auc = analyze_design({"cluster": "ward"}, seed=seed).tests[0].auc
    unclustered = rocreport.auc(frame.score[frame.dx == "ill"], frame.score[frame.dx == "well"])
    m, n = np.array([40, 80]) / max(1, (auc.se / unclustered.se) ** 2)
    expected_df = 40**2 / (5 * 6**2 + 2 * 5**2) - 1
    t, estimate = stats.t.ppf(0.975, expected_df), auc.estimate

    def compute_excess(theta):
        factor = 1 + ((m + n) / 2 - 1) * ((1 - theta) / (2 - theta) + theta / (1 + theta))
        return (estimate - theta) ** 2 - t**2 * theta * (1 - theta) * factor / (m * n)

    limits = [optimize.brentq(compute_excess, estimate, bound) for bound in (0, 1)]
    limits.extend(special.expit(special.logit(estimate) + np.array([-t, t]) * auc.se / (estimate * (1 - estimate))))
    assert (auc.low, auc.high, auc.df) == approx((min(limits), max(limits), expected_df))


def test_explicit_delong_keeps_the_normal_interval_with_seven_clusters():
    auc = analyze_design({"cluster": "ward"}, auc="delong").tests[0].auc
    assert (auc.low, auc.high) == approx(stats.norm.interval(0.95, auc.estimate, auc.se))


def test_explicit_bootstrap_is_replaced_with_seven_clusters():
    auc, default = (analyze_design({"cluster": "ward"}, auc=method).tests[0].auc for method in ("bootstrap", "auto"))
    assert (auc.reason, auc.low, auc.high) == ("few-clusters", default.low, default.high)


@pytest.mark.parametrize("data", DESIGNS)
def test_method_names_the_interval(data):
    results = analyze_design(data)
    test = results.tests[0]
    assert (test.somers_d.low, test.somers_d.high) == approx((2 * test.auc.low - 1, 2 * test.auc.high - 1))
    assert (test.auc.delong is None) == ("weight" in data)
    assert "outer limits of the logit and score intervals (Newcombe, 2006)." in get_section_text(results, "method")
    assert "Its CI used effective sample sizes and the t distribution." in get_section_text(results, "supplement")


@pytest.mark.parametrize("data", DESIGNS)
@pytest.mark.parametrize("level", [0.9, 0.99])
def test_minimum_at_the_lower_limit_gives_half_of_alpha(data, level):
    low = analyze_design(data, level=level).tests[0].auc.low
    test = analyze_design(data, {"minimum": {"auc": low}}, level=level).tests[0]
    assert test.minimums[0].p == approx((1 - level) / 2)
