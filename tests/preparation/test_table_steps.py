"""`select`, `pivot`, `collapse` and `join`, on simulated exports."""

import numpy as np
import pandas as pd
import pytest
from data_helpers import get_only_diagnostic, load_file_cohort, load_frame_cohort, write_data_file

from rocreport.common.diagnostics import format_key_path

PIVOT = {"id": "id", "pivot": {"names": "analyte", "values": "result"}}
DIAGNOSES = "id,dx\n1,ill\n2,ill\n3,well\n4,well\n"
SCORES = "id,score\n1,5\n2,6\n3,1\n4,2\n"
REDCAP = (
    "record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,score,dx\n"
    "1,baseline,,,9,\n1,interview,,,,ill\n1,interview,drugs,1,,\n2,baseline,,,3,\n2,interview,,,,well\n"
    "3,baseline,,,7,\n4,interview,,,,ill\n"
)


@pytest.fixture
def load_table(tmp_path):
    def load_table(content, data, test=None, **sections):
        return load_file_cohort(write_data_file(tmp_path, content), test, data, **sections)

    return load_table


@pytest.fixture
def load_joined(tmp_path, load_table):
    def load_joined(main, joined, data=None, **join):
        entry = {"file": write_data_file(tmp_path, joined, "joined.csv"), "by": "id", **join}
        return load_table(main, {"join": [entry], **(data or {})})

    return load_joined


def list_scores(cohort):
    return [None if np.isnan(value) else value for value in cohort.scores[0].values.tolist()]


def list_cells(cohort, name):
    return cohort.sheet.columns[name].list_texts()


def list_step_warnings(cohort):
    return [warning.code for step in cohort.preparation for warning in step.warnings]


def test_select_retains_row_numbers_and_does_not_validate_other_rows(load_table):
    cohort = load_table("visit,score,dx\n1,5,ill\n2,oops,maybe\n1,2,well\n,9,ill\n", {"select": "visit == 1"})
    assert (list_scores(cohort), cohort.sheet.row_numbers.tolist()) == ([5, 2], [2, 4])
    assert list_step_warnings(cohort) == ["selection-undetermined"]


def test_empty_selection_summarizes_the_column(load_table):
    diagnostic = get_only_diagnostic(load_table, "visit,score,dx\n1,5,ill\n2,2,well\n", {"select": "visit > 2"})
    assert diagnostic.text == "no row satisfies this condition. Correct it: visit has 1 (1), 2 (1)."


def test_pivot_retains_limits_decimal_commas_and_participant_columns(load_table):
    content = (
        "id;dx;analyte;result\n1;ill;Score;1,250\n1;;note;see text\n2;well;score;<0,05\n3;well;note;x\n4;ill;SCORE;7\n"
    )
    cohort = load_table(content, PIVOT)
    assert list_scores(cohort) == pytest.approx([1.25, 0.05, None, 7])
    assert [limit.text for limit in cohort.scores[0].scale.limits] == ["<0.05"]
    assert list_cells(cohort, "dx") == ["ill", "well", "well", "ill"]


def test_pivoted_cell_error_names_its_source_row(load_table):
    content = "id,dx,analyte,result\n1,ill,other,1\n2,well,score,2\n1,ill,score,hemolyzed\n"
    assert get_only_diagnostic(load_table, content, PIVOT).location.rows == (4,)


@pytest.mark.parametrize(
    ("row", "code", "rows"),
    [
        ("1,ill,score,6", "conflicting-values", (2, 4)),
        ("1,well,other,6", "conflicting-values", (2, 4)),
        (",ill,score,6", "missing-id", (4,)),
        ("3,ill,,6", "unnamed-value", (4,)),
        ("01,ill,other,6", "ambiguous-id", ()),
    ],
)
def test_pivot_rejects_ambiguous_rows(load_table, row, code, rows):
    content = f"id,dx,analyte,result\n1,ill,score,5\n2,well,score,2\n{row}\n"
    diagnostic = get_only_diagnostic(load_table, content, PIVOT)
    assert (diagnostic.code, diagnostic.location.rows) == (code, rows)


