"""Selection of the reader for a data file's format."""

from pathlib import Path

from rocreport.common import limits
from rocreport.common.text_files import check_file, create_file_error
from rocreport.readers.delimited import read_delimited
from rocreport.readers.disguised_files import reject_disguised_file
from rocreport.readers.options import DEFAULT_OPTIONS, ReadOptions
from rocreport.readers.sheet import RequestedColumns, Sheet
lazy from rocreport.readers.parquet import read_parquet
lazy from rocreport.readers.statistical_packages import read_statistical_file
lazy from rocreport.readers.workbook import read_workbook

READSTAT_FORMATS = frozendict(
    {".sav": "sav", ".zsav": "sav", ".por": "por", ".dta": "dta", ".sas7bdat": "sas7bdat", ".xpt": "xport"}
)
PARQUET_SUFFIXES = (".parquet", ".pq")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheet(
    path: Path, sheet_name: str | None, requested_columns: RequestedColumns, options: ReadOptions = DEFAULT_OPTIONS
) -> Sheet:
    check_file(path, limits.MAX_DATA_BYTES)
    suffix = path.suffix.lower()
    if options.skip_rows and suffix in (*READSTAT_FORMATS, *PARQUET_SUFFIXES):
        message = "rows can be skipped only in a text file or a workbook."
        raise create_file_error(path, "skip-rows-unsupported", message, "Remove data.skip_rows.")
    if options.cells and suffix in (*READSTAT_FORMATS, *PARQUET_SUFFIXES):
        message = "a range of cells can be read only from a text file or a workbook."
        raise create_file_error(path, "cells-unsupported", message, "Remove this key.")
    if suffix in READSTAT_FORMATS:
        return read_statistical_file(path, READSTAT_FORMATS[suffix], requested_columns, options.encoding)
    if suffix in PARQUET_SUFFIXES:
        return read_parquet(path, requested_columns)
    # Instruments often export tab-separated text with the suffix .xls, so the signature identifies a workbook.
    with path.open("rb") as file:
        is_workbook = file.read(4) in WORKBOOK_SIGNATURES
    if is_workbook:
        return read_workbook(path, sheet_name, requested_columns, options)
    reject_disguised_file(path)
    return read_delimited(path, requested_columns, options)
