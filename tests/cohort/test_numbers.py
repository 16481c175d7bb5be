import numpy as np
import pytest
from data_helpers import (
    CLEAN_CSV,
    CLEAN_SCORES,
    SEMICOLON_CSV,
    format_score_csv,
    get_only_diagnostic,
    list_diagnostics,
    load_file_cohort,
    load_frame_cohort,
)
from helpers import make_frame

from rocreport.cohort import numbers

EQUIVALENT_FILES = {
    "decimal comma": SEMICOLON_CSV,
    "spaces around a number": CLEAN_CSV.replace("5.25", " 5.25 "),
    "thousands comma": CLEAN_CSV.replace("1200", '"1,200.0"'),
    "thousands point": SEMICOLON_CSV.replace("1200", "1.200,00"),
    "thousands space": SEMICOLON_CSV.replace("1200", "1\u202f200"),
    "one cell with the other decimal mark": CLEAN_CSV.replace("5.25", '"5,25"'),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_number_formats_give_the_same_scores(load_csv, name):
    assert load_csv(EQUIVALENT_FILES[name]).scores[0].values.tolist() == CLEAN_SCORES


@pytest.mark.parametrize(
    ("cells", "sections", "expected_scores"),
    [
        (["1,234", 850], {"data": {"decimal": "point"}}, [1234, 850]),
        (["1,234", 850], {"data": {"decimal": "comma"}}, [1.234, 850]),
        (["1,234", 850.5], {}, [1234, 850.5]),
        ([1.234, 850], {}, [1.234, 850]),
        (["−2", "1E-3"], {}, [-2, 0.001]),
        (["45%", "12.5 %"], {"test": {"unit": "%"}}, [45, 12.5]),
    ],
)
def test_cells_are_parsed_as_numbers(load_csv, cells, sections, expected_scores):
    assert load_csv(format_score_csv(*cells), **sections).scores[0].values.tolist() == expected_scores


@pytest.mark.parametrize(
    ("content", "expected_rows"),
    [
        pytest.param(format_score_csv("1,234", 850, 900, "2,500"), [(2,), (5,)], id="among integers"),
        pytest.param(format_score_csv(0.125, 2.375, "1,234", 3.5), [(4,)], id="among small decimals"),
        pytest.param("score;dx;icd\n850;well;296.2\n1.234;ill;300.4", [(3,)], id="decimal point in another column"),
    ],
)
def test_ambiguous_mark_is_rejected(load_csv, content, expected_rows):
    diagnostics = list_diagnostics(load_csv, content)
    assert {diagnostic.code for diagnostic in diagnostics} == {"ambiguous-number"}
    assert [diagnostic.location.rows for diagnostic in diagnostics] == expected_rows


@pytest.mark.parametrize(
    ("cells", "expected_scores"),
    [
        ([0.699999988079071, 0.100000001490116, 2], [0.7, 0.1, 2]),
        ([0.69999999, 0.1, 1.3], [0.7, 0.1, 1.3]),
        ([0.69999999, 0.7], [0.69999999, 0.7]),
        ([0.123046875, 0.5], [0.123046875, 0.5]),
    ],
)
def test_single_precision_is_undone_only_if_the_whole_column_shows_it(load_csv, cells, expected_scores):
    assert load_csv(format_score_csv(*cells)).scores[0].values.tolist() == expected_scores


def test_stata_floats_and_dataframe_strings_give_the_original_decimals(tmp_path):
    frame = make_frame([0.7, 5.25], [0.1, 2])
    frame.astype({"score": "float32"}).to_stata(tmp_path / "data.dta")
    for cohort in (load_file_cohort(tmp_path / "data.dta"), load_frame_cohort(frame.astype({"score": "string"}))):
        assert cohort.scores[0].values.tolist() == [0.7, 5.25, 0.1, 2]


@pytest.mark.parametrize("block_size", range(8))
def test_block_boundaries_change_no_value_or_row_number(load_csv, monkeypatch, block_size):
    monkeypatch.setattr(numbers, "BLOCK_CHARACTER_COUNT", block_size)
    value_by_cell = {"1,25": 1.25, "": np.nan, "NA": np.nan, "1.200,5": 1200.5, "3": 3}
    cells = np.random.default_rng(block_size).choice(list(value_by_cell), 60).tolist()
    cohort = load_csv(format_score_csv(*cells, delimiter=";"))
    np.testing.assert_array_equal(cohort.scores[0].values, [value_by_cell[cell] for cell in cells])
    assert get_only_diagnostic(load_csv, format_score_csv(*cells, "1_0", delimiter=";")).location.rows == (62,)


@pytest.mark.parametrize(
    ("cells", "test", "expected_scores"),
    [
        (["３．５", "－１２", "＋２", "1。5", "１，２３４．５"], {}, [3.5, -12, 2, 1.5, 1234.5]),
        (["１，５", "１，２５０"], {}, [1.5, 1.25]),
        (["−1", "‐2", "‑3", "‒4", "– 5", "﹣6", "1e−2"], {}, [-1, -2, -3, -4, -5, -6, 0.01]),
        (["４５％", "7%"], {"unit": "%"}, [45, 7]),
        (["45%", "60", "1", "0", "0.6%"], {"unit": "%"}, [45, 60, 1, 0, 0.6]),
    ],
)
def test_typographic_variants_are_read(load_csv, cells, test, expected_scores):
    assert load_csv(format_score_csv(*cells), test).scores[0].values.tolist() == expected_scores


def test_full_width_limits_are_read(load_csv):
    limits = load_csv(format_score_csv("＜０．５", 1, 2, "≧１０")).scores[0].scale.limits
    assert [limit.text for limit in limits] == ["<0.5", "≥10"]


@pytest.mark.parametrize("test", [{}, {"unit": "%"}])
@pytest.mark.parametrize(
    "cells", [("45%", "70%", 0.6), ("45％", 60, 0.6), ("45%", "70%", 1), ("<1%", "NA", 0.3), ("150%", "20%", 1.2)]
)
def test_fraction_among_percentages_is_rejected(load_csv, cells, test):
    diagnostic = get_only_diagnostic(load_csv, format_score_csv(*cells), test)
    assert (diagnostic.code, diagnostic.location.rows) == ("mixed-percentages", (4,))


@pytest.mark.parametrize("sections", [{"participants": {"characteristics": ["other"]}}, {"data": {"weight": "other"}}])
def test_fraction_among_percentages_is_rejected_in_other_columns(load_csv, sections):
    diagnostic = get_only_diagnostic(load_csv, "score,dx,other\n1,ill,45%\n2,well,0.6\n", **sections)
    assert diagnostic.message == '"0.6" could be a fraction of 1 or a percentage, because row 2 has "45%".'