def test_misspelled_analyte_is_suggested(load_table):
    diagnostic = get_only_diagnostic(load_table, "id,dx,analyte,result\n1,ill,scores,5\n", PIVOT)
    assert (diagnostic.key_path, diagnostic.message) == (
        ("tests", 0, "column"),
        'no column has this name. Did you mean "scores"?',
    )


def test_missing_codes_of_the_values_column_apply_before_the_pivot(load_table):
    content = "id,dx,analyte,result\n1,ill,score,void\n1,ill,score,5\n2,well,score,2\n"
    cohort = load_table(content, PIVOT | {"columns": [{"column": "result", "missing": "void"}]})
    assert list_scores(cohort) == [5, 2]


@pytest.mark.parametrize("keep", ["first", "last", "min", "max", "mean"])
@pytest.mark.parametrize("seed", range(3))
def test_pivot_and_collapse_equal_pandas(keep, seed):
    rng = np.random.default_rng(seed)
    ids = rng.integers(40, size=300)
    frame = pd.DataFrame(
        {
            "id": ids,
            "dx": np.where(ids % 2, "ill", "well"),
            "day": rng.permutation(300),
            "analyte": rng.choice(["score", "other"], 300),
            "result": np.where(rng.random(300) < 0.3, np.nan, rng.normal(size=300).round(2)),
        }
    )
    collapse = {"keep": keep, "order": "day" if keep in ("first", "last") else None}
    cohort = load_frame_cohort(frame, data=PIVOT | {"collapse": collapse})
    expected = frame[frame.analyte == "score"].sort_values("day").groupby("id").result.agg(keep)
    np.testing.assert_allclose(cohort.scores[0].values, expected.reindex(frame.id.unique()), atol=1e-11)
    assert cohort.design.is_case.tolist() == (frame.id.unique() % 2 == 1).tolist()


def test_collapse_orders_by_date_and_time(load_table):
    content = (
        "id,drawn,score,dx\nA,2026/1/10 9:05,1,ill\nA,2026-01-10 14:00,2,ill\nA,2026-01-09,3,ill\n"
        "A,2026-02-01,NA,ill\nB,,4,well\n"
    )
    assert list_scores(load_table(content, {"id": "id", "collapse": {"keep": "last", "order": "drawn"}})) == [2, 4]


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ("A,1,5,ill\nA,1,6,ill", "tied-order"),
        ("A,1,5,ill\nA,,6,ill", "tied-order"),
        ("A,1,5,ill\nA,early,6,ill", "invalid-order"),
    ],
)
def test_collapse_rejects_an_order_that_does_not_decide(load_table, rows, code):
    data = {"id": "id", "collapse": {"keep": "first", "order": "day"}}
    assert get_only_diagnostic(load_table, f"id,day,score,dx\n{rows}\nB,1,2,well\n", data).code == code


def test_collapse_accepts_ties_that_do_not_matter(load_table):
    content = "id,day,score,dx\nA,1,5,ill\nA,1,5.0,ill\nA,2,6,ill\nA,2,7,ill\nB,1,2,well\n"
    assert list_scores(load_table(content, {"id": "id", "collapse": {"keep": "first", "order": "day"}})) == [5, 2]


def test_first_does_not_depend_on_row_order(load_table):
    content = "id,score,dx\nA,5,ill\nA,6,ill\nB,2,well\n"
    assert "collapse.order" in get_only_diagnostic(load_table, content, {"id": "id", "collapse": "first"}).hint


def test_extremes_rank_limits_and_skip_codes(load_table):
    content = "id,score,dx\nA,<0.5,ill\nA,3,ill\nA,999,ill\nB,failed,well\nB,2,well\nC,failed,well\n"
    test = {"missing": 999, "inconclusive": "failed"}
    cells = [list_cells(load_table(content, {"id": "id", "collapse": keep}, test), "score") for keep in ("min", "max")]
    assert cells == [["<0.5", "2", "failed"], ["3", "2", "failed"]]
    assert get_only_diagnostic(load_table, content, {"id": "id", "collapse": "mean"}, test).code == "censored-mean"


