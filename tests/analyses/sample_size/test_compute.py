"""The planned sample size against the interval that the study will report."""

import numpy as np
import pytest
from helpers import analyze_scores, get_section_text
from scipy import stats

from rocreport.analyses.sample_size.compute import compute_plan
from rocreport.analyses.sample_size.config import SampleSizeConfig
from rocreport.config.study import IntervalsConfig


def compute_target(proportion="wilson", **values):
    return compute_plan(SampleSizeConfig(**values), IntervalsConfig(proportion=proportion)).deciding


def compute_mean_half_width(proportion, total, method):
    intervals = (stats.binomtest(count, total).proportion_ci(method=method) for count in range(total + 1))
    return stats.binom.pmf(range(total + 1), total, proportion) @ [(high - low) / 2 for low, high in intervals]


@pytest.mark.parametrize(("sensitivity", "method"), [(0.98, "wilson"), (0.95, "wilson"), (0.97, "exact")])
def test_count_is_the_smallest_with_the_mean_half_width(sensitivity, method):
    count = compute_target(method, sensitivity=sensitivity, half_width=0.05, prevalence=0.5).cases
    half_widths = [compute_mean_half_width(sensitivity, total, method) for total in (count, count - 1)]
    assert half_widths[0] <= 0.05 < half_widths[1]


@pytest.mark.parametrize(("half_width", "expected_count"), [(0.05, 139), (0.0001, 34_573_130)])
def test_buderers_count_is_kept_where_it_suffices(half_width, expected_count):
    target = compute_target(sensitivity=0.9, half_width=half_width, prevalence=0.5)
    assert (target.cases, target.interval) == (expected_count, None)


@pytest.mark.parametrize(("auc", "prevalence"), [(0.95, 0.5), (0.9, 0.8)])
def test_simulated_studies_reach_the_half_width_of_the_auc(auc, prevalence):
    target, rng = compute_target(auc=auc, half_width=0.05, prevalence=prevalence), np.random.default_rng(1)
    shift = 2**0.5 * stats.norm.ppf(auc)
    estimates = [
        analyze_scores(rng.normal(shift, size=target.cases), rng.normal(size=target.controls)).tests[0].auc
        for _ in range(30)
    ]
    assert 0.035 < np.mean([(estimate.high - estimate.low) / 2 for estimate in estimates]) < 0.052


def test_method_names_the_interval_that_raised_the_count():
    plan = {"sensitivity": 0.98, "half_width": 0.05, "prevalence": 0.5}
    assert (
        "required 98 participants, including 49 with the target condition (Buderer, 1996), after an increase to allow "
        "for the Wilson interval."
    ) in get_section_text(analyze_scores([3, 5, 6], [1, 2, 4], sample_size=plan), "method")
