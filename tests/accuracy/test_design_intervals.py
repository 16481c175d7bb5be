"""Intervals at a cutoff under weights, clusters and partial verification, and the tests against minimums."""

import math

import numpy as np
import pandas as pd
import pytest
from helpers import analyze_scores, make_config, make_frame, render_body, simulate_frame
from pytest import approx
from scipy import optimize, stats

import rocreport
from rocreport.stats.design_table import DesignTable
from rocreport.stats.proportion import is_wilson_test_liberal
from rocreport.stats.sample import Design, Sample

MEASURES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "lr_negative", "dor")
DESIGNS = [{"weight": "w"}, {"cluster": "clinic"}, {"weight": "w", "cluster": "clinic"}]


def analyze_cutoff(frame, **sections):
    return rocreport.analyze(make_config({"cutoffs": {"prespecified": 1}}, **sections), frame).tests[0].cutoffs[0]


def make_cell_frame(counts, weights=1):
    return make_frame([1, 0], [1, 0], n=np.array(counts)[[0, 2, 1, 3]], w=np.broadcast_to(weights, 4)[[0, 2, 1, 3]])


def compute_expected_lower_limit(size, df):
    """Return Korn and Graubard's lower limit for a proportion of 1."""
    return 0.025 ** (1 / (size * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, df)) ** 2))


# From R's survey 4.1: svyciprop(method = "beta") for the rates, and svyglm with log and logit links for the ratios.
# The ratios there have Wald intervals, so they agree only to within a few percent of the width.
@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"weight": "w", "cluster": "clinic"}, [0.7027, 0.8003, 0.6214, 0.731, 2.0851, 2.6289, 5.6542, 7.3565]),
        ({"cluster": "clinic"}, [0.7001, 0.7972, 0.6223, 0.7302, 2.0849, 2.609, 5.6211, 7.1748]),
        ({"weight": "w"}, [0.7237, 0.7823, 0.6455, 0.7092, 2.1089, 2.5992, 5.2206, 7.9675]),
    ],
)
def test_large_sample_limits_are_close_to_the_survey_package(data, expected):
    index = np.arange(2000)
    clinic, is_ill = index // 20, index % 2 == 0
    is_positive = index * 7 % 19 + 2 * (clinic * 5 % 9) + 9 * is_ill >= 21
    frame = pd.DataFrame(
        {"score": is_positive * 1, "dx": np.where(is_ill, "ill", "well"), "clinic": clinic, "w": 1 + index % 3}
    )
    cutoff = analyze_cutoff(frame, data=data)
    estimates = (cutoff.sensitivity, cutoff.specificity, cutoff.lr_positive, cutoff.dor)
    for estimate, (low, high) in zip(estimates, np.reshape(expected, (4, 2)), strict=True):
        assert (estimate.low, estimate.high) == approx((low, high), abs=0.07 * (high - low))


def test_likelihood_ratio_limits_solve_the_mover_equation():
    is_case = np.arange(60) < 20
    design = Design(is_case=is_case, is_control=~is_case, counts=np.ones(60), weights=1.0 + np.arange(60) % 4)
    sample = Sample.from_scores(design, 1.0 * (np.arange(60) % 5 < np.where(is_case, 4, 1)))
    counts = sample.table.get_counts(1) + np.random.default_rng(1).normal(size=(200, 4)) @ np.tri(4)
    table = DesignTable(sample=sample, is_positive=sample.score_indices < 1, replicate_counts=counts)
    a, b = table.estimate_proportion([0], [0, 2]), table.estimate_proportion([1], [1, 3])
    correlation = np.corrcoef(a.replicates, b.replicates)[0, 1]

    def compute_excess(ratio, side):
        arm_a = a.compute_wilson_limits(0.95)[side] - a.estimate
        arm_b = ratio * (b.estimate - b.compute_wilson_limits(0.95)[1 - side])
        return (a.estimate - ratio * b.estimate) ** 2 - (arm_a**2 + arm_b**2 - 2 * correlation * arm_a * arm_b)

    estimate = a.estimate / b.estimate
    expected = [optimize.brentq(compute_excess, estimate, bound, (side,)) for side, bound in enumerate([0, 1000])]
    assert table.compute_likelihood_ratio_limits(True, 0.95) == approx(expected)


@pytest.mark.parametrize(
    ("counts", "weights", "expected_size"),
    [
        ([40, 30, 0, 20], [1, 1, 1, 10], 4),  # negative results were subsampled
        ([40, 3, 0, 20], [1, 10, 1, 10], 40),  # controls were subsampled
        ([40, 0, 0, 20], [1, 1, 1, 10], 4),  # either
    ],
)
def test_empty_cell_takes_the_weight_of_an_unsampled_row(counts, weights, expected_size):
    cutoff = analyze_cutoff(make_cell_frame(counts, weights), data={"count": "n", "weight": "w"})
    assert (cutoff.sensitivity.low, cutoff.sensitivity.high) == approx(
        (compute_expected_lower_limit(expected_size, 39), 1)
    )
    assert cutoff.lr_negative.low == 0 < cutoff.lr_negative.high < math.inf
    assert 0 < cutoff.dor.low < cutoff.dor.high == math.inf


