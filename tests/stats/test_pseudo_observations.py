import numpy as np
import pytest
from pytest import approx

from rocreport.stats.bootstrap import ReplicateBlock
from rocreport.stats.pseudo_observations import PseudoObservations
from rocreport.stats.sample import Design, Sample

SCORES = np.arange(60.0)
IS_CASE = (SCORES >= 50) | ((SCORES >= 30) & (SCORES % 2 == 0))


def build_sample(**design):
    return Sample.from_scores(Design(is_case=IS_CASE, is_control=~IS_CASE, counts=np.ones(60, int), **design), SCORES)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        pytest.param(None, [[1, 1], [1, 1]], id="unweighted"),
        pytest.param(np.where(IS_CASE, 1.0, 10), [[1, 1], [10, 10]], id="sampled by diagnosis"),
        pytest.param(np.where(SCORES < 5, 10.0, 1), [[1, 10], [1, 10]], id="sampled by score"),
    ],
)
def test_weights_follow_the_sampling_design(weights, expected):
    assert PseudoObservations.from_sample(build_sample(weights=weights)).weights == approx(np.array(expected))


def test_duplicating_rows_within_clusters_scales_weights_by_the_square_root():
    is_case = IS_CASE.repeat(4)
    design = Design(is_case=is_case, is_control=~is_case, counts=np.ones(240, int), clusters=np.arange(60).repeat(4))
    assert PseudoObservations.from_sample(Sample.from_scores(design, SCORES.repeat(4))).weights == approx(2)


def test_replicate_without_a_class_stays_undefined():
    block = ReplicateBlock(cases=np.array([[1, 1], [0, 0]]), controls=np.array([[0, 2], [0, 2]]), seed=1)
    curves = PseudoObservations(weights=np.ones((2, 2))).augment_block(block)
    assert np.isnan(curves.false_positive_rate).all(axis=1).tolist() == [False, True]
