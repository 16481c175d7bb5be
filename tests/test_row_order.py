"""No result depends on the order of the data's rows. All data are simulated."""

import numpy as np
import pandas as pd
import pytest
from helpers import make_config, make_test_configs, simulate_frame

import rocreport

DATA_CONFIGS = {
    "independent": {},
    "counts": {"count": "n"},
    "weights": {"weight": "w"},
    "distinct weights": {"weight": "distinct_weight"},
    "weights and counts": {"weight": "w", "count": "n"},
    "weights and large counts": {"weight": "w", "count": "large_n"},
    "clusters": {"cluster": "clinic"},
    "clusters and weights": {"cluster": "clinic", "weight": "distinct_weight"},
    "verification": {},
    "verification and clusters": {"cluster": "clinic"},
}


def simulate_tied_frame(seed):
    """Many rows tie on all columns but one, so that each column is needed to order them."""
    rng = np.random.default_rng(seed)
    frame = simulate_frame(seed, 150, ("score", "other"))
    return frame.assign(
        score=frame.score.round().mask(rng.random(150) < 0.05),
        other=frame.other.round().mask(rng.random(150) < 0.05),
        site=frame.site.mask(rng.random(150) < 0.05),
        sex=rng.permutation(np.repeat(["Female", "female", "Male"], 50)),
        clinic=[f"clinic {index}" for index in frame.clinic],
        distinct_weight=rng.uniform(0.5, 4, 150),
        n=rng.integers(0, 4, 150),
        large_n=rng.integers(20, 60, 150),
    )


def compute_results(config):
    results = rocreport.analyze(config).to_dict()
    return results | {"provenance": None}


def assert_close(actual, expected, path=""):
    if isinstance(expected, dict):
        assert list(actual) == list(expected), path
        for key in expected:
            assert_close(actual[key], expected[key], f"{path}/{key}")
    elif isinstance(expected, list | tuple):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_close(*pair, f"{path}/{index}")
    else:
        assert actual == (pytest.approx(expected, abs=1e-12) if isinstance(expected, float) else expected), path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("design", DATA_CONFIGS)
def test_results_do_not_depend_on_row_order(tmp_path, design, seed):
    rng = np.random.default_rng(seed)
    frames = {"main": simulate_tied_frame(seed), "second": simulate_tied_frame(seed + 100)}
    data_configs = {name: {"file": tmp_path / f"{name}.csv", **DATA_CONFIGS[design]} for name in frames}
    config = make_config(
        data=data_configs["main"],
        tests=make_test_configs(
            "score",
            "other",
            cutoffs={"prespecified": [1], "exploratory": ["youden", {"min_sensitivity": 0.8}]},
            partial_auc={"specificity": [0.7, 1]},
        ),
        comparison={"method": "bootstrap"},
        subgroups=["site", "sex"],
        second_sample={"data": data_configs["second"]},
        precision_recall=True,
        design={"type": "cohort"},
        intervals={"replicates": 50, "seed": seed},
    )
    if design.startswith("verification"):
        main = frames["main"]
        main["dx"] = main.dx.mask((main.score < 1) & (rng.random(len(main)) < 0.4))
        config["design"]["verification"] = {"strata": [1]}

    def compute_reordered_results(reorder_rows):
        for name, frame in frames.items():
            reorder_rows(frame).to_csv(tmp_path / f"{name}.csv", index=False)
        return compute_results(config)

    expected = compute_reordered_results(lambda frame: frame)
    assert expected["tests"][0]["partial_auc"] is not None
    assert_close(compute_reordered_results(lambda frame: frame[::-1]), expected)
    assert_close(compute_reordered_results(lambda frame: frame.sample(frac=1, random_state=rng)), expected)


def test_a_weighted_count_table_does_not_depend_on_row_order():
    rng = np.random.default_rng(1)
    counts = {name: rng.integers(0, 5, 40) for name in ("ill", "well")}
    frame = pd.DataFrame({"score": rng.integers(0, 6, 40), "w": rng.choice([1, 3], 40), **counts})
    config = {
        "data": {"case_count": "ill", "control_count": "well", "weight": "w"},
        "tests": make_test_configs("score"),
        "intervals": {"replicates": 50},
    }
    assert rocreport.analyze(config, frame).tests[0].auc == rocreport.analyze(config, frame[::-1]).tests[0].auc


def test_a_further_test_or_subgroup_does_not_change_the_primary_interval():
    frame = simulate_tied_frame(1)
    config = make_config(data={"weight": "w"}, intervals={"replicates": 50})
    extended_config = config | {"tests": make_test_configs("score", "other"), "subgroups": ["site"]}
    assert rocreport.analyze(extended_config, frame).tests[0].auc == rocreport.analyze(config, frame).tests[0].auc
