import zipfile

import openpyxl
import pandas as pd
import pytest
from data_helpers import get_only_diagnostic
from helpers import make_frame

from rocreport.common import limits
from rocreport.readers.files import read_sheet

FRAME = make_frame([0.7, 5.25, 6], [0.1, 2, 4.75])
EXPECTED_CELLS = [["0.7", "5.25", "6", "0.1", "2", "4.75"], ["ill"] * 3 + ["well"] * 3]


def read_cells(path, sheet_name=None):
    return [column.list_texts() for column in read_sheet(path, sheet_name, ["score", "dx"]).columns.values()]


def test_only_sheet_with_the_requested_columns_is_selected(tmp_path):
    codebook = pd.DataFrame({"Variable": ["score", "dx"], "Meaning": ["points", "diagnosis"]})
    with pd.ExcelWriter(tmp_path / "data.xlsx") as writer:
        codebook.to_excel(writer, sheet_name="Codebook")
        FRAME.to_excel(writer, sheet_name="Wave 1", startrow=4)
    sheet = read_sheet(tmp_path / "data.xlsx", None, ["score", "dx"])
    assert (sheet.location.sheet, sheet.layout.sheet_number, sheet.layout.header_row) == ("Wave 1", 2, 5)
    assert sheet.row_numbers.tolist() == list(range(6, 12))


def test_several_matching_sheets_require_a_sheet_name(tmp_path):
    path = tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as writer:
        FRAME[1:].to_excel(writer, sheet_name="Wave 1")
        FRAME.to_excel(writer, sheet_name="Wave 2")
    diagnostic = get_only_diagnostic(read_cells, path)
    assert diagnostic.code == "ambiguous-sheet"
    assert '"Wave 1", "Wave 2"' in diagnostic.message
    assert read_cells(path, "wave 2") == EXPECTED_CELLS
    assert get_only_diagnostic(read_cells, path, "Wave 3").code == "unknown-sheet"


def test_empty_workbook_is_rejected(tmp_path):
    openpyxl.Workbook().save(tmp_path / "data.xlsx")
    assert get_only_diagnostic(read_cells, tmp_path / "data.xlsx").code == "empty-file"


def test_merged_cells_and_rounding_errors_are_read_as_displayed_and_hidden_sheets_are_ignored(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["dx", "score"], ["ill", 0.7 - 1e-16], [None, 5.25], [None, 6], ["well", 0.1], [None, 2], [None, 4.75]]:
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A4")
    workbook.active.merge_cells("A5:A7")
    workbook.copy_worksheet(workbook.active).sheet_state = "hidden"
    workbook.save(tmp_path / "data.xlsx")
    assert read_cells(tmp_path / "data.xlsx") == EXPECTED_CELLS


@pytest.mark.parametrize(("suffix", "engine"), [("xlsx", "openpyxl"), ("ods", "odf")])
def test_merged_cells_are_located_after_empty_rows_and_columns(tmp_path, suffix, engine):
    path = tmp_path / f"data.{suffix}"
    with pd.ExcelWriter(path, engine=engine) as writer:
        pd.DataFrame({"note": ["none"]}).to_excel(writer, sheet_name="Notes")
        FRAME.rename_axis("row").set_index("dx", append=True).swaplevel().to_excel(writer, startrow=3, startcol=2)
    assert read_cells(path) == EXPECTED_CELLS


def test_cell_limit_applies_to_the_used_rows_and_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_CELL_COUNT", 100)
    FRAME.to_excel(tmp_path / "data.xlsx")
    diagnostic = get_only_diagnostic(read_cells, tmp_path / "data.xlsx")
    assert diagnostic.code == "too-many-cells"
    assert diagnostic.message.startswith('the sheet "Sheet1" uses 7 rows and')


def test_uncompressed_size_limit_is_enforced(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_WORKBOOK_BYTES", 10**6)
    FRAME.to_excel(tmp_path / "data.xlsx")
    with zipfile.ZipFile(tmp_path / "data.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2 * 10**6))
    diagnostic = get_only_diagnostic(read_cells, tmp_path / "data.xlsx")
    assert diagnostic.code == "workbook-too-large"
    assert "the limit of 1 MB" in diagnostic.message


def write_ods_with_repeated_cells(directory, cell_attributes):
    repeated_rows = (
        '<table:table-row table:number-rows-repeated="1000000">'
        f'<table:table-cell table:number-columns-repeated="90" {cell_attributes}/></table:table-row></table:table>'
    )
    FRAME.to_excel(directory / "source.ods", index=False, engine="odf")
    with zipfile.ZipFile(directory / "source.ods") as source, zipfile.ZipFile(directory / "data.ods", "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"</table:table>", repeated_rows.encode()))
    return directory / "data.ods"


def test_repeated_empty_ods_cells_do_not_count_toward_the_cell_limit(tmp_path):
    assert read_cells(write_ods_with_repeated_cells(tmp_path, "")) == EXPECTED_CELLS


def test_repeated_nonempty_ods_cells_count_toward_the_cell_limit(tmp_path):
    path = write_ods_with_repeated_cells(tmp_path, 'office:value-type="float" office:value="1"')
    assert "1,000,007 rows and 90 columns" in get_only_diagnostic(read_cells, path).message
