"""The default methods for paired AUCs, and the agreement of each p value with its interval."""

import numpy as np
import pandas as pd
import pytest
from helpers import make_config, make_test_configs, simulate_frame
from pytest import approx
from scipy import special, stats

import rocreport

DESIGNS = [{}, {"cluster": "clinic"}, {"weight": "w"}, {"cluster": "clinic", "weight": "w"}]


def compare_tests(frame, columns, test_options=frozendict(), **sections):
    config = make_config(tests=make_test_configs(*columns, **test_options), **sections)
    return rocreport.analyze(config, frame).comparison


def compute_mover_lower_limit(frame, one_sided_alpha):
    """Compute the limit of AUC a - AUC b from all case-control pairs."""
    cases, controls = (frame.loc[frame.dx == label, ["a", "b"]].to_numpy().T for label in ("ill", "well"))
    concordance = (np.sign(cases[:, :, None] - controls[:, None, :]) + 1) / 2
    aucs, sizes = concordance.mean(axis=(1, 2)), np.array(concordance.shape[1:])
    covariances = np.array([np.cov(concordance.mean(axis=axis)) for axis in (2, 1)]) / sizes[:, None, None]
    variances, covariance = covariances @ [1, -1] @ [1, -1], covariances.sum(axis=0)
    t = stats.t.isf(one_sided_alpha, variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum())
    ses = np.sqrt(np.diag(covariance))
    arms = abs(special.expit(special.logit(aucs) + [-t, t] * ses / (aucs * (1 - aucs))) - aucs)
    return aucs[0] - aucs[1] - np.sqrt(arms @ arms - 2 * covariance[0, 1] / ses.prod() * arms.prod())


def test_noninferiority_inverts_the_reported_mover_interval():
    frame = simulate_frame(size=120, tests="ab")
    pair = compare_tests(frame, "ab", comparison={"margin": 0.05}).pairs[0]
    assert (pair.method, pair.z, pair.difference.low) == (
        "mover",
        None,
        approx(compute_mover_lower_limit(frame, 0.025)),
    )
    assert compute_mover_lower_limit(frame, pair.non_inferiority.p) == approx(-0.05)


def test_a_small_class_widens_the_noninferiority_interval_beyond_the_logit_limits():
    frame = simulate_frame(size=45, tests="ab")
    frame.loc[frame.dx == "ill", "a"] += 1
    pair = compare_tests(frame, "ab", comparison={"margin": 0.05}).pairs[0]
    assert pair.difference.low < compute_mover_lower_limit(frame, 0.025) - 0.001


def test_only_pairs_with_a_margin_leave_the_delong_test():
    pairs = compare_tests(simulate_frame(tests="abc"), "abc", comparison={"margin": 0.05}).pairs
    assert [pair.method for pair in pairs] == ["mover", "mover", "delong"]


def test_two_perfect_tests_are_not_noninferior_in_a_small_sample():
    frame = simulate_frame(size=30, tests="ab")
    frame.loc[frame.dx == "ill", ["a", "b"]] += 20
    pair = compare_tests(frame, "ab", comparison={"margin": 0.05}).pairs[0]
    assert pair.difference.low < -0.05 and pair.non_inferiority.p > 0.025


def test_the_overall_test_matches_hotelling_if_only_the_cases_vary():
    # Evenly spaced controls that every test ranks alike contribute almost no variance to a contrast.
    rng, controls = np.random.default_rng(1), np.linspace(0, 1, 5000)
    cases = rng.beta(2, 1, (15, 3))
    frame = pd.DataFrame(np.vstack([cases, controls[:, None].repeat(3, axis=1)]), columns=list("abc"))
    overall = compare_tests(frame.assign(dx=["ill"] * 15 + ["well"] * 5000), "abc").overall
    contrasts = np.diff(cases)
    t_squared = 15 * contrasts.mean(axis=0) @ np.linalg.solve(np.cov(contrasts.T), contrasts.mean(axis=0))
    assert (overall.method, overall.df, overall.df2) == ("hotelling", 2, 13)
    assert overall.p == approx(stats.f.sf(t_squared * 13 / 28, 2, 13), abs=0.002)


