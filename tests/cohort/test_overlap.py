"""Detection of a second sample that shares participants with the main one. All data are simulated."""

import numpy as np
import pandas as pd
import pytest
from helpers import capture_error_text, make_config

import rocreport
from rocreport.study import load_study
from rocreport.workflows.analysis import load_data


def simulate_sample(seed, size=200, resolution=5):
    """`resolution` is the number of score steps per standard deviation; 0 gives a binary test."""
    rng = np.random.default_rng(seed)
    is_case = rng.random(size) < 0.4
    scores = rng.normal(is_case * 1.3)
    scores = (scores * resolution).round() + 5 * resolution if resolution else (scores > 0.6).astype(int)
    return pd.DataFrame({"score": scores, "dx": np.where(is_case, "ill", "well"), "id": np.arange(size) + 1})


def load_samples(directory, main, second, data=None, second_data=None, **second_sample):
    main.to_csv(directory / "main.csv", index=False)
    second.to_csv(directory / "second.csv", index=False)
    config = make_config(
        {"range": [-1e6, 1e6]},
        data={"file": directory / "main.csv", **(data or {})},
        second_sample={"data": {"file": directory / "second.csv", **(second_data or {})}, **second_sample},
    )
    return load_data(load_study(config))


@pytest.mark.parametrize("resolution", [0, 1, 1000])
@pytest.mark.parametrize("second_data", [{"id": "id"}, {}])
def test_shared_ids_with_equal_results_are_rejected(tmp_path, resolution, second_data):
    everyone = simulate_sample(1, 300, resolution)
    second = everyone[170:].sample(frac=1, random_state=1)
    text = capture_error_text(load_samples, tmp_path, everyone[:200], second, {"id": "id"}, second_data)
    assert "30 of the 30 ids that are in both files have the same diagnosis and scores in each" in text
    assert "second.csv" in text and "keep each participant in one file only" in text


def test_a_subset_of_four_participants_is_rejected(tmp_path):
    main = pd.DataFrame({"score": [7, 8, 9, 1, 2, 3], "dx": ["ill"] * 3 + ["well"] * 3, "id": list("abcdef")})
    assert "4 of the 4 ids" in capture_error_text(load_samples, tmp_path, main, main[1:5], {"id": "id"})


def test_corrected_scores_and_leading_zeros_do_not_hide_an_overlap(tmp_path):
    main = simulate_sample(1)
    second = main[::2].assign(id=lambda frame: frame.id.map("{:04}".format))
    second.loc[:18, "score"] += 1
    second.loc[20, "dx"] = "well" if main.dx[20] == "ill" else "ill"
    assert "89 of the 100 ids" in capture_error_text(load_samples, tmp_path, main, second, {"id": "id"})


def test_an_undeclared_id_in_the_first_column_is_evidence(tmp_path):
    main = simulate_sample(1, resolution=0)[["id", "dx", "score"]]
    assert "40 of the 40 ids" in capture_error_text(load_samples, tmp_path, main, main.sample(40, random_state=1))


def test_shared_clusters_are_rejected(tmp_path):
    main = simulate_sample(1, resolution=1).assign(id=lambda frame: (frame.id - 1) // 4)
    second, data = main[120:].sample(frac=1, random_state=1), {"cluster": "id"}
    assert "20 of the 20 ids" in capture_error_text(load_samples, tmp_path, main, second, data, data)


def test_another_test_on_the_same_participants_is_rejected(tmp_path):
    main = simulate_sample(1)
    second = main.assign(other=simulate_sample(2).score).drop(columns="score")
    tests = [{"column": "other", "direction": "higher"}]
    text = capture_error_text(load_samples, tmp_path, main, second, {"id": "id"}, tests=tests)
    assert "200 of the 200 ids that are in both files have the same diagnosis in each" in text


@pytest.mark.parametrize(("resolution", "size"), [(10_000, 25), (5, 200)])
def test_shuffled_rows_without_ids_are_rejected(tmp_path, resolution, size):
    main = simulate_sample(1, resolution=resolution)
    text = capture_error_text(load_samples, tmp_path, main, main.sample(size, random_state=1))
    assert f"{size} of its {size} combinations of diagnosis and scores are also in that sample" in text


def test_the_leading_rows_of_a_binary_test_are_rejected(tmp_path):
    main = simulate_sample(1, resolution=0)
    assert "the first 50 rows of both files" in capture_error_text(load_samples, tmp_path, main, main[:50])


def test_a_copy_of_the_file_is_rejected_even_if_declared_disjoint(tmp_path):
    main = simulate_sample(1, size=8, resolution=0)
    assert "both are read from the same table" in capture_error_text(load_samples, tmp_path, main, main, disjoint=True)


def test_a_sheet_is_compared_after_its_name_is_resolved(tmp_path):
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as writer:
        simulate_sample(1).to_excel(writer, sheet_name="A", index=False)
        simulate_sample(2).rename(columns={"score": "total"}).to_excel(writer, sheet_name="B", index=False)
    config = make_config(data={"file": path}, second_sample={"data": {"file": path, "sheet": "A"}})
    assert "both are read from the same table" in capture_error_text(rocreport.analyze, config)
    config["second_sample"] = {"data": {"file": path, "sheet": "B"}, "tests": {"column": "total", "same_as": "score"}}
    assert rocreport.analyze(config).second_sample.flow.total == 200


def test_the_author_can_declare_agreeing_samples_disjoint(tmp_path):
    main = simulate_sample(1)
    assert len(load_samples(tmp_path, main, main[:50], disjoint=True).cohorts) == 2


@pytest.mark.parametrize("resolution", [0, 1, 5, 1000])
@pytest.mark.parametrize("order", [[], ["dx"], ["dx", "score"], "alternating"])
def test_two_sites_that_number_from_one_are_accepted(tmp_path, resolution, order):
    for seed in range(0, 8, 2):
        samples = [simulate_sample(seed + offset, 300, resolution) for offset in (0, 1)]
        if order == "alternating":
            samples = [frame.assign(pair=frame.groupby("dx").cumcount()) for frame in samples]
        keys = ["pair", "dx"] if order == "alternating" else order
        samples = [frame.sort_values(keys).assign(id=np.arange(300) + 1) for frame in samples]
        assert len(load_samples(tmp_path, *samples, {"id": "id"}, {"id": "id"}).cohorts) == 2


def test_frequency_tables_with_the_same_rows_are_accepted(tmp_path):
    main, second = (simulate_sample(seed, 2000, 1).groupby(["score", "dx"], as_index=False).size() for seed in (1, 2))
    assert len(load_samples(tmp_path, main, second, {"count": "size"}, {"count": "size"}).cohorts) == 2
