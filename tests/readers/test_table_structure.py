"""Which rows of a text file or a worksheet are headings, participants and footnotes. All data are simulated."""

import csv
import io
import random

import pytest
import xlsxwriter
from data_helpers import CLEAN_CSV, get_only_diagnostic, list_diagnostics, load_file_cohort, write_data_file

from rocreport.readers.files import read_sheet

SCORES = ["3", "5", "6", "1", "2", "4"]
DIAGNOSES = ["ill"] * 3 + ["well"] * 3
DATA_ROWS = [[f"P{index}", int(score), 7, DIAGNOSES[index]] for index, score in enumerate(SCORES)]


def format_rows(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


@pytest.fixture(params=["csv", "xlsx"])
def write_table(request, tmp_path):
    def write(rows, merged_ranges=()):
        if request.param == "csv":
            return write_data_file(tmp_path, format_rows(rows))
        with xlsxwriter.Workbook(path := tmp_path / "data.xlsx") as workbook:
            worksheet = workbook.add_worksheet()
            for merged_range in merged_ranges:
                worksheet.merge_range(merged_range, "")
            for index, row in enumerate(rows):
                worksheet.write_row(index, 0, row)
        return path

    return write


def list_cells(sheet):
    return [sheet.columns[name].list_texts() for name in ("score", "dx")]


@pytest.mark.parametrize(
    "last_row",
    [
        ["source unknown", "", 9, ""],
        ["*P7", "", "<0.5", ""],
        ["note: hemolyzed", "", 9, ""],
        ["*P7", "well", "", ""],
        ["", "source not found", "", ""],
        ["* retested", "", "void", ""],
    ],
)
def test_last_row_with_a_score_or_a_diagnosis_is_a_participant(write_table, last_row):
    rows = [["name", "dx", "score", "site"], *([name, dx, score, "A"] for name, score, _, dx in DATA_ROWS), last_row]
    path = write_table([*rows, [], ["Source: simulated records", "", "", ""], ["* measured twice", "", "", ""]])
    reference = {"column": "dx", "positive": "ill", "negative": ["well", "source not found"]}
    sheet = load_file_cohort(path, {"inconclusive": ["void", "<0.5"]}, reference=reference).sheet
    assert (sheet.row_numbers[-1], sheet.layout.footnote_rows) == (8, (10, 11))


def test_incomplete_last_row_with_a_score_is_rejected(tmp_path):
    path = write_data_file(tmp_path, CLEAN_CSV + "*7,4\n")
    assert get_only_diagnostic(load_file_cohort, path).code == "wrong-field-count"


UNBALANCED_QUOTE_FILES = {
    "last column": 'score,dx,note\n3,ill,\n5,ill,"tired\n6,ill,\n1,well,lump of 2"\n4,well,\n',
    "adjacent rows": 'score\tdx\tnote\n3\till\t\n5\till\t"tired\n1\twell\t2"\n4\twell\t\n',
    "middle column": 'score;note;dx\n3;;ill\n5;"tired;ill\n1;2";well\n4;;well\n',
    "first column": 'note,score,dx\n,3,ill\n"tired,5,ill\n2",1,well\n,4,well\n',
    "no score": 'score,dx,note\n3,ill,\n5,ill,"tired\n,well,2"\n4,well,\n',
    "different columns": 'a,score,dx,b\n,3,ill,\n,5,ill,"tired\n,6,ill,\n2",1,well,\n,4,well,\n',
    "padded delimiters": 'score, dx, note\n3, ill, a\n5, ill, "tired\n1, well, 2"\n4, well, b\n',
}


@pytest.mark.parametrize("name", UNBALANCED_QUOTE_FILES)
def test_unbalanced_quotes_that_enclose_rows_are_rejected(tmp_path, name):
    diagnostic = get_only_diagnostic(load_file_cohort, write_data_file(tmp_path, UNBALANCED_QUOTE_FILES[name]))
    assert (diagnostic.code, diagnostic.location.rows) == ("invalid-quoting", (3,))


@pytest.mark.parametrize("delimiter", ",;\t")
def test_multiline_cells_are_read_in_any_column(tmp_path, delimiter):
    generator = random.Random(11)
    lines = ["fever, cough, rash", "12, High Street, Leeds", "5", "", 'lump of 2"', "ill", "a; b; c", "1, 2, 3", "x,y"]
    for _ in range(40):
        rows = [["score", "dx"], *map(list, zip(SCORES, DIAGNOSES, strict=True))]
        column_index = generator.randrange(3)
        for row in rows:
            row.insert(column_index, "\n".join(generator.choices(lines, k=generator.randint(1, 4))))
        rows[0][column_index] = "free\ntext"
        path = write_data_file(tmp_path, format_rows(rows, delimiter=delimiter))
        assert list_cells(read_sheet(path, None, ["score", "dx"])) == [SCORES, DIAGNOSES]


def format_lines(header, row_template):
    rows = (row_template.format(index + 1, SCORES[index], DIAGNOSES[index], "abcdef"[index]) for index in range(6))
    return "\n".join([header, *rows, ""])


SURPLUS_FIELD_FILES = {
    "default write.table": ('"score" "dx"', '"{0}" {1} "{2}"'),
    "escaped quotes": ('"note" "score" "dx"', r'"{0}" "2\" lump, \"hard\"" {1} "{2}"'),
    "escaped quote before a delimiter": ('"note","score","dx"', r'"{0}","2\", hard",{1},"{2}"'),
    "text row names": ('"score";"dx"', '"{3}";{1};"{2}"'),
    "empty last column": ('"age"\t"score"\t"dx"\t"note"', '"{0}"\t40\t{1}\t"{2}"\t'),
    "unquoted row names": ("score\tdx", "{0}\t{1}\t{2}"),
    "unquoted row names and an empty last column": ("age\tscore\tdx\tnote", "{0}\t40\t{1}\t{2}\t"),
    "trailing delimiter": ("patient,score,dx,age", "{0},{1},{2},40,"),
    "trailing delimiter and quoted identifiers": ('"patient","score","dx","age"', '"{0}",{1},"{2}",40,'),
    "backslash before a closing quote": ("path,score,dx", r'"C:\{3}\",{1},{2}'),
}


@pytest.mark.parametrize("name", SURPLUS_FIELD_FILES)
def test_row_names_and_trailing_delimiters_shift_no_column(tmp_path, name):
    path = write_data_file(tmp_path, format_lines(*SURPLUS_FIELD_FILES[name]))
    assert list_cells(load_file_cohort(path).sheet) == [SCORES, DIAGNOSES]


def test_default_write_table_output_is_read_without_a_config(tmp_path):
    path = write_data_file(tmp_path, format_lines(*SURPLUS_FIELD_FILES["escaped quotes"]))
    sheet = read_sheet(path, None, None)
    assert list_cells(sheet) == [SCORES, DIAGNOSES]
    assert sheet.columns["note"].list_texts()[0] == '2" lump, "hard"'


@pytest.mark.parametrize(
    ("header", "row_template"),
    [
        ("score,dx", "{0},5,{2}"),  # an unquoted decimal comma
        ("id\tscore\tdx", "{0}\t{1}\t{2}\tx"),  # no last heading
        ('"name","score","dx"', '"{3}",{1},"{2}",9'),
        ("first\tdx\tscore\tnote", "{0}\t{2}\t{2}\t{1}\t"),  # both alignments have diagnoses
    ],
)
def test_surplus_field_without_evidence_of_row_names_is_rejected(tmp_path, header, row_template):
    path = write_data_file(tmp_path, format_lines(header, row_template))
    assert {diagnostic.code for diagnostic in list_diagnostics(load_file_cohort, path)} == {"wrong-field-count"}


HEADINGS = ["id", "score", "age", "dx"]
QUESTIONS = ["Response ID", "How often,\nif ever?", "Your age", "Interview result"]
IMPORT_IDS = [f'{{"ImportId":"QID{number}"}}' for number in range(4)]


@pytest.mark.parametrize(
    ("rows", "expected_rows"),
    [
        ([QUESTIONS, IMPORT_IDS], [2, 3]),
        ([["id", *QUESTIONS[1:]], IMPORT_IDS], [2, 3]),
        ([QUESTIONS], [2]),
        ([IMPORT_IDS], [2]),
        ([["", "mg/L", "", ""]], [2]),
    ],
)
def test_description_rows_are_rejected_until_they_are_skipped(write_table, rows, expected_rows):
    path = write_table([HEADINGS, *rows, *DATA_ROWS])
    diagnostic = get_only_diagnostic(load_file_cohort, path)
    assert (diagnostic.code, diagnostic.location.rows) == ("extra-heading-row", (2,))
    assert diagnostic.hint == f"Under data, add `skip_rows: {expected_rows}`."
    assert list_cells(load_file_cohort(path, data={"skip_rows": expected_rows}).sheet) == [SCORES, DIAGNOSES]
    assert list(read_sheet(path, None, None).layout.skipped_rows) == expected_rows


@pytest.mark.parametrize(
    "first_row", [["P9", "not done", "", "pending"], ["", "NA", "#N/A", "."], ["", "ND", "", ""], ["", "ND", "", "ill"]]
)
def test_first_participant_without_a_score_is_not_a_description_row(write_table, first_row):
    assert read_sheet(write_table([HEADINGS, first_row, *DATA_ROWS]), None, ["score", "dx"]).row_numbers[0] == 2


def test_skip_rows_applies_above_within_and_below_the_table(write_table):
    path = write_table([["score", "dx"], HEADINGS, *DATA_ROWS[:2], ["Ward B"], *DATA_ROWS[2:], ["Total", 21, 42, ""]])
    sheet = load_file_cohort(path, data={"skip_rows": [1, 5, 10]}).sheet
    assert (list_cells(sheet), sheet.row_numbers.tolist()) == ([SCORES, DIAGNOSES], [3, 4, 6, 7, 8, 9])


def test_skip_rows_is_rejected_for_a_typed_format(tmp_path):
    path = write_data_file(tmp_path, b"", "data.sav")
    assert get_only_diagnostic(load_file_cohort, path, data={"skip_rows": 2}).key_path == ("data", "skip_rows")


@pytest.mark.parametrize(
    ("header_rows", "names"),
    [
        ([["id", "Markers", "", "dx"], ["", "score", "other", ""]], ["score", "dx"]),
        ([["id", "Markers", "", "dx"], ["", "score", "other", ""]], ["Markers score", "dx"]),
        ([["id", "Visit", "", "dx"], ["", 1, 2, ""]], ["Visit 1", "dx"]),
    ],
)
def test_headings_merged_over_two_rows_are_read(write_table, header_rows, names):
    path = write_table([["Simulated study"], *header_rows, *DATA_ROWS], ["A2:A3", "B2:C2", "D2:D3"])
    assert [column.list_texts() for column in read_sheet(path, None, names).columns.values()] == [SCORES, DIAGNOSES]


@pytest.mark.parametrize("requested_columns", [["score", "dx"], None])
def test_subheadings_of_unused_columns_are_not_a_participant(write_table, requested_columns):
    rows = [["score", "dx", "Pressure", ""], ["", "", "systolic", "diastolic"]]
    rows += [[score, dx, 120, 80] for _, score, _, dx in DATA_ROWS]
    sheet = read_sheet(write_table(rows, ["A1:A2", "B1:B2", "C1:D1"]), None, requested_columns)
    assert list_cells(sheet) == [SCORES, DIAGNOSES]
    assert list(sheet.columns) == (requested_columns or ["score", "dx", "systolic", "diastolic"])


def test_diagnosis_that_equals_its_heading_is_data(write_table):
    path = write_table([["score", "ill"], ["", "ill"], [2, "well"], [3, "ill"]])
    assert read_sheet(path, None, ["score", "ill"]).row_numbers.tolist() == [2, 3, 4]
