import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import yaml
from data_helpers import get_only_diagnostic, list_diagnostics, load_file_cohort


def format_csv(cells):
    rows = (f"{index / 10},{'well' if index % 2 else 'ill'},{cell}" for index, cell in enumerate(cells))
    return "\n".join(["score,dx,x", *rows])


def parse_hint_setting(diagnostic):
    return yaml.safe_load(re.search(r"`(columns: .*?)`", diagnostic.hint)[1])


@pytest.mark.parametrize("sections", [{"subgroups": "x"}, {"participants": {"characteristics": "x"}}])
@pytest.mark.parametrize(
    ("cells", "code"),
    [([1, 2] * 3, -99), ([1, 2] * 10, 9), (["F", "M"] * 3, 9), (["S1", "S2"] * 3, 999), ([1, 2, *[999] * 9], 999)],
)
def test_code_among_categories_can_be_declared_missing_or_valid(load_csv, sections, cells, code):
    content = format_csv([*cells, code])
    diagnostic = get_only_diagnostic(load_csv, content, **sections)
    assert (diagnostic.code, diagnostic.location.column) == ("undeclared-missing-code", "x")
    for data, level_count in [(parse_hint_setting(diagnostic), 2), ({"columns": {"column": "x", "valid": code}}, 3)]:
        cohort = load_csv(content, data=data, **sections)
        (variable,) = cohort.variables.values() or [cohort.characteristics[0].variable]
        assert len(variable.levels) == level_count


@pytest.mark.parametrize("cells", [range(1, 11), [-1, 0, 1], [-1, 1], ["<8", 8, 9, "10+"], [97, 98, 99], ["NA", "EU"]])
def test_ordinary_categories_are_accepted(load_csv, cells):
    (variable,) = load_csv(format_csv([*cells] * 10), subgroups="x").variables.values()
    assert len(variable.levels) == len(cells)


@pytest.mark.parametrize("cell", ["Unknown", "N/A", "?", "-99"])
def test_declared_level_is_not_a_code(load_csv, cell):
    content = format_csv(["a", "b", cell])
    diagnostic = get_only_diagnostic(load_csv, content, subgroups="x")
    (variable,) = load_csv(content, data=parse_hint_setting(diagnostic), subgroups="x").variables.values()
    assert variable.values.tolist() == [0, 1, -1]
    (variable,) = load_csv(content, subgroups={"column": "x", "levels": ["a", "b", cell]}).variables.values()
    assert variable.values.tolist() == [0, 1, 2]


def test_value_label_decides_whether_a_category_is_a_code(tmp_path):
    frame = pd.DataFrame({"score": range(6), "dx": ["ill", "well"] * 3, "x": [1, 2, 1, 2, 3, 999]})
    labels = {"x": {1: "A", 2: "B", 3: "Refused", 999: "Other"}}
    pyreadstat.write_sav(frame, str(tmp_path / "data.sav"), variable_value_labels=labels)
    diagnostic = get_only_diagnostic(load_file_cohort, tmp_path / "data.sav", subgroups="x")
    assert (diagnostic.code, diagnostic.location.rows) == ("undeclared-missing-code", (5,))


@pytest.mark.parametrize(
    ("key", "code"), [("weight", 9999), ("weight", 99), ("count", 9999), ("cluster", -99), ("cluster", "unknown")]
)
def test_code_in_a_design_column_can_be_declared_valid(load_csv, key, code):
    content = format_csv([1, 2, 3, 2, 1, code])
    diagnostic = get_only_diagnostic(load_csv, content, data={key: "x"})
    assert (diagnostic.code, diagnostic.location.rows) == ("undeclared-missing-code", (7,))
    assert len(load_csv(content, data={key: "x", **parse_hint_setting(diagnostic)}).design.counts) == 6
    data = {key: "x", "columns": {"column": "x", "missing": code}}
    assert get_only_diagnostic(load_csv, content, data=data).code in {f"invalid-{key}", "missing-cluster"}


def test_counts_can_equal_a_missing_code_of_the_scores(load_csv):
    cohort = load_csv(format_csv([99, 9, 4, 888]), data={"count": "x", "missing": 9})
    assert cohort.design.counts.tolist() == [99, 9, 4, 888]


def test_column_code_does_not_apply_to_other_columns(load_csv):
    content = format_csv(range(30, 40)) + "\n99,ill,99"
    options = {"test": {"range": [0, 100]}, "participants": {"characteristics": "x"}}
    cohort = load_csv(content, data=parse_hint_setting(get_only_diagnostic(load_csv, content, **options)), **options)
    assert cohort.scores[0].values[-1] == 99
    assert np.isnan(cohort.characteristics[0].variable.values[-1])


def test_placeholder_date_is_a_code(load_csv):
    content = "score,dx,a,b\n2,ill,2026-01-01,2026-01-03\n1,well,2026-01-01,9999-12-31"
    participants = {"interval": {"index_date": "a", "reference_date": "b"}}
    data = parse_hint_setting(get_only_diagnostic(load_csv, content, participants=participants))
    (interval,) = load_csv(content, data=data, participants=participants).characteristics
    np.testing.assert_array_equal(interval.variable.values, [2, np.nan])


def test_declaration_for_an_unknown_column_is_located(load_csv):
    diagnostic = get_only_diagnostic(load_csv, format_csv("ab"), data={"columns": {"column": "y", "missing": 9}})
    assert (diagnostic.code, diagnostic.key_path) == ("unknown-column", ("data", "columns", 0, "column"))


@pytest.mark.parametrize("pair", [("a0B5", "a0b5"), ("01", "1"), ("1.1", "1.10"), ("1E3", "1000")])
def test_similar_cluster_ids_require_a_declaration(load_csv, pair):
    content = format_csv([*pair, "2", "2.0 "])
    diagnostic = get_only_diagnostic(load_csv, content, data={"cluster": "x"})
    assert diagnostic.code == "ambiguous-id"
    for data, count in [(parse_hint_setting(diagnostic), 3), ({"columns": {"column": "x", "exact": False}}, 2)]:
        assert len(set(load_csv(content, data={"cluster": "x", **data}).design.clusters)) == count


def test_participant_ids_can_differ_only_in_case(load_csv):
    content = format_csv(["a0B5", "a0b5", "01", "1", "1.1", "1.10"])
    diagnostic = get_only_diagnostic(load_csv, content, data={"id": "x"})
    assert diagnostic.code == "ambiguous-id"
    assert load_csv(content, data={"id": "x", **parse_hint_setting(diagnostic)}).design.counts.sum() == 6
    data = {"id": "x", "columns": {"column": "x", "exact": False}}
    assert {item.code for item in list_diagnostics(load_csv, content, data=data)} == {"duplicate-id"}
