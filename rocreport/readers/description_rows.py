"""Detection of rows of questions, units or import identifiers between the header row and the data."""

import re
from collections.abc import Sequence

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.common.messages import format_list, quote_value
from rocreport.readers.data_cells import SAMPLE_ROW_COUNT, DataCellMatcher, get_cell, is_number
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import RequestedColumns, Row, list_nonblank_cells, locate_rows

MAX_DESCRIPTION_ROW_COUNT = 3
IMPORT_ID_PATTERN = re.compile(r"""\{["']ImportId["']""")
MISSING_MARKER_PATTERN = re.compile(r"(?i)<?n/?an?>?|#.*|\.[a-z]?|\W+")
QUESTION_OR_UNIT_PATTERN = re.compile(r".* .*\?|[(\[].*[)\]]|\w+/\w+")


def count_description_rows(
    headings: Sequence[str], rows: Sequence[Row], requested_columns: RequestedColumns, options: ReadOptions
) -> int:
    """Count the description rows at the start of the nonblank `rows`."""
    for index, row in enumerate(rows[:MAX_DESCRIPTION_ROW_COUNT]):
        if is_import_id_row(row):  # Qualtrics writes it below the questions
            rows = rows[: index + 1]
            matcher = DataCellMatcher(headings, (), requested_columns, options)
            return 0 if any(map(matcher.has_data, rows[:index])) else len(rows)
    for index, row in enumerate(rows[:MAX_DESCRIPTION_ROW_COUNT]):
        matcher = DataCellMatcher(headings, rows[index + 1 : SAMPLE_ROW_COUNT], requested_columns, options)
        if not _is_description_row(row, len(headings), matcher):
            return index
    return min(len(rows), MAX_DESCRIPTION_ROW_COUNT)


def is_import_id_row(row: Row) -> bool:
    return any(isinstance(cell, str) and IMPORT_ID_PATTERN.match(cell) for cell in row)


def create_description_error(
    location: SourceLocation, first_row: Row, row_numbers: Sequence[int], options: ReadOptions
) -> InputError:
    example = quote_value(max(map(str, list_nonblank_cells(first_row)), key=len))
    message = f"this row continues the headings with text such as {example}, and is not a participant."
    message += "".join(f" The same applies to row {row_number}." for row_number in row_numbers[1:])
    skip_rows = sorted({*options.skip_rows, *row_numbers})
    return InputError(
        Diagnostic(
            code="extra-heading-row",
            message=message,
            hint=f"Under data, add `skip_rows: [{format_list(skip_rows, len(skip_rows))}]`.",
            location=locate_rows(location, row_numbers[:1]),
        )
    )


def _is_description_row(row: Row, width: int, matcher: DataCellMatcher) -> bool:
    """A description row has no data in any column, and has text above numbers or a question."""
    if matcher.has_data(row) or matcher.has_data(row, range(width)):
        return False
    texts = {
        index: text
        for index in range(width)
        if (text := get_cell(row, index)) and not MISSING_MARKER_PATTERN.fullmatch(text)
    }
    if texts.keys().isdisjoint(matcher.used_indices):
        return False
    has_several_texts = len(set(texts.values())) > 1
    return any(
        (has_several_texts or QUESTION_OR_UNIT_PATTERN.fullmatch(text))
        if _is_numeric_column(matcher.list_sample_cells(index))
        else has_several_texts and " " in text and text.endswith("?")
        for index, text in texts.items()
    )


def _is_numeric_column(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)
