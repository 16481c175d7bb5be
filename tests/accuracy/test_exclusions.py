"""The counts of `exclude` and reference.exclude. All data are simulated."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from data_helpers import get_only_diagnostic, write_data_file
from helpers import list_warning_codes, make_config, write_study

import rocreport

MINOR_RULE = {"where": "age < 18", "reason": "younger than 18 years"}
SAMPLE_RULE = {"where": 'sample == "clotted"', "reason": "clotted sample"}
ROWS = [
    (15, "clotted", 9, "well"),
    (16, "ok", 0, "ill"),
    (None, "Clotted", 8, "well"),
    (None, "ok", 3, "ill"),
    (50, "ok", 5, "ill"),
    (61, "ok", 6, "ill"),
    (18, "ok", 1, "well"),
    (33, "ok", 2, "well"),
    (47, "ok", 4, "well"),
]


def make_rows(*extra_rows, **columns):
    return pd.DataFrame([*ROWS, *extra_rows], columns=["age", "sample", "score", "dx"]).assign(**columns)


def analyze_rows(frame, exclude=(MINOR_RULE, SAMPLE_RULE), **sections):
    return rocreport.analyze(make_config(exclude=list(exclude), **sections), frame)


def list_counts(results):
    return [(item.reason, item.n, item.n_undetermined) for item in results.flow.excluded]


def test_each_participant_counts_under_the_first_rule():
    results = analyze_rows(make_rows())
    assert list_counts(results) == [("younger than 18 years", 2, 1), ("clotted sample", 1, 0)]
    assert (results.flow.total, results.tests[0].auc.estimate) == (6, pytest.approx(8 / 9))
    (warning,) = [item for item in results.warnings if item.code == "exclusion-undetermined"]
    assert "exclude[1]" in warning.message and "(n = 1)" in warning.message


@pytest.mark.parametrize("seed", range(5))
def test_counts_equal_a_row_by_row_calculation(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice([*range(10), np.nan], 80) for name in "abc"}).assign(
        score=rng.integers(20, size=80), dx=rng.choice(["ill", "well", "borderline"], 80), n=rng.integers(5, size=80)
    )
    limits = dict(zip("abc", rng.integers(1, 4, 3).tolist(), strict=True))
    expected = {name: [0, 0] for name in [*limits, "borderline"]}
    for row in frame.to_dict("records"):
        reasons = [name for name, limit in limits.items() if row[name] < limit]
        if reasons or row["dx"] == "borderline":
            expected[[*reasons, "borderline"][0]][0] += row["n"]
        else:
            for name in limits:
                expected[name][1] += row["n"] * np.isnan(row[name])
    rules = [{"where": f"{name} < {limit}", "reason": name} for name, limit in limits.items()]
    results = analyze_rows(frame, rules, data={"count": "n"}, reference={"exclude": "borderline"})
    assert list_counts(results) == [(name, *counts) for name, counts in expected.items()]
    assert results.flow.total == frame.n.sum() - sum(count for count, _ in expected.values())


def test_a_count_table_excludes_cases_and_controls():
    frame = pd.DataFrame({"score": [1, 2, 3, 4], "a": [1, 4, 9, 3], "b": [8, 6, 2, None], "age": [30, 30, 30, 9]})
    config = {
        "data": {"case_count": "a", "control_count": "b"},
        "tests": [{"column": "score", "direction": "higher"}],
        "exclude": [MINOR_RULE, {"where": "score == 1", "reason": "low"}],
    }
    flow = rocreport.analyze(config, frame).flow
    assert ([item.n for item in flow.excluded], flow.total) == ([3, 9], 21)


def test_excluded_rows_are_not_validated():
    frame = make_rows(("old", "clotted", "failed", "maybe"), w=[1] * 9 + [-1], id=[*range(9), 4])
    results = analyze_rows(frame, [SAMPLE_RULE, MINOR_RULE], data={"weight": "w", "id": "id"})
    assert [item.n for item in results.flow.excluded] == [3, 1]


@pytest.mark.parametrize(
    "sections",
    [
        {"derive": {"total": "item * 2", "months": "age * 12"}},
        {"derive": {"months": "age * 12"}, "scales": {"total": {"items": ["item", "score"], "range": [0, 9]}}},
    ],
)
def test_inputs_of_computed_columns_are_not_validated_in_excluded_rows(sections):
    frame = make_rows((40, "ok", 7, "borderline"), item=["?!", "?!", "?!", 3, 5, 6, 1, 2, 4, "?!"])
    frame["age"] = frame["age"].astype(object).where(frame.index != 2, "old")
    sections = sections | {"test": {"column": "total"}, "reference": {"exclude": "borderline"}}
    rules = [SAMPLE_RULE, {"where": "months < 216", "reason": "minor"}]
    results = analyze_rows(frame, rules, **sections)
    assert [item.n for item in results.flow.excluded] == [2, 1, 1]
    assert results.tests[0].auc.estimate == pytest.approx(8 / 9)
    frame.loc[4, "item"] = "?!"
    assert get_only_diagnostic(analyze_rows, frame, rules, **sections).location.rows == (5,)


def test_exclusions_do_not_import_pandas(tmp_path):
    path = write_study(tmp_path, extra="exclude: [{where: score > 5, reason: high}]")
    script = "import sys, rocreport; print(rocreport.analyze(sys.argv[1]).flow.total, 'pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "5 False\n"


def test_errors_name_the_source_row(tmp_path):
    path = write_data_file(tmp_path, make_rows((40, "ok", "failed", "ill")).to_csv(index=False))
    assert get_only_diagnostic(analyze_rows, None, data={"file": path}).location.rows == (11,)


def test_a_totals_row_is_not_counted_as_excluded():
    rule = {"where": "is_missing(age)", "reason": "unknown age"}
    assert get_only_diagnostic(analyze_rows, make_rows((None, None, 38, "Total")), [rule]).code == "totals-row"


def test_rules_with_one_reason_are_merged():
    rules = [MINOR_RULE | {"reason": "other reasons"}, SAMPLE_RULE | {"reason": "Other reasons"}]
    assert list_counts(analyze_rows(make_rows(), rules)) == [("other reasons", 3, 1)]


def test_a_rule_that_excludes_no_one_has_a_warning():
    results = analyze_rows(make_rows(), [{"where": "score > 50", "reason": "implausible"}])
    assert list_counts(results) == [("implausible", 0, 0)]
    assert "exclusion-unmatched" in list_warning_codes(results)


@pytest.mark.parametrize(
    ("conditions", "expected_start"),
    [
        (["score >= 0"], "this rule excludes every participant, "),
        (['dx == "ill"'], "this rule excludes every participant with the condition"),
        (["score > 7", "score in [1, 2, 4]"], "this rule, with those before it, excludes every participant without"),
    ],
)
def test_a_rule_that_empties_a_group_is_rejected(conditions, expected_start):
    rules = [{"where": condition, "reason": "a reason"} for condition in conditions]
    diagnostic = get_only_diagnostic(analyze_rows, make_rows(), rules)
    assert diagnostic.message.startswith(expected_start) and diagnostic.key_path == ("exclude", len(rules) - 1)


def test_an_excluded_diagnosis_is_not_missing():
    results = analyze_rows(make_rows((40, "ok", 7, "Borderline")), [], reference={"exclude": "borderline"})
    assert list_counts(results) == [("Borderline", 1, 0)]
    assert (results.flow.total, results.tests[0].n_missing, results.tests[0].n_inconclusive) == (9, 0, 0)


@pytest.mark.parametrize(
    ("sections", "expected_code", "expected_key_path"),
    [
        ({"exclude": [{"where": "age < 18"}]}, "missing-key", ("exclude", 0, "reason")),
        ({"exclude": [MINOR_RULE | {"where": "years < 18"}]}, "unknown-column", ("exclude", 0, "where")),
        ({"reference": {"exclude": "wel"}}, "reference-value-not-found", ("reference", "exclude", 0)),
        ({"reference": {"exclude": "ILL"}}, "conflicting-reference-value", ("reference", "exclude", 0)),
        (
            {"reference": {"exclude": "other"}, "design": {"verification": "score"}},
            "conflicting-keys",
            ("reference", "exclude"),
        ),
        ({"flow": {"screened": 9, "excluded": {"Minors": 2}}}, "inconsistent-flow", ("flow",)),
        ({"flow": {"screened": 9, "eligible": 8}}, "inconsistent-flow", ("flow", "eligible")),
    ],
)
def test_mistakes_name_their_key(sections, expected_code, expected_key_path):
    diagnostic = get_only_diagnostic(analyze_rows, make_rows(), **sections)
    assert (diagnostic.code, diagnostic.key_path) == (expected_code, expected_key_path)
