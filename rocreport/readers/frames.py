"""Reader for pandas DataFrames."""

from dataclasses import replace

import numpy as np
lazy from pandas import DataFrame, Series

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.readers.headings import find_column_indices
from rocreport.readers.sheet import MAX_EXACT_INTEGER, Column, RequestedColumns, Sheet, format_cell
from rocreport.readers.size_checks import check_row_count
from rocreport.readers.typed_columns import build_typed_sheet
from rocreport.stats.estimate import Array


def read_frame(
    frame: object,
    requested_columns: RequestedColumns,
    source_name: str = "the DataFrame",
    format_name: str = "frame",
) -> Sheet:
    if not isinstance(frame, DataFrame):
        raise InputError(
            Diagnostic(
                code="not-a-dataframe",
                message=f"data must be a pandas DataFrame, not {type(frame).__name__}.",
                hint="To read a file, set data.file in the config.",
            )
        )
    location = SourceLocation(file=source_name)
    check_row_count(location, len(frame))
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    headings = [format_cell(heading) for heading in frame.columns]
    columns = {
        name: Column.from_values(
            replace(location, column=headings[index]), _convert_series(frame.iloc[:, index]), index + 1
        )
        for name, index in find_column_indices(location, headings, requested_columns).items()
    }
    return build_typed_sheet(location, format_name, columns)


def _convert_series(series: Series) -> Array | list[object]:
    if series.dtype.kind == "f":
        return series.to_numpy(dtype=series.dtype.type, na_value=np.nan)
    if series.dtype.kind in "iu" and not (series.abs() >= MAX_EXACT_INTEGER).any():
        return series.to_numpy(dtype=float, na_value=np.nan)
    return series.astype(object).where(series.notna(), None).tolist()
