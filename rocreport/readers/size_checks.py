"""Enforcement of the row, column and line limits."""

from rocreport.common import limits
from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation


def check_row_count(location: SourceLocation, row_count: int) -> None:
    if row_count > limits.MAX_ROW_COUNT:
        raise InputError(
            Diagnostic(
                code="too-many-rows",
                message=f"the table exceeds the limit of {limits.MAX_ROW_COUNT:,} rows.",
                hint="Aggregate identical rows, and name the column of counts in data.count.",
                location=location,
            )
        )


def check_column_count(location: SourceLocation, column_count: int) -> None:
    if column_count > limits.MAX_COLUMN_COUNT:
        raise InputError(
            Diagnostic(
                code="too-many-columns",
                message=f"the table exceeds the limit of {limits.MAX_COLUMN_COUNT:,} columns.",
                hint="Delete unused columns.",
                location=location,
            )
        )


def check_line_length(location: SourceLocation, byte_count: int) -> None:
    if byte_count > limits.MAX_LINE_BYTES:
        raise InputError(
            Diagnostic(
                code="line-too-long",
                message=f"a line exceeds the limit of {limits.MAX_LINE_BYTES / 1e6:,.0f} MB.",
                hint="Export the data as CSV, with one line for each participant.",
                location=location,
            )
        )