def test_mean_does_not_absorb_an_undeclared_code(load_table):
    content = "id,score,dx\n" + "".join(f"{index // 2},{index},ill\n" for index in range(20)) + "0,-999,ill\nB,2,well\n"
    assert get_only_diagnostic(load_table, content, {"id": "id", "collapse": "mean"}).code == "undeclared-missing-code"


def test_maximum_of_a_diagnosis_must_be_requested(load_table):
    content, reference = "id,score,dx\nA,5,0\nA,6,1\nB,2,0\n", {"positive": 1}
    diagnostic = get_only_diagnostic(load_table, content, {"id": "id", "collapse": "max"}, reference=reference)
    assert (diagnostic.code, diagnostic.location.column) == ("conflicting-values", "dx")
    collapse = {"keep": "min", "columns": [{"column": "dx", "keep": "max"}]}
    cohort = load_table(content, {"id": "id", "collapse": collapse}, reference=reference)
    assert (list_scores(cohort), list_cells(cohort, "dx")) == ([5, 2], ["1", "0"])


def test_identifier_in_a_sequence_is_not_a_missing_code(load_table):
    cohort = load_table("id,score,dx\n98,5,ill\n99,2,well\n", {"id": "id", "missing": 99, "collapse": "only"})
    assert list_scores(cohort) == [5, 2]


def test_redcap_message_names_the_keys_that_combine_a_record(load_table):
    with pytest.raises(ValueError, match="`id: record_id` and `collapse: only`"):
        load_table(REDCAP, {})
    cohort = load_table(REDCAP, {"id": "record_id", "collapse": "only"})
    assert (list_scores(cohort), list_cells(cohort, "dx")) == ([9, 3, 7, None], ["ill", "well", "", "ill"])


def test_selection_is_joined_to_another_selection_of_the_same_file(load_table):
    join = {"select": 'redcap_event_name == "interview"', "collapse": "only", "columns": ["dx"]}
    cohort = load_table(REDCAP, {"id": "record_id", "select": 'redcap_event_name == "baseline"', "join": [join]})
    assert (list_scores(cohort), list_cells(cohort, "dx")) == ([9, 3, 7], ["ill", "well", ""])
    assert list_step_warnings(cohort) == ["join-unmatched", "join-unused"]


def test_self_join_renames_a_column_of_a_dataframe():
    frame = pd.DataFrame({"id": [1, 2, 2, 1], "visit": [1, 1, 2, 2], "x": [1, 2, 3, 4], "dx": ["ill", "well", "", ""]})
    join = {"select": "visit == 2", "columns": [{"column": "x", "rename": "score"}]}
    assert list_scores(load_frame_cohort(frame, data={"id": "id", "select": "visit == 1", "join": [join]})) == [4, 3]


@pytest.mark.parametrize("seed", range(3))
def test_join_equals_a_pandas_left_join(load_joined, seed):
    rng = np.random.default_rng(seed)
    main = pd.DataFrame({"id": rng.permutation(60)[:40], "dx": ["ill", "well"] * 20})
    joined = pd.DataFrame({"id": rng.permutation(60)[:40], "score": rng.normal(size=40).round(2)})
    cohort = load_joined(main.to_csv(index=False), joined.to_csv(index=False))
    np.testing.assert_array_equal(cohort.scores[0].values, main.merge(joined, "left", "id").score)
    step = cohort.preparation[-1]
    assert step.unmatched_rows.tolist() == (np.flatnonzero(~main.id.isin(joined.id)) + 2).tolist()
    assert step.unused_rows.tolist() == (np.flatnonzero(~joined.id.isin(main.id)) + 2).tolist()


def test_join_matches_padded_text_to_workbook_numbers(tmp_path, load_table):
    pd.DataFrame({"MRN": [2, 1], "dx": ["well", "ill"]}).to_excel(tmp_path / "charts.xlsx", index=False)
    join = {"file": tmp_path / "charts.xlsx", "by": "id", "id": "MRN"}
    assert list_cells(load_table("id,score\n01,5\n 002,2\n", {"join": [join]}), "dx") == ["ill", "well"]


def test_joined_file_has_its_own_decimal_mark(load_joined):
    cohort = load_joined(DIAGNOSES, "id;score\n1;1,250\n2;2,500\n3;1,125\n4;1,375\n", {"decimal": "point"})
    assert list_scores(cohort) == [1.25, 2.5, 1.125, 1.375]


