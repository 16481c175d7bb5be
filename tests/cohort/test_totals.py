import pytest
from data_helpers import CLEAN_CSV, CLEAN_SCORES, get_only_diagnostic, list_diagnostics


@pytest.mark.parametrize(
    ("last_row", "expected_evidence"),
    [
        ("Total,1217,", '"Total"'),
        ("Mean cases,403,ill", '"Mean cases"'),
        (",1217,", "the sum or the mean"),
        (",202.83,", "the sum or the mean"),
    ],
)
def test_summary_row_is_rejected(load_csv, last_row, expected_evidence):
    diagnostic = get_only_diagnostic(load_csv, CLEAN_CSV + last_row)
    assert (diagnostic.code, diagnostic.location.rows) == ("totals-row", (8,))
    assert expected_evidence in diagnostic.message


def test_unlabeled_subtotal_of_counts_is_rejected(load_csv):
    content = "score,dx,n\n1,ill,2\n2,ill,5\n3,ill,9\n,ill,16\n1,well,7"
    diagnostic = get_only_diagnostic(load_csv, content, data={"count": "n"})
    assert (diagnostic.code, diagnostic.location.rows) == ("totals-row", (5,))


def test_initials_are_not_summary_labels(load_csv):
    content = CLEAN_CSV.replace("\n1,", "\nAB,").replace("\n2,", "\nCD,").replace("\n6,", "\nSD,")
    assert load_csv(content).scores[0].values.tolist() == CLEAN_SCORES


COUNT_TABLE = "score,dx,n\n1,ill,1\n2,ill,1\n3,ill,2\n1,well,9\n2,well,3\n3,well,1\n"


@pytest.mark.parametrize(
    ("rows", "expected_rows"),
    [(",ill,4\n,well,13", [(8,), (9,)]), (",,17", [(8,)]), (",ill,2\n,,19", [(9,)]), ("Total,ill,4", [(8,)])],
)
def test_totals_of_a_count_table_are_rejected(load_csv, rows, expected_rows):
    diagnostics = list_diagnostics(load_csv, COUNT_TABLE + rows, data={"count": "n"})
    assert [(item.code, item.location.rows) for item in diagnostics] == [("totals-row", row) for row in expected_rows]


@pytest.mark.parametrize(
    ("rows", "expected_total"), [(",ill,4", 21), (",ill,4\n,well,2", 23), ("NA,ill,4\nNA,well,13", 34)]
)
def test_count_of_unscored_participants_can_equal_a_sum(load_csv, rows, expected_total):
    assert load_csv(COUNT_TABLE + rows, data={"count": "n"}).design.counts.sum() == expected_total


def test_total_of_a_wide_table_equals_the_sum_in_both_columns(load_csv):
    content, options = "score,a,b\n1,1,5\n2,4,2\n,{},7", {"data": {"case_count": "a", "control_count": "b"}}
    options["reference"] = {"column": None, "positive": None}
    assert get_only_diagnostic(load_csv, content.format(5), **options).code == "totals-row"
    assert load_csv(content.format(2), **options).design.counts.sum() == 21


def test_total_over_strata_is_rejected(load_csv):
    content = "site,score,dx,n\nA,1,ill,2\nA,0,well,3\nB,1,ill,4\nB,0,well,1\nTotal,1,ill,6\nTotal,0,well,4"
    assert [item.location.rows for item in list_diagnostics(load_csv, content, data={"count": "n"})] == [(6,), (7,)]


@pytest.mark.parametrize("category", ["Total hip replacement", "Subtotal colectomy", "Median nerve", "Average risk"])
@pytest.mark.parametrize("diagnosis", ["ill", ""])
def test_category_that_starts_with_a_summary_word_is_data(load_csv, category, diagnosis):
    content = f"procedure,score,dx\nL4 fusion,3,ill\nC5 fusion,1,well\nBiopsy,2,well\n{category},5,{diagnosis}"
    assert len(load_csv(content).design.counts) == 4


@pytest.mark.parametrize("label", ["Total", "Total (n = 3)", "Mean of all patients", "North Total"])
def test_summary_label_among_categories_can_be_declared_valid(load_csv, label):
    content = f"site,score,dx\nNorth,3,ill\nNorth,1,well\nSouth,2,well\n{label},5,"
    assert get_only_diagnostic(load_csv, content).code == "totals-row"
    assert len(load_csv(content, data={"columns": {"column": "site", "valid": label}}).design.counts) == 4


@pytest.mark.parametrize("rows", ["3.83,", "23,\n3.83,", "3.83,\n2.32,"])
def test_unlabeled_summary_rows_are_rejected_without_an_id_column(load_csv, rows):
    content = "score,dx\n3,ill\n5,ill\n7,ill\n1,well\n2,well\n5,well\n" + rows
    assert get_only_diagnostic(load_csv, content).location.rows == (8,)


def test_participant_can_have_the_mean_score(load_csv):
    assert len(load_csv("dx,score\nill,0.003\nill,0.005\nwell,0.001\nwell,0.002\n,0.004").design.counts) == 5
