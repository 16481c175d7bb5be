import numpy as np
import pytest
from pytest import approx

import rocreport
from rocreport.stats import bootstrap
from rocreport.stats.auc import compute_auc
from rocreport.stats.score_table import ScoreTable


def resample_auc(table):
    return bootstrap.Bootstrap(replicate_count=2000, seed=7).resample_table(table, {"auc": compute_auc})["auc"]


@pytest.mark.parametrize("count_per_score", [1, 50])
def test_replicates_match_delong_and_do_not_depend_on_thread_count(count_per_score, monkeypatch):
    table = ScoreTable(
        cases=np.tile([2.0, 0], 150) * count_per_score, controls=np.repeat([0.0, 1, 2], 100) * count_per_score
    )
    monkeypatch.setattr(bootstrap, "CELLS_PER_BLOCK", 5000)
    replicates = resample_auc(table)
    cases, controls = (np.repeat(-np.arange(300), counts.astype(int)) for counts in (table.cases, table.controls))
    delong = rocreport.auc(cases, controls)
    assert (replicates.mean(), replicates.std()) == approx((delong.estimate, delong.se), rel=0.05)
    monkeypatch.setattr(bootstrap, "THREAD_COUNT", 1)
    assert np.array_equal(replicates, resample_auc(table))