def test_joined_cell_error_names_its_own_file_and_row(load_joined):
    location = get_only_diagnostic(load_joined, DIAGNOSES, "id,score\n4,1\n3,2\n2,5\n1,oops\n").location
    assert (location.file.endswith("joined.csv"), location.rows) == (True, (5,))


def test_blank_identifiers_do_not_match_each_other(load_joined):
    assert list_scores(load_joined(f"{DIAGNOSES},ill\n", f"{SCORES},9\n")) == [5, 6, 1, 2, None]


def test_join_matches_several_columns(load_joined):
    cohort = load_joined(
        "id,eye,dx\n1,L,ill\n1,R,well\n2,L,well\n",
        "id,eye,score\n2,l,3\n1,r,2\n1,l,7\n",
        {"cluster": "id"},
        by=["id", "eye"],
    )
    assert list_scores(cohort) == [7, 2, 3]


def test_rows_outside_the_selection_are_not_reported_as_unused(load_joined):
    assert list_step_warnings(load_joined(DIAGNOSES, SCORES, {"select": "id > 1"})) == []


@pytest.mark.parametrize(
    ("main", "joined", "code"),
    [
        (DIAGNOSES, f"{SCORES}2,7\n", "duplicate-join-id"),
        (f"{DIAGNOSES}2,ill\n", SCORES, "duplicate-id"),
        (DIAGNOSES, "id,score\nP1,5\nP2,6\n", "no-matching-id"),
        (f"{DIAGNOSES}P-05,ill\n", f"{SCORES}P5,7\n", "ambiguous-id"),
        (DIAGNOSES, "id,score,dx\n1,5,well\n", "ambiguous-column"),
    ],
)
def test_join_rejects_what_it_cannot_match(load_joined, main, joined, code):
    diagnostic = get_only_diagnostic(load_joined, main, joined)
    assert (diagnostic.code, format_key_path(diagnostic.key_path)) == (code, "data.join[1]")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"collapse": "max"}, "collapse requires `id`"),
        ({"id": "id", "collapse": "max", "count": "n"}, "cannot be used with a column of counts"),
        ({"id": "id", "collapse": {"keep": "max", "order": "id"}}, "`order` applies only to first and last"),
        ({"id": "id", "collapse": {"keep": "max", "columns": {"column": "scor", "keep": "min"}}}, "Did you mean"),
        ({"join": "other.csv"}, "has no `by`"),
        ({"id": "id", "join": {"select": "score > 1"}}, "joins the main file to itself"),
        ({"id": "id", "join": {"file": "absent.csv"}}, r"data.join\[1\].file"),
        ({"cells": "Sheet1!A1:B5"}, "belongs under `sheet`"),
        ({"select": "ratio > 1"}, "only the file's own columns"),
    ],
)
def test_invalid_keys_are_rejected(load_table, data, message):
    with pytest.raises(ValueError, match=message):
        load_table("id,score,dx\n1,5,ill\n2,2,well\n", data)


@pytest.mark.parametrize("name", ["data.xlsx", "data.csv"])
@pytest.mark.parametrize("title_row_count", [0, 150])
def test_cells_selects_one_of_several_tables(tmp_path, name, title_row_count):
    rows = [["title", *[""] * 5]] * title_row_count + [
        ["score", "dx", "", "score", "dx", "note"],
        [1, "ill", "", 7, "ill", "x"],
        [2, "well", "", 3, "well", "y"],
        [3, "ill", "", "", "", "z"],
        ["Total", "", "", 10, "", ""],
    ]
    frame, path = pd.DataFrame(rows), tmp_path / name
    (frame.to_excel if name.endswith("xlsx") else frame.to_csv)(path, index=False, header=False)
    cohort = load_file_cohort(path, data={"cells": f"$d${title_row_count + 1}:E{title_row_count + 4}"})
    assert list_scores(cohort) == [7, 3]
    assert cohort.sheet.row_numbers.tolist() == [title_row_count + 2, title_row_count + 3]
    assert cohort.sheet.columns["score"].number == 4
