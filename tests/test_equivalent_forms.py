"""A simulated study gives the same results in every supported file form and row order."""

import csv
from functools import cache, partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from helpers import flatten_json, make_config, make_test_configs
from pytest import approx

import rocreport

SEEDS = range(6)
DESIGNS = [{"id": "id"}, {"weight": "weight"}, {"cluster": "clinic"}]
SITES = ["Málaga", "A Coruña", 'St. John\'s, "East"']
NOTES = ["", "", "fasting", "source: chart", "* repeated", "Total hip replacement", "a, b; c", 'lump of 2"']


def simulate_study(seed):
    rng = np.random.default_rng(seed)
    row_count = int(rng.integers(60, 110))
    is_case = rng.random(row_count) < 0.4
    frame = pd.DataFrame(
        {
            "id": [f"P{index}" for index in range(row_count)],
            "dx": np.where(is_case, "ill", "well"),
            "marker": (rng.normal(size=row_count) + 1.2 * is_case).round(2),
            "rating": (rng.binomial(6, 0.3 + 0.3 * is_case)).astype(float),
            "site": rng.choice(SITES, row_count),
            "age": rng.integers(18, 90, row_count).astype(float),
            "weight": rng.choice([1, 1.5, 4], row_count),
            "clinic": rng.integers(1, 16, row_count).astype(float),
            "note": rng.choice(NOTES, row_count),
        }
    )
    for column in ("dx", "marker", "rating", "site", "age"):
        frame[column] = frame[column].mask(rng.random(row_count) < 0.04)
    return frame


def build_config(data_keys):
    return make_config(
        data=data_keys,
        tests=make_test_configs("marker", "rating", cutoffs={"prespecified": 1, "exploratory": "youden"}),
        subgroups="site",
        participants={"characteristics": [{"column": "age", "type": "number"}]},
        intervals={"replicates": 50},
    )


def write_csv(frame, path, **options):
    frame.to_csv(path, **{"index": False, **options})


def write_csv_with_title_and_remarks(frame, path):
    table = frame.to_csv(index=False)
    path.write_text(f"Simulated study\nExported 2024-05-01\n\n{table}\nNote: all values are simulated\n", "utf-8")


def write_retyped_csv(frame, path):
    """Vary letter case and padding, and write missing scores as other programs do."""
    retyped = frame.assign(dx=frame.dx.where(frame.index % 2 == 0, " " + frame.dx.str.upper())).astype(object)
    retyped = retyped.fillna({"marker": "#DIV/0!", "rating": ".a", "age": "NA"})
    write_csv(retyped.rename(columns=lambda name: f"{name.title()} "), path)


def write_r_table(frame, path):
    """The default of R's write.table: row names without a heading, spaces, NA and backslash escapes."""

    def format_cell(value):
        if pd.isna(value):
            return "NA"
        return '"' + value.replace('"', '\\"') + '"' if isinstance(value, str) else f"{value:g}"

    rows = [frame.columns, *((str(index), *cells) for index, cells in enumerate(frame.to_numpy(), 1))]
    path.write_text("".join(" ".join(map(format_cell, row)) + "\n" for row in rows), "utf-8")


def write_xls(frame, path):
    workbook = xlwt.Workbook()
    worksheet = workbook.add_sheet("Data")
    for row_index, cells in enumerate([frame.columns, *frame.to_numpy()]):
        for column_index, cell in enumerate(cells):
            if not pd.isna(cell):
                worksheet.write(row_index, column_index, cell)
    workbook.save(path)


def write_coded_file(write, frame, path):
    """Store the diagnosis and the site as codes with value labels."""
    value_labels = {"dx": {1: "ill", 2: "well"}, "site": dict(enumerate(sorted(SITES), 1))}
    codes = {
        column: frame[column].map({label: code for code, label in labels.items()})
        for column, labels in value_labels.items()
    }
    write(frame.assign(**codes), path, variable_value_labels=value_labels)


WRITERS = {
    "plain.csv": write_csv,
    "bom.csv": partial(write_csv, encoding="utf-8-sig", lineterminator="\r\n", quoting=csv.QUOTE_ALL),
    "european.csv": partial(write_csv, sep=";", decimal=",", encoding="cp1252"),
    "unicode.txt": partial(write_csv, sep="\t", encoding="utf-16"),
    "bars.txt": partial(write_csv, sep="|"),
    "index.csv": partial(write_csv, index=True),
    "row-names.txt": partial(write_csv, sep="\t", index=True, index_label=False),
    "title.csv": write_csv_with_title_and_remarks,
    "retyped.csv": write_retyped_csv,
    "r-table.txt": write_r_table,
    "offset.xlsx": partial(pd.DataFrame.to_excel, index=False, startrow=3, startcol=1),
    "plain.ods": partial(pd.DataFrame.to_excel, index=False),
    "plain.xls": write_xls,
    "text.sav": pyreadstat.write_sav,
    "coded.sav": partial(write_coded_file, pyreadstat.write_sav),
    "coded.dta": partial(write_coded_file, pyreadstat.write_dta),
    "plain.xpt": pyreadstat.write_xport,
    "single.parquet": lambda frame, path: frame.astype({"marker": "float32", "dx": "category"}).to_parquet(path),
}


def list_result_values(results):
    """Omit the checksum and the warnings, which describe the file."""
    return flatten_json(
        {key: value for key, value in results.to_dict().items() if key not in ("provenance", "warnings")}
    )


def assert_same_values(actual, expected):
    assert actual == {path: approx(value) if isinstance(value, float) else value for path, value in expected.items()}


@cache
def compute_expected_values(seed):
    return list_result_values(rocreport.analyze(build_config(DESIGNS[seed % 3]), simulate_study(seed)))


@pytest.mark.parametrize("file_name", WRITERS)
def test_results_do_not_depend_on_the_file_form_or_the_row_order(file_name, tmp_path):
    path = tmp_path / file_name
    for seed in SEEDS:
        shuffled_frame = simulate_study(seed).sample(frac=1, random_state=len(file_name), ignore_index=True)
        WRITERS[file_name](shuffled_frame, path)
        results = rocreport.analyze(build_config({"file": path, **DESIGNS[seed % 3]}))
        assert_same_values(list_result_values(results), compute_expected_values(seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_results_do_not_depend_on_the_shape(seed):
    frame = simulate_study(seed)[["rating", "dx"]].dropna().rename(columns={"rating": "score"})
    test = {"cutoffs": {"prespecified": 3, "exploratory": "youden"}}
    expected = list_result_values(rocreport.analyze(make_config(test), frame))
    counted_rows = frame.value_counts().reset_index()
    assert_same_values(
        list_result_values(rocreport.analyze(make_config(test, data={"count": "count"}), counted_rows)), expected
    )
    config = make_config(test, data={"case_count": "ill", "control_count": "well"}) | {"reference": {}}
    score_table = pd.crosstab(frame.score, frame.dx).reset_index()
    assert_same_values(list_result_values(rocreport.analyze(config, score_table)), expected)
