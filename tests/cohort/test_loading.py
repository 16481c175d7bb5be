import pytest
from data_helpers import CLEAN_CSV, get_only_diagnostic, list_diagnostics, load_file_cohort, write_data_file
from helpers import make_frame

from rocreport.common.diagnostics import SourceLocation


def test_all_columns_are_reported_together_and_long_lists_are_truncated(load_csv):
    rows = "".join(f"1,text{index},well\n" for index in range(40))
    diagnostics = list_diagnostics(load_csv, CLEAN_CSV + "7,3,maybe\n" + rows, data={"id": "id"})
    expected_codes = ["unknown-reference-value", *["invalid-number"] * 6, "duplicate-id"]
    assert [diagnostic.code for diagnostic in diagnostics] == expected_codes
    assert diagnostics[6].message == "35 more values are invalid."
    assert (diagnostics[7].location.rows, diagnostics[7].location.omitted_row_count) == ((2, 9, 10, 11, 12), 36)


def test_workbook_location_has_the_sheet_and_the_displayed_row_number(tmp_path):
    path = tmp_path / "data.xlsx"
    make_frame([3, 5], [1, "two"]).to_excel(path, startrow=4, startcol=2)
    diagnostic = get_only_diagnostic(load_file_cohort, path)
    assert diagnostic.location == SourceLocation(file=str(path), sheet="Sheet1", rows=(9,), column="score")
    assert str(diagnostic).startswith(f'{path}, sheet "Sheet1", row 9, column "score": "two" is not a number.')


@pytest.mark.parametrize(
    ("sections", "key_path"),
    [
        ({"test": {"column": "x"}}, ("tests", 0, "column")),
        ({"reference": {"column": "x"}}, ("reference", "column")),
        ({"data": {"weight": "x"}}, ("data", "weight")),
        ({"subgroups": ["id", "x"]}, ("subgroups", 1, "column")),
        ({"participants": {"characteristics": ["id", "x"]}}, ("participants", "characteristics", 1, "column")),
        ({"participants": {"severity": {"column": "x"}}}, ("participants", "severity", "column")),
    ],
)
def test_unknown_column_names_its_config_key(load_csv, sections, key_path):
    diagnostic = get_only_diagnostic(load_csv, CLEAN_CSV, **sections)
    assert (diagnostic.code, diagnostic.key_path, diagnostic.location.column) == ("unknown-column", key_path, "x")


def test_missing_file_and_unknown_sheet_name_their_config_keys(tmp_path):
    path = tmp_path / "data.xlsx"
    assert get_only_diagnostic(load_file_cohort, path).key_path == ("data", "file")
    make_frame([3], [1]).to_excel(path)
    assert get_only_diagnostic(load_file_cohort, path, data={"sheet": "Other"}).key_path == ("data", "sheet")


def test_key_path_of_a_further_sample_starts_with_its_key(load_csv, tmp_path):
    path = write_data_file(tmp_path, CLEAN_CSV.replace("ill", "yes"), "second.csv")
    diagnostic = get_only_diagnostic(load_csv, CLEAN_CSV, second_sample={"data": path})
    assert (diagnostic.location.file, diagnostic.key_path) == (str(path), ("second_sample", "reference", "positive"))


def test_group_without_scores_is_rejected(load_csv):
    diagnostic = get_only_diagnostic(load_csv, "score,dx\n,ill\n2,well")
    assert (diagnostic.code, diagnostic.location.column) == ("no-scored-cases", "score")
