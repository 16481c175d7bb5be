import numpy as np
import pyreadstat
import pytest
from data_helpers import format_score_csv, get_only_diagnostic, load_file_cohort
from helpers import make_frame

from rocreport.common.diagnostics import InvalidValueError


@pytest.mark.parametrize(
    ("cells", "test", "expected_scores"),
    [
        ([3, 5, 999], {"range": [0, 1000]}, [3, 5, 999]),
        ([60, 75, 99, 40], {}, [60, 75, 99, 40]),
        (["Yes", "no", "NO"], {}, [1, 0, 0]),
        (["TRUE", "FALSE"], {}, [1, 0]),
        (["mild", "None", "Severe"], {"levels": ["none", "mild", "severe"]}, [1, 0, 2]),
        ([1, 2, "void"], {"inconclusive": "void", "inconclusive_as": "positive"}, [1, 2, np.inf]),
        (
            [1, 2, "void"],
            {"inconclusive": "void", "inconclusive_as": "positive", "direction": "lower"},
            [1, 2, -np.inf],
        ),
    ],
)
def test_cells_are_converted_to_scores(load_csv, cells, test, expected_scores):
    assert load_csv(format_score_csv(*cells), test).scores[0].values.tolist() == expected_scores


def test_declared_codes_and_na_markers_are_missing(load_csv):
    content = format_score_csv(3, 1, -99, "-99.0", "NA", "", ".", "n/a", "refused")
    values = load_csv(content, data={"missing": [-99, "Refused"]}).scores[0].values
    assert np.isnan(values).tolist() == [False] * 2 + [True] * 7


@pytest.mark.parametrize(
    ("cell", "test", "code", "key", "expected_text"),
    [
        ("high", {}, "invalid-number", None, '"high" is not a number'),
        ("1_0", {}, "invalid-number", None, '"1_0" is not a number'),
        ("Inf", {}, "infinite-score", None, '"Inf" is infinite'),
        ("Undetermined", {}, "unspecified-limit", None, "`above_limit` if the result lay beyond"),
        ("sample lost", {}, "invalid-number", None, "`missing` only if there is no result"),
        ("<LOD", {}, "unspecified-limit", None, "write that limit, as in <0.5"),
        (-99, {}, "undeclared-missing-code", None, '"-99" is probably a missing-value code'),
        (28, {"range": [0, 27]}, "score-out-of-range", "range", "outside the range 0 to 27"),
        (1.5, {"probability": True}, "score-out-of-range", "probability", "outside the range 0 to 1"),
        (7, {"levels": [0, 1]}, "unknown-grade", "levels", '"7" is not one of the grades 0, 1'),
        ("<0.5", {}, "unrankable-limit", None, '"<0.5" cannot be ranked against the measured value 0 in row 3'),
        (">=1", {}, "unrankable-limit", None, '"≥1" cannot be ranked against the measured value 1 in row 2'),
    ],
)
def test_invalid_score_gives_a_located_diagnostic(load_csv, cell, test, code, key, expected_text):
    diagnostic = get_only_diagnostic(load_csv, format_score_csv(1, 0, cell, 1), test)
    assert (diagnostic.code, diagnostic.location.rows, diagnostic.location.column) == (code, (4,), "score")
    assert diagnostic.key_path == (("tests", 0, key) if key else ())
    assert expected_text in diagnostic.text


def test_percentage_requires_the_percent_unit(load_csv):
    diagnostic = get_only_diagnostic(load_csv, format_score_csv(30, "45%"))
    assert diagnostic.code == "ambiguous-percentage" and 'unit: "%"' in diagnostic.hint


def test_duplicate_grade_is_rejected(load_csv):
    diagnostic = get_only_diagnostic(load_csv, format_score_csv(1, 0), {"levels": ["0", "1", "1.0"]})
    assert (diagnostic.code, diagnostic.key_path) == ("duplicate-level", ("tests", 0, "levels"))


def test_workbook_fractions_with_a_percent_unit_are_rejected(tmp_path):
    make_frame([0.45, 0.7], [0.1, 0.2]).to_excel(tmp_path / "data.xlsx")
    diagnostic = get_only_diagnostic(load_file_cohort, tmp_path / "data.xlsx", {"unit": "%"})
    assert (diagnostic.code, diagnostic.key_path) == ("ambiguous-percentage", ("tests", 0, "unit"))
    cohort = load_file_cohort(tmp_path / "data.xlsx", {"unit": "%", "range": [0, 1]})
    assert cohort.scores[0].values.tolist() == [0.45, 0.7, 0.1, 0.2]


def test_censored_values_are_tied_beyond_the_innermost_limit(load_csv):
    scores = load_csv(format_score_csv("<0.5", "< 0.5", 2, "<0.3", ">1000", 2.5, 0.5, 1000)).scores[0]
    assert np.unique(scores.values, return_inverse=True)[1].tolist() == [0, 0, 2, 0, 5, 3, 1, 4]
    assert [(limit.text, limit.participant_count) for limit in scores.scale.limits] == [("<0.5", 3), (">1000", 1)]
    assert scores.scale.parse_cutoff("0.5") == 0.5
    with pytest.raises(InvalidValueError, match=r"could lie on either side of the cutoff 0\.4"):
        scores.scale.parse_cutoff("0.4")


@pytest.mark.parametrize(
    ("direction", "inclusive", "cutoff", "expected_label"),
    [
        ("higher", True, 2, "Present"),
        ("higher", False, 1, "Present"),
        ("lower", True, 1, "Absent"),
        ("lower", False, 2, "Absent"),
    ],
)
def test_condition_of_a_labeled_binary_test_is_its_value_label(tmp_path, direction, inclusive, cutoff, expected_label):
    path = tmp_path / "data.sav"
    value_labels = {"score": {1: "Absent", 2: "Present"}}
    pyreadstat.write_sav(make_frame([2, 2, 1], [1, 1, 2]), str(path), variable_value_labels=value_labels)
    scale = load_file_cohort(path, {"direction": direction, "inclusive": inclusive}).scores[0].scale
    assert scale.get_condition(cutoff) == ("=", expected_label)
