import numpy as np
import pytest
from pytest import approx

from rocreport.analyses.comparison.crossing import compute_partial_placements, detect_crossing
from rocreport.stats.auc import compute_auc_covariance
from rocreport.stats.curve import compute_partial_auc
from rocreport.stats.design_variance import compute_linearized_variance
from rocreport.stats.sample import Design, Sample


def build_samples(*scores, **design):
    """The first half of the rows are cases."""
    is_case = np.arange(len(scores[0])) < len(scores[0]) / 2
    design = Design(is_case=is_case, is_control=~is_case, **{"counts": np.ones(len(is_case), int), **design})
    return [Sample.from_scores(design, values) for values in scores]


def simulate_binormal_scores(rng, class_size, case_sd):
    """The AUC is 0.8 for every `case_sd`."""
    return np.append(rng.normal(0.8416 * np.hypot(1, case_sd), case_sd, class_size), rng.normal(size=class_size))


@pytest.mark.parametrize("design", [{}, {"weights": np.tile([1.0, 3], 200)}, {"clusters": np.arange(400) % 20}])
def test_unequal_spread_crosses_in_either_order(design):
    rng = np.random.default_rng(1)
    a, b = build_samples(*(simulate_binormal_scores(rng, 200, sd) for sd in (0.5, 2)), **design)
    assert detect_crossing(a, b)
    assert detect_crossing(b, a)
    assert not detect_crossing(a, a)


def test_equal_population_curves_rarely_cross():
    rng = np.random.default_rng(2)
    pairs = (build_samples(*(simulate_binormal_scores(rng, 50, 1) for _ in "ab")) for _ in range(100))
    assert sum(detect_crossing(*pair) for pair in pairs) <= 2


@pytest.mark.parametrize(("high_control_count", "expected"), [(400, False), (4000, True)])
def test_significant_lead_in_a_corner_is_not_a_crossing(high_control_count, expected):
    # The second test leads only until the first has passed its high controls.
    counts = np.array([50_000, 50_000, high_control_count, 100_000 - high_control_count])
    samples = build_samples(np.array([1.0, 1, 2, 0]), np.array([1.0, 0, 0, 0]), counts=counts)
    assert detect_crossing(*samples) is expected


def test_partial_placements_match_numerical_derivatives():
    scores = simulate_binormal_scores(np.random.default_rng(3), 23, 1).round()
    (sample,) = build_samples(scores)
    areas = [
        compute_partial_auc(sample.build_table(1 + 1e-6 * np.eye(46)[row]), "specificity", 0.55, 0.9)
        for row in range(46)
    ]
    derivatives = (np.array(areas) - compute_partial_auc(sample.table, "specificity", 0.55, 0.9)) / 1e-6
    placements = compute_partial_placements(sample, 0.1, 0.45).reshape(2, 23)
    assert (placements - placements.mean(axis=1, keepdims=True)).ravel() / 23 == approx(derivatives, abs=1e-7)


def test_variance_over_the_full_range_is_delong_without_the_bessel_correction():
    (sample,) = build_samples(simulate_binormal_scores(np.random.default_rng(4), 23, 1).round())
    variance = compute_linearized_variance(sample, compute_partial_placements(sample, 0, 1))
    assert variance * 23 / 22 == approx(compute_auc_covariance([sample])[0, 0])