def test_empty_cell_under_partial_verification_takes_the_weight_of_its_stratum():
    frame = pd.DataFrame({"score": [1, 1, 0, 0], "dx": ["ill", "well", "well", None], "n": [40, 30, 20, 180]})
    cutoff = analyze_cutoff(frame, data={"count": "n"}, design={"verification": "score"})
    assert cutoff.sensitivity.low == approx(compute_expected_lower_limit(4, 39))


@pytest.mark.parametrize(("cluster_size", "expected_size"), [(1, 8), (3, 8), (25, 20)])
def test_empty_cell_in_clusters_has_a_bounded_design_effect(cluster_size, expected_size):
    frame = make_frame([1] * 8 * cluster_size, [0, 1] * 8, clinic=[*range(8)] * (cluster_size + 2))
    sensitivity = analyze_cutoff(frame, data={"cluster": "clinic"}).sensitivity
    assert sensitivity.low == approx(expected_size / (expected_size + stats.t.ppf(0.975, 7) ** 2))


def test_interval_allows_for_heavy_cases_that_were_not_sampled():
    frame = make_frame([1, 0], [1, 0, -1], n=[30, 10, 10, 20, 22], w=[1, 1, 1, 1, 10])
    sensitivity = analyze_cutoff(frame, data={"count": "n", "weight": "w"}).sensitivity
    assert sensitivity.estimate == 0.75
    assert sensitivity.low < 30 / 70  # its value with three cases among the subsampled scores


@pytest.mark.parametrize(("cluster_count", "is_estimable"), [(5, False), (6, True)])
def test_ratios_need_six_clusters(cluster_count, is_estimable):
    frame = simulate_frame().assign(clinic=np.arange(120) // 3 % cluster_count)
    cutoff = analyze_cutoff(frame, data={"cluster": "clinic"}, prevalence=0.1)
    for estimate in (cutoff.lr_positive, cutoff.lr_negative, cutoff.dor, cutoff.at_prevalence[0].ppv):
        assert (estimate.low is not None) == is_estimable


@pytest.mark.parametrize("data", DESIGNS)
def test_outer_bands_and_predictive_values_take_the_limits_of_the_likelihood_ratios(data):
    config = make_config({"cutoffs": {"prespecified": 1}, "bands": [1]}, data=data, prevalence=0.2)
    test = rocreport.analyze(config, simulate_frame()).tests[0]
    cutoff = test.cutoffs[0]
    for band, ratio in zip(test.bands, (cutoff.lr_negative, cutoff.lr_positive), strict=True):
        assert (band.likelihood_ratio.low, band.likelihood_ratio.high) == approx((ratio.low, ratio.high))
    assert cutoff.at_prevalence[0].ppv.low == approx(cutoff.lr_positive.low / (cutoff.lr_positive.low + 4))
    assert cutoff.at_prevalence[0].npv.low == approx(4 / (cutoff.lr_negative.high + 4))


@pytest.mark.parametrize("data", [{}, *DESIGNS])
def test_limits_contain_the_estimate_and_agree_with_the_test_against_a_minimum(data):
    rng = np.random.default_rng(3)
    for seed in range(25):
        frame = simulate_frame(seed, size=int(rng.integers(9, 90)))
        frame["w"] **= int(rng.integers(1, 8))
        minimums = dict(zip(MEASURES[:2], rng.uniform(0.1, 0.9, 2).round(2).tolist(), strict=True))
        spec = {"cutoffs": {"prespecified": round(rng.uniform(-2, 3), 1)}, "minimum": minimums}
        test = rocreport.analyze(make_config(spec, data=data, intervals={"replicates": 50}), frame).tests[0]
        for measure in MEASURES:
            estimate = getattr(test.main_cutoff, measure)
            assert estimate.low is None or (
                estimate.low <= estimate.estimate <= estimate.high and estimate.low < estimate.high
            )
        for minimum in test.minimums:
            assert (minimum.p < 0.025) == (getattr(test.main_cutoff, minimum.measure).low > minimum.minimum)


@pytest.mark.parametrize("minimum", [0.5, 0.7, 0.9])
def test_liberal_wilson_test_is_detected_by_its_exact_error_rate(minimum):
    for total in range(5, 60):
        counts = np.arange(total + 1)
        is_rejected = (counts / total - minimum) / math.sqrt(minimum * (1 - minimum) / total) > stats.norm.ppf(0.975)
        error_rate = stats.binom.pmf(counts[is_rejected], total, minimum).sum()
        assert is_wilson_test_liberal(total, minimum, 0.95) == (error_rate > 0.035)


def test_minimum_uses_the_exact_interval_where_wilson_is_liberal():
    spec = {"cutoffs": {"prespecified": 2}, "minimum": {"sensitivity": 0.5, "specificity": 0.5}}
    results = analyze_scores([2, 3, 4, 1] * 4, [0, 0, 1, 1, 2] * 4, spec)
    cutoff, (sensitivity, specificity) = results.tests[0].main_cutoff, results.tests[0].minimums
    assert sensitivity.p == approx(stats.binomtest(12, 16, alternative="greater").pvalue)
    assert cutoff.sensitivity.low == approx(stats.binomtest(12, 16).proportion_ci().low)
    assert not specificity.wilson_replaced
    assert cutoff.specificity.low == approx(stats.binomtest(16, 20).proportion_ci(method="wilson").low)
    text = " ".join(render_body(results).text_content().split())
    assert "the exact interval was used (Clopper & Pearson, 1934)." in text
    assert "The CI for sensitivity at ≥ 2 is exact." in text
