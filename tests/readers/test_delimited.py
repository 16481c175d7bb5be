import tracemalloc

import pytest
from data_helpers import CLEAN_CSV, get_only_diagnostic, list_diagnostics, write_data_file

from rocreport.common import limits
from rocreport.readers import grid
from rocreport.readers.files import read_sheet

EXPECTED_CELLS = {"score": ["3.5", "5.25", "1200", "1.5", "2", "4.75"], "dx": ["ill"] * 3 + ["well"] * 3}


@pytest.fixture
def read_csv(tmp_path):
    return lambda content, columns=("score", "dx"): read_sheet(write_data_file(tmp_path, content), None, columns)


def get_cells(sheet):
    return {name: column.list_texts() for name, column in sheet.columns.items()}


EQUIVALENT_FILES = {
    "CRLF line endings": CLEAN_CSV.replace("\n", "\r\n"),
    "CR line endings": CLEAN_CSV.replace("\n", "\r"),
    "byte order mark": CLEAN_CSV.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "Windows-1252 with a title": ("Étude 2026;;\r\n;;\r\n" + CLEAN_CSV.replace(",", ";")).encode("cp1252"),
    "sep line": "sep=;\n" + CLEAN_CSV.replace(",", ";"),
    "vertical bars": CLEAN_CSV.replace(",", "|"),
    "spaces": CLEAN_CSV.replace(",", "   "),
    "title that contains the column names": "Table of score and dx, 2026\n\n" + CLEAN_CSV,
    "blank rows": CLEAN_CSV.replace("\n3", "\n\n,,\n , ,\n3") + "\n\n",
    "row of invisible characters": CLEAN_CSV.replace("\n3", "\n\u200b,,\n3"),
    "last row of invisible characters": CLEAN_CSV + "\ufeff\n",
    "case and spaces in headings": CLEAN_CSV.replace("score,dx", " Score\xa0, DX "),
    "trailing delimiters": CLEAN_CSV.replace("l\n", "l,\n"),
    "source footnote": CLEAN_CSV + "\nSource: the laboratory system,,\n",
    "short footnotes and a DOS end-of-file character": CLEAN_CSV + "Source: clinic, 2024\nn=6\n\x1a",
    "line break in an unused cell": CLEAN_CSV.replace("\n2,", '\n"two\nlines",'),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_equivalent_files_give_the_same_cells(read_csv, name):
    assert get_cells(read_csv(EQUIVALENT_FILES[name])) == EXPECTED_CELLS


def test_layout_and_row_numbers_refer_to_the_file(read_csv):
    sheet = read_csv("Title\n\nscore;dx\n1;ill\n\n2;well\n\nNote: simulated\nExported from the clinic database\n")
    assert (sheet.layout.header_row, sheet.layout.delimiter, sheet.layout.footnote_rows) == (3, ";", (8, 9))
    assert sheet.row_numbers.tolist() == [4, 6]


def test_header_row_is_inferred_without_requested_columns(read_csv):
    sheet = read_csv("Simulated export,2026\n" + CLEAN_CSV, None)
    assert (list(sheet.columns), sheet.layout.header_row) == (["id", "score", "dx"], 2)


def test_exact_heading_precedes_a_case_insensitive_match(read_csv):
    assert get_cells(read_csv("Score,score,dx\n1,2,ill"))["score"] == ["2"]


INVALID_FILES = {
    "extra field": (
        CLEAN_CSV.replace("5.25", "5,25"),
        ("wrong-field-count", (3,), None),
        '"2,5,25,ill" has 4 fields, but the header row has 3',
    ),
    "missing field": (CLEAN_CSV + "7,ill", ("wrong-field-count", (8,), None), "Add a delimiter for each empty cell"),
    "ditto marks": (
        'score\tdx\tnote\n3\twell\tfasting\n9\till\t"\n5\twell\t"\n4\till\tx',
        ("invalid-quoting", (3,), None),
        "a quotation mark is not closed",
    ),
    "unclosed quote": (CLEAN_CSV.replace("2,5.25", '"2,5.25'), ("invalid-quoting", (3,), None), "is not closed"),
    "duplicate heading": (CLEAN_CSV.replace("id", "score"), ("duplicate-column", (1,), "score"), "columns 1 and 2"),
    "misspelled heading": (
        CLEAN_CSV.replace("score", "scores"),
        ("unknown-column", (1,), "score"),
        'Did you mean "scores"?',
    ),
    "header only": ("score,dx\n", ("no-rows", (1,), None), "no data rows"),
    "empty": ("", ("empty-file", (), None), "the file is empty"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d\0", ("unsupported-encoding", (), None), "UTF-8"),
    "too many columns": ("score,dx" + ",x" * 20_000 + "\n", ("too-many-columns", (1,), None), "20,000 columns"),
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_gives_a_located_diagnostic(read_csv, tmp_path, name):
    content, expected_fields, expected_text = INVALID_FILES[name]
    diagnostic = get_only_diagnostic(read_csv, content)
    assert (diagnostic.code, diagnostic.location.rows, diagnostic.location.column) == expected_fields
    assert diagnostic.location.file == str(tmp_path / "data.csv")
    assert expected_text in diagnostic.text


def test_ragged_rows_after_the_fifth_are_summarized(read_csv):
    diagnostics = list_diagnostics(read_csv, "score,dx\n" + "1,3.5,ill\n" * 12)
    assert [diagnostic.location.rows for diagnostic in diagnostics] == [(2,), (3,), (4,), (5,), (6,), (7, 8, 9, 10, 11)]
    assert diagnostics[-1].location.omitted_row_count == 2


def test_parsing_stops_after_many_surplus_cells(read_csv):
    diagnostics = list_diagnostics(read_csv, "score,dx\n" + ("1," * 15_000 + "\n") * 20)
    assert [diagnostic.location.rows for diagnostic in diagnostics] == [(2,), (3,), (4,), (5,), (6,), (7, 8)]


def test_row_limit_is_enforced(read_csv, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_COUNT", 6)
    assert len(read_csv(CLEAN_CSV).row_numbers) == 6
    assert get_only_diagnostic(read_csv, CLEAN_CSV + "7,1,ill").code == "too-many-rows"


def test_large_file_is_streamed_and_its_encoding_is_detected_from_the_last_row(read_csv):
    padding = ",padding" * 100
    text = f"score,dx{padding}\n" + f"1,ill{padding}\n2,well{padding}\n" * 12_000 + f"3,well,é{padding[8:]}\n"
    content = text.encode("cp1252")
    tracemalloc.start()
    try:
        sheet = read_csv(content)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(sheet.row_numbers), sheet.layout.encoding) == (24_001, "cp1252")
    assert peak_bytes < len(content)


@pytest.mark.parametrize("row_count", range(57, 65))
def test_chunk_boundaries_change_no_cell_or_row_number(read_csv, monkeypatch, row_count):
    monkeypatch.setattr(grid, "MAX_CHUNK_ROW_COUNT", 10)
    scores = [str(index) for index in range(row_count)]
    sheet = read_csv("score,dx\n" + "".join(f"{score},ill\n" for score in scores) + "\nSource: the clinic's records\n")
    assert get_cells(sheet)["score"] == scores
    assert sheet.row_numbers.tolist() == list(range(2, row_count + 2))
    assert sheet.layout.footnote_rows == (row_count + 3,)


def test_only_the_unquoted_na_of_an_r_file_is_missing(tmp_path):
    path = write_data_file(tmp_path, '"score","site"\n1,"NA"\n2,NA\n3,"EU, NA"\n4,"a,NA,b"\n')
    assert read_sheet(path, None, ["site"]).columns["site"].list_texts() == ["NA", "", "EU, NA", "a,NA,b"]