def test_both_classes_contribute_degrees_of_freedom_to_the_overall_test():
    cases = np.random.default_rng(1).normal(0.5, size=(15, 3))
    # Mirrored scores give both classes the same covariance, for which the degrees of freedom are pooled.
    frame = pd.DataFrame(np.vstack([cases, -cases]), columns=list("abc")).assign(dx=["ill"] * 15 + ["well"] * 15)
    overall = compare_tests(frame, "abc").overall
    assert (overall.df2, overall.p) == (27, approx(stats.f.sf(overall.chi2 * 27 / 56, 2, 27)))


def test_a_large_study_keeps_the_chi_square_test():
    overall = compare_tests(simulate_frame(size=300, tests="abc"), "abc").overall
    assert (overall.method, overall.f, overall.p) == ("chi-square", None, approx(stats.chi2.sf(overall.chi2, 2)))


def test_there_is_no_overall_test_with_more_tests_than_clusters():
    frame = simulate_frame(tests="abcdefgh").assign(clinic=np.arange(120) % 7)
    assert compare_tests(frame, "abcdefgh", data={"cluster": "clinic"}).overall is None


def test_a_perfect_partial_auc_adds_its_own_lower_limit_to_the_difference():
    frame = simulate_frame(size=60, tests="ab")
    frame.loc[frame.dx == "ill", "a"] += 20
    config = make_config(tests=make_test_configs("a", "b", partial_auc={"sensitivity": [0.8, 1]}))
    results = rocreport.analyze(config, frame)
    (a, b), contrast = (test.partial_auc.raw for test in results.tests), results.comparison.pairs[0].partial
    expected_low = a.estimate - b.estimate - np.hypot(a.estimate - a.low, b.high - b.estimate)
    assert (contrast.method, contrast.difference.low) == ("mover", approx(expected_low))
    assert a.low < a.estimate == approx(0.2)


def test_explicit_delong_has_a_t_test_and_no_overall_test_with_7_clusters():
    frame, data = simulate_frame(tests="abc").assign(clinic=np.arange(120) % 7), {"cluster": "clinic"}
    explicit = compare_tests(frame, "abc", data=data, comparison={"method": "delong"})
    assert (explicit.overall, explicit.pairs[0].p) == (None, approx(2 * stats.t.sf(abs(explicit.pairs[0].z), 6)))
    automatic = compare_tests(frame, "abc", data=data)
    assert (automatic.overall.df2, automatic.pairs[0].method) == (5, "mover")


@pytest.mark.parametrize("method", ["auto", "bootstrap"])
@pytest.mark.parametrize("data", DESIGNS)
def test_each_p_value_agrees_with_its_interval(data, method):
    test_options = {"cutoffs": {"prespecified": 0.5}, "partial_auc": {"specificity": [0.7, 1]}}
    verdicts = set()
    for seed, cluster_count in enumerate([4, 7, 12, 25]):
        frame = simulate_frame(seed, size=75, tests="abcd").assign(clinic=np.arange(75) % (cluster_count + 1))
        level = [0.8, 0.9, 0.95][seed % 3]
        comparison = compare_tests(
            frame,
            "bacd",
            test_options,
            data=data,
            comparison={"method": method, "margin": 0.1},
            intervals={"level": level, "replicates": 100},
        )
        for pair in comparison.pairs:
            for contrast in (pair, pair.partial, pair.sensitivity, pair.specificity):
                excludes_zero = not contrast.difference.low <= 0 <= contrast.difference.high
                assert excludes_zero == (contrast.p < 1 - level)
                verdicts.add(excludes_zero)
            if pair.non_inferiority:
                assert (pair.difference.low > -0.1) == (pair.non_inferiority.p < (1 - level) / 2)
    assert verdicts == {False, True}
