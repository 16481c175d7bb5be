from dataclasses import replace

import pytest
from data_helpers import get_only_diagnostic

from tests.preparation.expression_helpers import build_sheet, evaluate_truth, list_warnings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a and b", "TF?FFF?F?"),
        ("a or b", "TTTTF?T??"),
        ("not a", "FFFTTT???"),
        ("a == b", "TF?FT????"),
        ("is_missing(a)", "FFFFFFTTT"),
    ],
)
def test_logic_has_three_values(text, expected):
    assert evaluate_truth(text, a="1|1|1|0|0|0||NA|", b="1|0||1|0||1|0|") == expected


@pytest.mark.parametrize(
    "text",
    [
        'age >= 18 and age < 65 and sex == "F"',
        "18 <= age < 65 AND sex = 'f'",
        "age ≥ 18 & 65 > age & sex = “F”",
        '!(age < 18 | age => 65) && sex <> "M"',
        '(18 <= `age` < 65) = TRUE and sex %in% c("F")',
        'age^2 >= 324 and age < 65 and sex NOT IN ("M")',
    ],
)
def test_spellings_of_other_programs_are_equivalent(text):
    assert evaluate_truth(text, age="17|18|64|65|30|", sex="F|F|f|F|M|F") == "FTTFF?"


@pytest.mark.parametrize(
    ("text", "cells", "expected"),
    [
        ("x / 0.1 >= 7", "0.7|0.69", "TF"),
        ("x + 0.2 == 0.3", "0.1|0.2", "TF"),
        ("x == 1234567890123", "1234567890123|1234567890124", "TF"),
        ("x == 1", "1|1.0|TRUE|false|NA", "TTTF?"),
        ('x == "yes"', "Yes| YES |No|NA|#N/A", "TTF??"),
        ('x == "NA"', "NA|EU|", "TF?"),
        ('x == "1"', "1|baseline", "TF"),
        ("x", "yes|No|", "TF?"),
        ("x == TRUE", "Positive|negative", "TF"),
        ("x in [1, 3]", "1|2|3|", "TFT?"),
        ("x == -99 or x < 18", "-99|17|40|50", "TTFF"),
        ('x >= "2020-03-01"', "2020-02-29|2020/03/01|2020-03-01 08:00|", "FTT?"),
        ('if_else(x > 1, "high", "low") == "High"', "2|1|", "TF?"),
        ("x < 0.05", "<0.05|0.05|>500", "TFF"),
        ("x >= 0.05", "<0.05|0.05|>500", "FTT"),
        ("x > 500", "<0.05|500|>500", "FFT"),
        ("x == 0.05", "<0.05|0.05", "FT"),
        ("is_missing(x)", "<0.05|1|", "FFT"),
    ],
)
def test_comparisons_of_one_column(text, cells, expected):
    assert evaluate_truth(text, x=cells) == expected


def test_two_text_columns_compare_as_labels():
    assert evaluate_truth("a == b", a="Pos|pos|Neg|", b="pos|neg|NEG|neg") == "TFT?"


def test_value_labels_stand_for_their_codes():
    column = replace(build_sheet(x="1|2|").columns["x"], value_labels=frozendict({"1": "Yes", "2": "No"}))
    assert {evaluate_truth(text, x=column) for text in ('x == "yes"', "x == 1", "x", 'x != "No"')} == {"TF?"}


def test_declared_codes_are_missing():
    assert evaluate_truth("x < 18", {"missing": [-99]}, x="-99|17|40") == "?TF"
    assert evaluate_truth('x == "a"', {"columns": [{"column": "x", "missing": "unknown"}]}, x="a|Unknown") == "T?"


def test_a_substitute_applies_only_where_the_limit_does_not_decide():
    data = {"columns": [{"column": "x", "below_limit_as": "limit"}]}
    assert evaluate_truth("x < 0.05", data, x="<0.05|1") == "TF"
    assert evaluate_truth("x < 0.04", data, x="<0.05|1") == "FF"


def test_cells_that_do_not_decide_the_result_are_not_validated():
    assert evaluate_truth('kind == "CRP" and x > 5', kind="CRP|culture|CRP", x="9|no growth|2") == "TFF"


@pytest.mark.parametrize(
    ("text", "cells", "code", "fragment"),
    [
        ("x < 18", "20|30|-99|41", "undeclared-missing-code", "missing: -99"),
        ("x == 1", "1|0|-99|1", "undeclared-missing-code", "missing: -99"),
        ("is_missing(x)", "20|30|-99|41", "undeclared-missing-code", "missing: -99"),
        ('x == "No"', "Yes|No|unknown", "undeclared-missing-code", "missing: unknown"),
        ("x < 0.01", "<0.05|1", "undeclared-substitution", "below_limit_as: half"),
        ("x < 0.05", "≤0.05|1", "undeclared-substitution", "below_limit_as: half"),
        ("x * 2 > 1", ">500|1", "undeclared-substitution", "above_limit_as: limit"),
        ("x > 1", "2|3 mg", "text-in-arithmetic", "without a unit"),
        ("x == 1", "1|0|yes", "text-in-arithmetic", "quote the number"),
        ("x + 1 > 1", "Yes|Yes", "text-in-arithmetic", '(x == "Yes") counts as 1 or 0'),
        ("x - 1 > 1", "2020-01-01", "text-in-arithmetic", "days_between"),
        ('x > "2020-01-01"', "01/02/2020", "invalid-date", "year first"),
        ('x > "01/02/2020"', "2020-01-01", "invalid-date", "year first"),
        ("x", "1|2", "invalid-condition", "x == 1"),
        ('x == "hemolysed"', "haemolysed|ok", "value-not-found", 'Did you mean "haemolysed"?'),
        ('x == "F"', "Female|Male", "value-not-found", 'Did you mean "Female"?'),
        ('x == "Yes"', "0|1", "value-not-found", 'The column has "0", "1"'),
        ("x == 1", "Yes|No", "value-not-found", 'The column has "No", "Yes"'),
    ],
)
def test_a_fault_in_the_data_names_its_key_position_and_fix(text, cells, code, fragment):
    diagnostic = get_only_diagnostic(evaluate_truth, text, x=cells)
    assert (diagnostic.code, diagnostic.key_path) == (code, ("where",))
    assert diagnostic.message.startswith("at character ")
    assert fragment in diagnostic.text


def test_a_comparison_with_a_declared_code_is_rejected():
    assert get_only_diagnostic(evaluate_truth, "x == 99", {"missing": [99]}, x="1|99").code == "missing-code-compared"


@pytest.mark.parametrize(
    ("value", "cells"),
    [("Site C", "Site A|Site B"), ("Stage IV", "Stage I|Stage II"), ("male", "female"), ("positive", "negative")],
)
def test_an_absent_value_without_a_near_match_is_a_warning(value, cells):
    assert [warning.code for warning in list_warnings(f'x == "{value}"', x=cells)] == ["value-not-found"]


def test_a_second_spelling_in_the_data_is_a_warning():
    (warning,) = list_warnings('x == "Yes"', x="Yes|No|Y")
    assert (warning.code, warning.location.rows) == ("similar-value", (4,))
    assert not list_warnings('x in ["Yes", "Y"]', x="Yes|No|Y")
    assert not list_warnings('x == "male"', x="male|female")


def test_a_warning_contains_no_identifier():
    (warning,) = list_warnings('x in ["P01", "P77"]', {"id": "x"}, x="P01|P02")
    assert "P0" not in warning.text
    assert "P77" not in warning.text
