import numpy as np
import pytest
from helpers import analyze_scores, get_section_text, make_config, make_frame, simulate_frame
from pytest import approx
from scipy import stats

import rocreport
from rocreport.accuracy.curve_estimates import evaluate_band
from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics
from rocreport.stats.bootstrap import Bootstrap
from rocreport.stats.sample import Design, Sample

PARTIAL_AUC = {"partial_auc": {"specificity": [0.8, 1]}}
AVERAGE_PRECISION = {"precision_recall": True, "design": {"type": "cohort"}}


def list_limits(test):
    estimates = test.partial_auc.raw, test.partial_auc.standardized, test.average_precision
    return [limit for estimate in estimates for limit in (estimate.low, estimate.high)]


def test_separated_classes_have_the_lower_limit_of_the_gamma_distribution():
    # With many controls, only the low pseudo-case matters. Its proportion is G / (G + 20) for G ~ Gamma(1/3).
    frame = make_frame([2], [1], n=[20, 100_000])
    config = make_config(PARTIAL_AUC, data={"count": "n"}, intervals={"replicates": 20_000})
    raw = rocreport.analyze(config, frame).tests[0].partial_auc.raw
    assert raw.low == approx(0.2 * 20 / (20 + stats.gamma.ppf(0.975, 1 / 3)), abs=0.001)
    assert raw.high == raw.estimate == approx(0.2)


def test_large_sample_limits_match_the_plain_percentile_bootstrap():
    rng = np.random.default_rng(1)
    cases, controls = rng.normal(1, size=1000), rng.normal(size=1000)

    def compute_area(cases, controls):
        return np.searchsorted(np.sort(controls)[800:], cases).mean() / 1000

    replicates = [compute_area(rng.choice(cases, 1000), rng.choice(controls, 1000)) for _ in range(2000)]
    raw = analyze_scores(cases, controls, PARTIAL_AUC, intervals={"replicates": 2000}).tests[0].partial_auc.raw
    assert [raw.low, raw.high] == approx(np.quantile(replicates, [0.025, 0.975]), abs=0.001)


def test_observed_prevalence_adds_its_variance_to_average_precision():
    # The average precision of a constant score is the prevalence.
    frame = make_frame([5], [5], n=[400, 1600])
    config = make_config(data={"count": "n"}, **AVERAGE_PRECISION, intervals={"replicates": 4000})
    estimate = rocreport.analyze(config, frame).tests[0].average_precision
    assert [estimate.low, estimate.high] == approx(list(stats.binomtest(400, 2000).proportion_ci()), abs=0.003)


@pytest.mark.parametrize("design", [{}, {"cluster": "site"}])
def test_limits_do_not_depend_on_row_order_or_weight_scale(design):
    rng = np.random.default_rng(2)
    frame = simulate_frame().assign(w=rng.uniform(1, 5, 120), site=np.arange(120) % 8)
    config = make_config(PARTIAL_AUC, data={"weight": "w", **design}, **AVERAGE_PRECISION)
    expected = list_limits(rocreport.analyze(config, frame).tests[0])
    transformed = frame.assign(w=frame.w * 1000).sample(frac=1, random_state=1)
    assert None not in expected
    assert list_limits(rocreport.analyze(config, transformed).tests[0]) == approx(expected)


def test_band_contains_the_wilson_interval_where_replicates_are_constant():
    is_case = np.arange(50) < 20
    sample = Sample.from_scores(Design(is_case=is_case, is_control=~is_case, counts=np.ones(50, int)), is_case * 1.0)
    study = analyze_scores([2, 3], [0, 1]).study
    context = EvaluationContext(study=study, bootstrap=Bootstrap(replicate_count=10, seed=1))
    band = evaluate_band(context, sample, ReplicateStatistics(values={"band": np.ones((10, 101))}))
    assert band[:, 30] == approx(list(stats.binomtest(20, 20).proportion_ci(method="wilson")))
    assert band[:, -1].tolist() == [1, 1]


def test_method_names_the_pseudo_observations_and_the_cluster_correction():
    config = make_config(PARTIAL_AUC, data={"cluster": "site"}, **AVERAGE_PRECISION)
    results = rocreport.analyze(config, simulate_frame().assign(site=np.arange(120) % 8))
    assert (
        "For partial AUCs, average precision, and the band, each sample included randomly weighted pseudo-observations "
        "at both ends of the scale and the percentiles were expanded for the number of clusters (Hesterberg, 2015); "
        "the band was extended to contain the score interval for sensitivity (Wilson, 1927)."
    ) in get_section_text(results, "supplement")
