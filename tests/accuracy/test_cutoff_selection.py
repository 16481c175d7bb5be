import pytest
from helpers import analyze_scores, capture_error_text, list_warning_codes, write_study

import rocreport


def test_duplicate_cutoff_takes_the_status_with_highest_precedence():
    config = {"prespecified": 3, "exploratory": ["youden", 9], "tabulated": [3, 9, 12]}
    cutoffs = analyze_scores([3, 4, 11, 12], [1, 2, 8, 9], {"cutoffs": config}).tests[0].cutoffs
    assert [(cutoff.value, cutoff.status) for cutoff in cutoffs] == [
        (3, "prespecified"),
        (9, "exploratory"),
        (12, "tabulated"),
    ]
    assert cutoffs[0].rules[0].tied_with == (11,)


def test_unsatisfiable_rule_is_reported():
    results = analyze_scores([2, 4, 5], [1, 3, 9], {"cutoffs": {"exploratory": [{"min_specificity": 1}]}})
    assert [rule.rule for rule in results.tests[0].unmet_rules] == ["min_specificity"]
    assert list_warning_codes(results) == ["rule-unmet"]


def test_default_cutoffs_are_only_tabulated():
    cutoffs = analyze_scores(range(30, 130), range(100), {"range": [0, 200]}).tests[0].cutoffs
    assert [cutoff.status for cutoff in cutoffs] == ["tabulated"] * 8


def test_reversed_rule_out_and_rule_in_are_rejected():
    message = capture_error_text(analyze_scores, [3, 5], [1, 4], {"cutoffs": {"rule_out": 5, "rule_in": 3}})
    assert message.endswith(
        "tests[1].cutoffs.rule_out: with `direction: higher`, rule_in (3) must be higher than rule_out (5). "
        "Swap the two values, or correct `direction`."
    )


def test_every_invalid_cutoff_is_reported_with_its_key():
    with pytest.raises(rocreport.InputError) as error:
        analyze_scores([3, 5], [1, 4], {"cutoffs": {"prespecified": "high", "exploratory": "yuden"}, "bands": ["x"]})
    diagnostics = error.value.diagnostics
    assert [(item.code, item.key_path[-1], "The rules are youden" in item.hint) for item in diagnostics] == [
        ("invalid-cutoff", "prespecified", False),
        ("invalid-cutoff", "exploratory", True),
        ("invalid-cutoff", "bands", False),
    ]


def test_list_that_can_be_a_decimal_comma_is_rejected(tmp_path):
    path = write_study(tmp_path, test="cutoffs: {prespecified: [4,2]}")
    assert "[4,2] is ambiguous" in capture_error_text(rocreport.analyze, path)
    path = write_study(tmp_path, test="cutoffs: {prespecified: [2,4]}")
    assert [cutoff.value for cutoff in rocreport.analyze(path).tests[0].cutoffs] == [2, 4]
