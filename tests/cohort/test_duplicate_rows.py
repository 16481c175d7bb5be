import numpy as np
import pandas as pd
import pytest
from data_helpers import CLEAN_CSV, get_only_diagnostic, load_frame_cohort

from rocreport.cohort import duplicate_rows


def simulate_scores(rng, row_count, level_count=None):
    is_case = rng.random(row_count) < 0.4
    scores = rng.normal(is_case * 1.5)
    scores = (
        scores.round(3) if level_count is None else np.floor((scores + 2) * level_count / 5).clip(0, level_count - 1)
    )
    return pd.DataFrame({"score": scores + 100, "dx": np.where(is_case, "ill", "well")})


def paste_rows(frame, share=1):
    return pd.concat([frame, frame[: int(share * len(frame))]], ignore_index=True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("level_count", "share", "is_sorted", "has_id"),
    [
        (None, 1, False, False),
        (None, 1, True, False),
        (None, 0.5, True, False),
        (2, 1, False, False),
        (5, 0.3, False, False),
        (28, 1, True, False),
        (2, 0.2, True, True),
    ],
)
def test_pasted_rows_are_rejected(seed, level_count, share, is_sorted, has_id):
    frame = simulate_scores(np.random.default_rng(seed), 200, level_count)
    frame = paste_rows(frame.assign(patient_id=frame.index) if has_id else frame, share)
    frame = frame.sort_values("score") if is_sorted else frame
    assert get_only_diagnostic(load_frame_cohort, frame).code == "duplicate-rows"
    cohort = load_frame_cohort(frame, data={"allow_duplicate_rows": True})
    assert cohort.design.counts.sum() == len(frame)


@pytest.mark.parametrize("order", ["original", "sorted"])
def test_copy_in_a_large_file_is_rejected(monkeypatch, order):
    monkeypatch.setattr(duplicate_rows, "MAX_SMALL_ROW_COUNT", 0)
    frame = paste_rows(simulate_scores(np.random.default_rng(0), 3000, 28))
    frame = frame.sort_values("score") if order == "sorted" else frame
    assert get_only_diagnostic(load_frame_cohort, frame).code == "duplicate-rows"


@pytest.mark.parametrize("seed", range(3))
def test_sorted_partial_copy_of_continuous_scores_is_rejected(seed):
    rng = np.random.default_rng(seed)
    frame = simulate_scores(rng, 400)
    frame = paste_rows(frame.assign(score=frame.score + rng.random(400) / 1000), 0.15)
    assert get_only_diagnostic(load_frame_cohort, frame.sort_values("score")).code == "duplicate-rows"


def test_message_names_the_repeated_identifier(load_csv):
    diagnostic = get_only_diagnostic(load_csv, CLEAN_CSV + CLEAN_CSV.partition("\n")[2])
    assert diagnostic.location.rows == (8, 9, 10, 11, 12)
    assert 'row 8 is identical to row 2, with "1" in the column "id"' in diagnostic.message


def test_repeated_header_is_rejected(load_csv):
    diagnostic = get_only_diagnostic(load_csv, CLEAN_CSV * 2)
    assert (diagnostic.code, diagnostic.location.rows) == ("repeated-header", (8,))


def test_pasted_count_table_is_rejected(load_csv):
    content = "score,dx,n\n" + "1,ill,40\n0,ill,10\n1,well,7\n0,well,93\n" * 2
    assert get_only_diagnostic(load_csv, content, data={"count": "n"}).code == "duplicate-rows"


def test_rows_that_differ_in_an_unused_column_are_accepted():
    frame = paste_rows(simulate_scores(np.random.default_rng(0), 50))
    assert len(load_frame_cohort(frame.assign(visit=frame.index // 50)).design.counts) == 100


@pytest.mark.parametrize("level_count", [2, 5, 28, 200, None])
@pytest.mark.parametrize("row_count", [20, 60, 300, 2000])
def test_independent_rows_are_accepted(level_count, row_count):
    rng = np.random.default_rng(row_count)
    for sort_columns in ([], ["dx"], ["score"], ["site", "dx", "score"]):
        frame = simulate_scores(rng, row_count, level_count).assign(site=rng.integers(4, size=row_count))
        assert len(load_frame_cohort(frame.sort_values(sort_columns).drop(columns="site")).design.counts) == row_count


@pytest.mark.parametrize("agreement", [0.5, 0.95, 1])
def test_paired_rows_are_accepted_unless_they_are_pasted(agreement):
    rng = np.random.default_rng(0)
    left_eyes = simulate_scores(rng, 100, 5).assign(patient=range(101, 201))
    right_eyes = left_eyes.assign(score=left_eyes.score + (rng.random(100) > agreement))
    frame, data = pd.concat([left_eyes, right_eyes], ignore_index=True).sort_values("patient"), {"cluster": "patient"}
    assert len(load_frame_cohort(frame, data=data).design.counts) == 200
    assert get_only_diagnostic(load_frame_cohort, paste_rows(frame), data=data).code == "duplicate-rows"
