import random

import pytest
from data_helpers import get_only_diagnostic
from workbook_helpers import SUFFIXES, index_cells, write_workbook

from rocreport.readers import workbook_layout, workbook_xls, workbook_xlsx
from rocreport.readers.files import read_sheet

ROWS = [["score", "dx"], [3, "ill"], [5, "ill"], [1, "well"]]
EXPECTED_CELLS = [["3", "5", "1"], ["ill", "ill", "well"]]
LAST_CELLS = [("xlsx", 1048575, 46), ("xlsx", 1048575, 16383), ("ods", 1048575, 16383), ("xls", 65535, 255)]


def list_cells(sheet):
    return [column.list_texts() for column in sheet.columns.values()]


@pytest.mark.parametrize(("suffix", "row_index", "column_index"), LAST_CELLS)
def test_distant_cells_in_any_sheet_are_not_participants(tmp_path, suffix, row_index, column_index):
    isolated_cell = {(row_index, column_index): 7}
    notes = {(0, 0): "Notes"} | isolated_cell
    path = write_workbook(tmp_path / f"data.{suffix}", notes, index_cells(ROWS) | isolated_cell, notes, isolated_cell)
    sheet = read_sheet(path, None, ["score", "dx"])
    assert list_cells(sheet) == EXPECTED_CELLS
    assert (sheet.layout.sheet, sheet.layout.footnote_rows) == ("Sheet2", (row_index + 1,))


@pytest.mark.parametrize(("suffix", "row_index", "column_index"), LAST_CELLS)
def test_distant_participant_keeps_its_row_and_column_numbers(tmp_path, suffix, row_index, column_index):
    cells = {(0, 0): "dx", (0, column_index): "score", (1, 0): "ill", (1, column_index): 3}
    cells |= {(row_index, 0): "well", (row_index, column_index): 1}
    sheet = read_sheet(write_workbook(tmp_path / f"data.{suffix}", cells), None, ["score", "dx"])
    assert list_cells(sheet) == [["3", "1"], ["ill", "well"]]
    assert (sheet.row_numbers.tolist(), sheet.columns["score"].number) == ([2, row_index + 1], column_index + 1)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("seed", range(5))
def test_compaction_does_not_change_the_sheet(tmp_path, monkeypatch, suffix, seed):
    generator = random.Random(seed)
    header_index, *row_indices = sorted(generator.sample(range(0, 90, 2), 12))
    score_index, diagnosis_index = generator.sample(range(200), 2)
    cells = {(header_index, score_index): "score", (header_index, diagnosis_index): "dx"}
    for index in row_indices:
        cells |= {(index, score_index): generator.random(), (index, diagnosis_index): generator.choice(["ill", "well"])}
    merged_range = (row_indices[0], diagnosis_index, row_indices[0] + 1, diagnosis_index)
    path = write_workbook(tmp_path / f"data.{suffix}", cells, merged_ranges=[merged_range])

    def describe_sheet():
        sheet = read_sheet(path, None, ["score", "dx"])
        return list_cells(sheet), sheet.layout, sheet.row_numbers.tolist(), sheet.columns["dx"].number

    expected = describe_sheet()
    monkeypatch.setattr(workbook_xlsx, "BLOCK_SIZE", 50)
    for module in (workbook_layout, workbook_xls):
        monkeypatch.setattr(module, "is_sparse", lambda *_: True)
    assert describe_sheet() == expected
    assert len(expected[2]) == len(row_indices) + 1


TWO_ROW_HEADERS = {
    "vertical merges": ([["dx", "score", "age"], [None] * 3], [(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 1, 2)]),
    "unit under one heading": ([["dx", "score", "age"], [None, None, "years"]], [(0, 0, 1, 0), (0, 1, 1, 1)]),
    "spanner": ([["dx", "PHQ-9", None], [None, "score", "items"]], [(0, 0, 1, 0), (0, 1, 0, 2)]),
    "spanner beside an unmerged heading": ([["dx", "PHQ-9", None], [None, "score", "items"]], [(0, 1, 0, 2)]),
    "merged title": ([["Study", None, None], ["dx", "score", "age"]], [(0, 0, 0, 2)]),
}
DATA_ROWS = [["ill", 3, 40], ["ill", 5, 50], ["well", 1, 60]]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("header", TWO_ROW_HEADERS)
@pytest.mark.parametrize("requested_columns", [["score", "dx"], None])
def test_two_row_header_is_read(tmp_path, suffix, header, requested_columns):
    header_rows, merged_ranges = TWO_ROW_HEADERS[header]
    path = write_workbook(tmp_path / f"d.{suffix}", index_cells(header_rows + DATA_ROWS), merged_ranges=merged_ranges)
    sheet = read_sheet(path, None, requested_columns)
    assert [sheet.columns[name].list_texts() for name in ("score", "dx")] == EXPECTED_CELLS
    assert sheet.row_numbers.tolist() == [3, 4, 5]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_repeated_subheadings_are_named_after_their_spanners(tmp_path, suffix):
    rows = [["dx", "Week 1", None, "Week 2"], [None, "score", "day", "score", "day"], ["ill", 1, 2, 3, 4]]
    merged_ranges = [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)]
    path = write_workbook(tmp_path / f"data.{suffix}", index_cells(rows), merged_ranges=merged_ranges)
    assert list_cells(read_sheet(path, None, ["Week 2 score", "dx"])) == [["3"], ["ill"]]
    assert get_only_diagnostic(read_sheet, path, None, ["score", "dx"]).code == "duplicate-column"


@pytest.mark.parametrize(
    ("rows", "merged_range"),
    [
        ([["dx", "result", "See the protocol"], ["ill", "yes"], ["well", "no"]], (0, 2, 2, 2)),
        ([["dx", "result", "Address"], ["ill", "yes", "a", "b", "c"], ["well", "no", "d", "e", "f"]], (0, 2, 0, 4)),
    ],
)
def test_merged_cell_in_the_header_row_does_not_hide_participants(tmp_path, rows, merged_range):
    path = write_workbook(tmp_path / "data.xlsx", index_cells(rows), merged_ranges=[merged_range])
    assert list_cells(read_sheet(path, None, ["result", "dx"])) == [["yes", "no"], ["ill", "well"]]
