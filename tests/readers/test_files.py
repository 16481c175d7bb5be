from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt
from data_helpers import get_only_diagnostic
from helpers import make_frame

from rocreport.common import limits
from rocreport.readers import parquet
from rocreport.readers.files import read_sheet
from rocreport.readers.frames import read_frame

FRAME = make_frame([0.7, 5.25, 6], [0.1, 2, 4.75])
COLUMNS = ["score", "dx"]
EXPECTED_CELLS = [["0.7", "5.25", "6", "0.1", "2", "4.75"], ["ill"] * 3 + ["well"] * 3]


def list_cells(sheet):
    return [column.list_texts() for column in sheet.columns.values()]


def write_xls(frame, path):
    workbook = xlwt.Workbook()
    worksheet = workbook.add_sheet("Data")
    for row_index, cells in enumerate([frame.columns, *frame.to_numpy()], start=2):
        for column_index, cell in enumerate(cells):
            worksheet.write(row_index, column_index, cell)
    workbook.save(path)


WRITERS = {
    "xlsx": partial(pd.DataFrame.to_excel, index=False, startrow=3, startcol=1),
    "ods": partial(pd.DataFrame.to_excel, index=False, startrow=1),
    "xls": write_xls,
    "sav": pyreadstat.write_sav,
    "dta": lambda frame, path: frame.astype({"score": "float32"}).to_stata(path),
    "xpt": pyreadstat.write_xport,
    "parquet": lambda frame, path: frame.astype({"score": "float32", "dx": "category"}).to_parquet(path),
}


@pytest.fixture(params=WRITERS)
def data_path(request, tmp_path):
    path = tmp_path / f"data.{request.param}"
    WRITERS[request.param](FRAME, str(path))
    return path


def test_every_format_gives_the_same_numbers_and_labels(data_path):
    score_column, diagnosis_column = read_sheet(data_path, None, COLUMNS).columns.values()
    # pyreadstat widens Stata's float32; tests/cohort/test_numbers.py tests the recovery of the decimals.
    tolerance = 1e-7 if data_path.suffix == ".dta" else 0
    assert score_column.numbers.tolist() == pytest.approx(FRAME.score.tolist(), rel=tolerance, abs=0)
    assert diagnosis_column.list_texts() == FRAME.dx.tolist()


def test_every_format_reports_an_unknown_column(data_path):
    diagnostic = get_only_diagnostic(read_sheet, data_path, None, ["scor", "dx"])
    assert (diagnostic.code, diagnostic.location.column) == ("unknown-column", "scor")


def test_every_format_rejects_a_truncated_file(data_path):
    data_path.write_bytes(data_path.read_bytes()[:200])
    diagnostic = get_only_diagnostic(read_sheet, data_path, None, COLUMNS)
    assert (diagnostic.code, diagnostic.location.file) == ("invalid-file-format", str(data_path))


def test_text_with_a_workbook_suffix_is_read_as_text(tmp_path):
    FRAME.to_csv(tmp_path / "export.xls", sep="\t", index=False, float_format="%g")
    assert list_cells(read_sheet(tmp_path / "export.xls", None, COLUMNS)) == EXPECTED_CELLS


def test_missing_file_directory_and_oversized_file_are_rejected(tmp_path, monkeypatch):
    FRAME.to_csv(tmp_path / "data.csv")
    diagnostic = get_only_diagnostic(read_sheet, tmp_path / "date.csv", None, COLUMNS)
    assert diagnostic.code == "file-not-found"
    assert diagnostic.message == 'the file does not exist. Did you mean "data.csv"?'
    assert get_only_diagnostic(read_sheet, tmp_path, None, COLUMNS).code == "not-a-file"
    monkeypatch.setattr(limits, "MAX_DATA_BYTES", 10)
    assert get_only_diagnostic(read_sheet, tmp_path / "data.csv", None, COLUMNS).code == "file-too-large"


def test_parquet_without_pyarrow_names_the_package(tmp_path, monkeypatch):
    FRAME.to_parquet(tmp_path / "data.parquet")
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    diagnostic = get_only_diagnostic(read_sheet, tmp_path / "data.parquet", None, COLUMNS)
    assert (diagnostic.code, diagnostic.hint) == ("missing-dependency", "Install it with `pip install pyarrow`.")


def test_spss_value_labels_and_user_missing_values_are_read(tmp_path):
    frame = pd.DataFrame({"score": [3, 97, 99, 100], "dx": ["a", "b", "x", "a"]})
    pyreadstat.write_sav(
        frame,
        str(tmp_path / "data.sav"),
        variable_value_labels={"score": {99: "Refused"}},
        missing_ranges={"score": [{"lo": 97, "hi": 99}], "dx": ["x"]},
    )
    score_column, diagnosis_column = read_sheet(tmp_path / "data.sav", None, COLUMNS).columns.values()
    assert (score_column.numbers.tolist(), score_column.value_labels) == ([3, 97, 99, 100], {"99": "Refused"})
    assert score_column.declared_missing.tolist() == [False, True, True, False]
    assert diagnosis_column.declared_missing.tolist() == [False, False, True, False]


@pytest.mark.parametrize("dtype", ["float32", "Float32", "Float64", "object", "category"])
def test_dataframe_dtypes_give_the_same_cells(dtype):
    assert list_cells(read_frame(FRAME.astype({"score": dtype}), COLUMNS)) == EXPECTED_CELLS


def test_named_dataframe_index_is_a_column():
    assert list_cells(read_frame(FRAME.set_index("dx"), COLUMNS)) == EXPECTED_CELLS


@pytest.mark.parametrize(
    ("frame", "code"), [(FRAME[:0], "no-rows"), (FRAME.score, "not-a-dataframe"), ("data.csv", "not-a-dataframe")]
)
def test_invalid_frame_is_rejected(frame, code):
    assert get_only_diagnostic(read_frame, frame, COLUMNS).code == code


def test_out_of_range_parquet_date_is_read_as_text(tmp_path):
    pq.write_table(pa.table({"visit": pa.array([5, 9_000_000, None], pa.date32())}), tmp_path / "data.parquet")
    cells = read_sheet(tmp_path / "data.parquet", None, None).columns["visit"].list_texts()
    assert (cells[0], cells[2]) == ("1970-01-06", "")
    assert cells[1].startswith("26611")
