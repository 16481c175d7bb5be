import pytest
from data_helpers import get_only_diagnostic
from helpers import DATA_DIRECTORY

import rocreport


@pytest.mark.parametrize(("delimiter", "thousand"), [(";", "1,000"), ("\t", "1.000"), (",", '"1,000"')])
def test_mark_in_a_count_is_a_thousands_separator(load_csv, delimiter, thousand):
    content = "score|dx|n\n1|ill|2\n2|well|N\n3|ill|300".replace("|", delimiter).replace("N", thousand)
    assert load_csv(content, data={"count": "n"}).design.counts.tolist() == [2, 1000, 300]


def test_wide_and_long_count_tables_give_the_same_results():
    tests = {"column": "dose", "direction": "higher"}
    wide_data = {"file": DATA_DIRECTORY / "dose_grouped_wide.csv", "case_count": "dies", "control_count": "lives"}
    long_data = {"file": DATA_DIRECTORY / "dose_grouped.csv", "count": "count"}
    wide_results = rocreport.analyze({"data": wide_data, "tests": tests})
    long_results = rocreport.analyze(
        {"data": long_data, "reference": {"column": "outcome", "positive": "dies"}, "tests": tests}
    )
    assert wide_results.to_dict()["tests"] == long_results.to_dict()["tests"]


def test_weights_are_scaled_and_optional_without_a_diagnosis(load_csv):
    cohort = load_csv("score,dx,w\n1,ill,2\n2,well,8\n5,,", data={"weight": "w"})
    assert cohort.design.weights.tolist() == [0.25, 1, 0]


@pytest.mark.parametrize(
    ("key", "cell", "code", "rows"),
    [
        ("count", "1.5", "invalid-count", (3,)),
        ("count", "-1", "invalid-count", (3,)),
        ("count", "", "invalid-count", (3,)),
        ("count", "1e9", "too-many-participants", ()),
        ("weight", "0", "invalid-weight", (3,)),
        ("cluster", "NA", "missing-cluster", (3,)),
        ("id", "1", "duplicate-id", (2, 3)),
    ],
)
def test_invalid_design_cell_gives_a_located_diagnostic(load_csv, key, cell, code, rows):
    diagnostic = get_only_diagnostic(load_csv, f"score,dx,x\n1,ill,1\n2,well,{cell}", data={key: "x"})
    assert (diagnostic.code, diagnostic.location.rows, diagnostic.location.column) == (code, rows, "x")
