import pytest
from data_helpers import get_only_diagnostic


def format_diagnosis_csv(*cells):
    return "score,dx\n" + "".join(f"1,{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("reference", "cells"),
    [
        ({"positive": "ill"}, ["ILL ", "ill", " Well", "well"]),
        ({"positive": 2}, ["2.0", "2", "1.0", "1"]),
        ({"positive": 1}, ["TRUE", "true", "FALSE", "0"]),
        ({"positive": "Major"}, ["major", "Major", "None", "None"]),
        ({"positive": "x", "negative": ""}, ["x", "X", "", ""]),
    ],
)
def test_spellings_of_a_diagnosis_are_equivalent(load_csv, reference, cells):
    design = load_csv(format_diagnosis_csv(*cells), reference=reference).design
    assert design.is_case.tolist() == (~design.is_control).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("inconclusive_as", "is_case", "is_control"),
    [("excluded", False, False), ("positive", True, False), ("negative", False, True)],
)
def test_inconclusive_diagnosis_follows_inconclusive_as(load_csv, inconclusive_as, is_case, is_control):
    reference = {"inconclusive": "maybe", "inconclusive_as": inconclusive_as}
    cohort = load_csv(format_diagnosis_csv("ill", "well", "maybe"), reference=reference)
    assert (cohort.design.is_case[2], cohort.design.is_control[2]) == (is_case, is_control)
    assert cohort.reference_inconclusive.tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("cells", "reference", "code", "rows", "key_path"),
    [
        (["ill", "well", "well", "maybe"], {}, "unknown-reference-value", (5,), ()),
        (["ill", "well", "maybe", "maybe"], {"negative": "well"}, "unknown-reference-value", (4, 5), ()),
        (["well", "well"], {}, "reference-value-not-found", (), ("reference", "positive")),
        (["ill", "well"], {"negative": "wel"}, "reference-value-not-found", (), ("reference", "negative")),
        (["ill", "ill"], {}, "no-controls", (), ()),
        (["ill", -99], {}, "undeclared-missing-code", (), ()),
        ([1, 0], {"positive": "1", "negative": ["0", "true"]}, "conflicting-reference-value", (2,), ("reference",)),
    ],
)
def test_invalid_diagnosis_gives_a_located_diagnostic(load_csv, cells, reference, code, rows, key_path):
    diagnostic = get_only_diagnostic(load_csv, format_diagnosis_csv(*cells), reference=reference)
    assert (diagnostic.code, diagnostic.key_path) == (code, key_path)
    assert (diagnostic.location.rows, diagnostic.location.column) == (rows, "dx")


@pytest.mark.parametrize(
    "value",
    [
        "unknown",
        "Pending",
        "not done",
        "not_biopsied",
        "?",
        "-",
        "ill?",
        "n.d.",
        "no biopsy",
        "unbekannt",
        "不明",
        9,
        -99,
    ],
)
def test_value_for_no_result_marks_the_controls_only_if_declared(load_csv, value):
    content = format_diagnosis_csv("ill", value, value)
    diagnostic = get_only_diagnostic(load_csv, content)
    assert diagnostic.code == "undeclared-missing-code" and "reference.negative" in diagnostic.hint
    assert load_csv(content, reference={"negative": value}).design.is_control.sum() == 2


@pytest.mark.parametrize(
    ("positive", "value"),
    [
        *(("ill", value) for value in ("well", "Healthy", "benign", "not ill", "None", "not detected", "0")),
        ("perforated", "not perforated"),
        ("+", "-"),
        ("2", "1"),
        ("8", "9"),
    ],
)
def test_recognized_negative_marks_the_controls_beside_many_blanks(load_csv, positive, value):
    design = load_csv(format_diagnosis_csv(positive, value, "", ""), reference={"positive": positive}).design
    assert design.is_control.tolist() == [False, True, False, False]


def test_unrecognized_value_must_outnumber_the_blanks(load_csv):
    assert load_csv(format_diagnosis_csv("ill", "B", "B", "")).design.is_control.sum() == 2
    content = format_diagnosis_csv("ill", "B", "")
    diagnostic = get_only_diagnostic(load_csv, content)
    assert diagnostic.code == "ambiguous-controls" and 'set reference.negative to ""' in diagnostic.hint
    for sections in ({"reference": {"missing": ""}}, {"design": {"verification": "score"}}):
        assert load_csv(content, **sections).design.is_control.tolist() == [False, True, False]


def test_frequent_value_for_no_result_is_the_third_diagnosis(load_csv):
    diagnostic = get_only_diagnostic(load_csv, format_diagnosis_csv("ill", "well", "pending", "pending"))
    assert (diagnostic.code, diagnostic.location.rows) == ("unknown-reference-value", (4, 5))


@pytest.mark.parametrize("positive", ["PE", "PE confirmed"])
def test_excluded_condition_marks_the_controls(load_csv, positive):
    cohort = load_csv(format_diagnosis_csv(positive, "PE excluded"), reference={"positive": positive})
    assert cohort.design.is_control.tolist() == [False, True]


@pytest.mark.parametrize("value", ["to follow", "To be confirmed", "in progress", "patient excluded"])
def test_outstanding_diagnosis_does_not_mark_the_controls(load_csv, value):
    assert "is not assumed" in get_only_diagnostic(load_csv, format_diagnosis_csv("ill", value)).message
