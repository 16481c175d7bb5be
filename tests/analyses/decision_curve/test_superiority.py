"""The thresholds at which an advantage in net benefit is claimed."""

import numpy as np
import pytest
from helpers import analyze_scores, make_config, simulate_frame

import rocreport

SECTIONS = {"decision_curve": True, "design": {"type": "cohort"}, "intervals": {"replicates": 100}}


def list_superior_thresholds(results):
    curve = results.decision_curve
    ranges = curve.strategies[0].superior
    return [threshold for threshold in curve.thresholds if any(start <= threshold <= stop for start, stop in ranges)]


@pytest.mark.parametrize("test", [{"cutoffs": {"exploratory": "youden"}}, {"probability": True}])
def test_noise_is_rarely_claimed_to_be_superior(test):
    rng = np.random.default_rng(1)
    strategies = [
        analyze_scores(rng.random(50), rng.random(100), test, prevalence=0.3, **SECTIONS).decision_curve.strategies[0]
        for _ in range(60)
    ]
    assert sum(bool(strategy.useful) for strategy in strategies) >= 15
    assert sum(bool(strategy.superior) for strategy in strategies) <= 3


def test_a_cutoff_that_the_author_chose_also_needs_an_auc_above_chance():
    cases, controls = [0] * 50 + [2] * 50, [0] * 10 + [1] * 80 + [2] * 10
    prespecified, exploratory = (
        analyze_scores(cases, controls, {"cutoffs": {status: 2}}, **SECTIONS)
        for status in ("prespecified", "exploratory")
    )
    assert list_superior_thresholds(prespecified)
    assert not list_superior_thresholds(exploratory)


@pytest.mark.parametrize(
    "sections", [{}, {"prevalence": 0.2}, {"data": {"cluster": "clinic"}}, {"data": {"weight": "w"}}]
)
def test_a_probability_is_superior_where_the_same_prespecified_cutoff_is(sections):
    frame = simulate_frame(size=300)
    frame["score"] = (1 / (1 + np.exp(1.7 - 1.2 * frame["score"]))).round(1)
    results = rocreport.analyze(make_config({"probability": True}, **SECTIONS, **sections), frame)
    thresholds = results.decision_curve.thresholds
    config = make_config({"cutoffs": {"prespecified": list(thresholds)}}, **SECTIONS, **sections)
    expected = [
        cutoff.value
        for cutoff in rocreport.analyze(config, frame).tests[0].cutoffs
        for values in cutoff.at_prevalence or [cutoff]
        if 1 - values.npv.low < cutoff.value < values.ppv.low
    ]
    assert 0 < len(expected) < len(thresholds)
    assert list_superior_thresholds(results) == expected
