"""The intervals of the within-level AUC and of the gap."""

import numpy as np
import pytest
from helpers import make_config, make_frame, simulate_frame
from pytest import approx
from scipy import special, stats

import rocreport


def compute_case_mix(frame, **sections):
    config = make_config(subgroups=["site"], intervals={"replicates": 100}, **sections)
    return rocreport.analyze(config, frame).subgroups[0].case_mix[0]


def compute_gap(scores, is_case, sites):
    wins = (np.sign(scores[is_case, None] - scores[~is_case]) + 1) / 2
    is_same_site = sites[is_case, None] == sites[~is_case]
    return wins.mean() - ((wins * is_same_site).sum(axis=1) / is_same_site.sum(axis=1)).mean()


def test_gap_limits_match_a_jackknife_on_the_logit_scale():
    rng, is_case = np.random.default_rng(5), np.arange(240) < 80
    sites = rng.random(240) < np.where(is_case, 0.7, 0.3)
    scores = rng.normal(size=240) + is_case + sites
    variance = 0
    for indices in (np.flatnonzero(is_case), np.flatnonzero(~is_case)):
        gaps = [compute_gap(*(np.delete(column, index) for column in (scores, is_case, sites))) for index in indices]
        variance += np.var(gaps) * (len(indices) - 1)
    mix = compute_case_mix(make_frame(scores[is_case], scores[~is_case], site=np.where(sites, "A", "B")))
    within = mix.within.estimate
    half_width = stats.t.ppf(0.975, 79) * np.sqrt(variance) / (within * (1 - within))
    expected = mix.pooled - special.expit(special.logit(within) + np.array([half_width, -half_width]))
    assert (mix.gap.low, mix.gap.high) == approx(expected, abs=0.001)


def test_complete_separation_within_levels_has_intervals():
    frame = make_frame([3, 4, 5, 13, 14, 15], [0, 1, 2, 10, 11, 12], site=list("AAABBB" * 2))
    mix = compute_case_mix(frame)
    assert mix.within.low < 0.7 < mix.within.high == 1
    assert mix.gap.low < mix.gap.estimate == -0.25 < mix.gap.high


@pytest.mark.parametrize("data", [{"weight": "w"}, {"cluster": "ward"}, {"weight": "w", "cluster": "ward"}])
def test_within_interval_of_one_level_approximates_the_auc_interval(data):
    frame = simulate_frame().assign(ward=np.arange(120) % 7, site="A")
    frame.loc[1, "site"] = "B"  # a level without cases
    mix = compute_case_mix(frame, data=data)
    auc = rocreport.analyze(make_config(data=data), frame.drop(1)).tests[0].auc
    assert (mix.within.low, mix.within.high) == approx((auc.low, auc.high), abs=0.03)
    assert mix.gap.low < mix.gap.estimate < mix.gap.high


def test_five_clusters_give_no_intervals():
    mix = compute_case_mix(simulate_frame().assign(ward=np.arange(120) % 5), data={"cluster": "ward"})
    assert (mix.within.low, mix.gap.low) == (None, None)
