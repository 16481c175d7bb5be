import numpy as np
import pandas as pd
import pytest
from helpers import make_config, make_test_configs, simulate_frame
from pytest import approx
from scipy import optimize, stats

import rocreport
from rocreport.analyses.comparison.paired_proportions import compute_tango_difference


def compare_sensitivities(frame, **sections):
    config = make_config(tests=make_test_configs("a", "b", cutoffs={"prespecified": 0.5}), **sections)
    return rocreport.analyze(config, frame).comparison.pairs[0].sensitivity


@pytest.mark.parametrize(("only_a", "only_b", "total"), [(1, 7, 21), (40, 20, 160), (5, 0, 15), (0, 0, 30), (3, 3, 6)])
def test_tango_limits_solve_the_score_equation_with_a_numerical_restricted_estimate(only_a, only_b, total):
    counts = np.array([only_a, only_b, total - only_a - only_b])

    def compute_pearson_statistic(delta):
        def compute_probabilities(q):
            return np.array([q + delta, q, 1 - 2 * q - delta])

        solution = optimize.minimize_scalar(
            lambda q: -counts @ np.log(compute_probabilities(q)),
            bounds=(max(0, -delta), (1 - delta) / 2),
            options={"xatol": 1e-12},
        )
        return stats.chisquare(counts, total * compute_probabilities(solution.x)).statistic

    difference = compute_tango_difference(only_a, only_b, total, 0.95)
    assert difference.low < difference.estimate < difference.high
    assert list(map(compute_pearson_statistic, (difference.low, difference.high))) == approx([3.841459] * 2, abs=1e-4)


def test_tango_interval_reaches_1_if_only_one_test_is_ever_correct():
    difference = compute_tango_difference(10, 0, 10, 0.95)
    wilson_low = stats.binomtest(10, 10).proportion_ci(method="wilson").low
    assert (difference.low, difference.high) == approx((2 * wilson_low - 1, 1))


def test_the_default_test_is_the_asymptotic_mcnemar_test():
    frame = simulate_frame(tests="ab")
    a, b = (frame[name][frame.dx == "ill"] >= 0.5 for name in "ab")
    contrast, expected = compare_sensitivities(frame), stats.chisquare([(a & ~b).sum(), (b & ~a).sum()])
    assert (contrast.method, contrast.z**2, contrast.p) == ("tango", approx(expected[0]), approx(expected[1]))


def test_duplicating_each_row_within_its_cluster_adds_no_information():
    frame = simulate_frame(tests="ab").assign(clinic=range(120))
    data = {"cluster": "clinic", "allow_duplicate_rows": True}
    single, repeated = (compare_sensitivities(pd.concat([frame] * n), data=data) for n in (1, 3))
    assert vars(repeated.difference) == approx(vars(single.difference))
    assert single.z == approx(compare_sensitivities(frame).z * np.sqrt(39 / 40))
    assert (single.difference.df, single.p) == (39, approx(2 * stats.t.sf(abs(single.z), 39)))


@pytest.mark.parametrize("data", [{}, {"cluster": "clinic"}])
def test_no_discordant_pair_gives_an_interval_around_0(data):
    contrast = compare_sensitivities(simulate_frame(tests="a").assign(b=lambda frame: frame.a**3 * 4), data=data)
    assert (contrast.p, contrast.difference.low) == (1, approx(-contrast.difference.high))
    assert contrast.difference.high > 0.05
