import zipfile

import openpyxl
import pytest
from data_helpers import get_only_diagnostic
from workbook_helpers import SUFFIXES, index_cells, write_workbook

from rocreport.readers.files import read_sheet
from rocreport.readers.options import ReadOptions

ROWS = [["raw", "dx", "score"], *([index, "ill", f"=A{index + 2}*2"] for index in range(6))]


def read_scores(path):
    return read_sheet(path, None, ["score", "dx"]).columns["score"].list_texts()


def replace_in_archive(path, *replacements):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in content for content in members.values())
        members = {name: content.replace(old, new) for name, content in members.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_uncalculated_formulas_are_rejected_only_in_a_requested_column(tmp_path, suffix):
    path = write_workbook(tmp_path / f"data.{suffix}", index_cells(ROWS))
    diagnostic = get_only_diagnostic(read_scores, path)
    assert (diagnostic.code, diagnostic.location.column) == ("uncalculated-formula", "score")
    assert diagnostic.message.startswith("cell C2 has a formula")
    assert read_sheet(path, None, ["raw", "dx"]).columns["raw"].list_texts() == list("012345")
    assert list(read_sheet(path, None, None).columns) == ROWS[0]


def test_one_formula_without_a_result_is_rejected(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["dx", "score"], ["ill", 3], ["ill", "=2+3"], ["well", 1]]:
        workbook.active.append(row)
    workbook.save(tmp_path / "data.xlsx")
    assert get_only_diagnostic(read_scores, tmp_path / "data.xlsx").location.rows == (3,)


def test_one_zero_result_is_rejected_only_if_the_file_requests_calculation(tmp_path):
    path = write_workbook(tmp_path / "data.xlsx", index_cells([["dx", "score"], ["ill", 3], ["well", "=2-2"]]))
    assert get_only_diagnostic(read_scores, path).location.rows == (3,)
    assert read_scores(replace_in_archive(path, (' fullCalcOnLoad="1"', ""))) == ["3", "0"]


def test_zeros_that_libreoffice_saved_without_calculating_are_rejected(tmp_path):
    path = replace_in_archive(write_workbook(tmp_path / "data.xlsx", index_cells(ROWS)), (' fullCalcOnLoad="1"', ""))
    assert get_only_diagnostic(read_scores, path).code == "uncalculated-formula"


def test_column_of_zero_results_is_read_if_another_column_was_calculated(tmp_path):
    path = write_workbook(tmp_path / "data.xlsx", index_cells(ROWS) | {(1, 3): "=1+1"})
    replace_in_archive(path, (' fullCalcOnLoad="1"', ""), ("<f>1+1</f><v>0", "<f>1+1</f><v>2"))
    assert read_scores(path) == ["0"] * 6


def test_stored_zero_empty_text_error_and_shared_formula_are_read(tmp_path):
    path = replace_in_archive(
        write_workbook(tmp_path / "data.xlsx", index_cells(ROWS[:5])),
        ("><f>A3*2</f><v>0</v>", ' t="str"><f>A3*2</f><v></v>'),
        ("><f>A4*2</f><v>0</v>", ' t="e"><f>A4*2</f><v>#N/A</v>'),
        ("<f>A5*2</f><v>0</v>", '<f t="shared" si="0"/><v>6</v>'),
    )
    assert read_scores(path) == ["0", "", "", "6"]


def test_stored_ods_results_are_read(tmp_path):
    path = replace_in_archive(
        write_workbook(tmp_path / "data.ods", index_cells(ROWS[:4])),
        ('A2*2"/>', 'A2*2" office:value-type="float" office:value="0"/>'),
        ('A3*2"/>', 'A3*2"><p xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0"/></table:table-cell>'),
        ('A4*2"/>', 'A4*2" office:value-type="float" office:value="4"/>'),
    )
    assert read_scores(path) == ["0", "", "4"]


def test_formula_in_a_skipped_row_is_ignored(tmp_path):
    path = write_workbook(tmp_path / "data.xlsx", index_cells([["dx", "score"], ["ill", 3], ["Mean", "=AVERAGE(B2)"]]))
    sheet = read_sheet(path, None, ["score"], ReadOptions(skip_rows=frozenset({3})))
    assert sheet.columns["score"].list_texts() == ["3"]
