"""Detection of footnote rows below a table, such as a source or a row count."""

import re
from collections.abc import Sequence

from rocreport.readers.data_cells import DataCellMatcher
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import RequestedColumns, Row, list_nonblank_cells

MAX_FOOTNOTE_COUNT = 20
SAMPLE_ROW_COUNT = 5

FOOTNOTE_PREFIX = re.compile(r"(?i)\s*([*†]|# |\(\d+ rows|notes?\b|source\b|n ?= ?\d)")
FOOTNOTE_LABEL = re.compile(r"(?i)\s*(note|source)s?[:.]")


def count_footnote_rows(
    headings: Sequence[str],
    rows: Sequence[Row],
    row_numbers: Sequence[int],
    requested_columns: RequestedColumns,
    options: ReadOptions,
) -> int:
    """Count the footnotes at the end of the nonblank `rows`. A row with data in a used column is never one."""
    named_indices = [index for index, heading in enumerate(headings) if heading]
    width = named_indices[-1] + 1
    start = len(rows) - _count_candidate_rows(rows, row_numbers, named_indices[0], width)
    matcher = DataCellMatcher(headings, rows[:start], requested_columns, options)
    for count, row in enumerate(reversed(rows[start:])):
        # The comma in "Source: clinic, 2024" creates a numeric field, but not a complete row.
        if len(row) < width and FOOTNOTE_LABEL.match(str(row[0])):
            is_participant = any(matcher.has_label(row, index) for index in matcher.used_indices)
        else:
            is_participant = matcher.has_data(row)
        if is_participant:
            return count
    return len(rows) - start


def _count_candidate_rows(rows: Sequence[Row], row_numbers: Sequence[int], first_column_index: int, width: int) -> int:
    count = 0
    while count < min(len(rows), MAX_FOOTNOTE_COUNT):
        index = len(rows) - 1 - count
        follows_blank_row = index > 0 and row_numbers[index] - row_numbers[index - 1] > 1
        sample_rows = rows[: min(index + 1, SAMPLE_ROW_COUNT)]
        if not _is_footnote(rows[index], sample_rows, follows_blank_row, first_column_index, width):
            break
        count += 1
    return count


def _is_footnote(
    row: Row, sample_rows: Sequence[Row], follows_blank_row: bool, first_column_index: int, width: int
) -> bool:
    """A footnote has a conventional prefix, or is a single cell with more words than the data cells above it."""
    cells = list_nonblank_cells(row)
    text = cells[0]
    if not isinstance(text, str) or len(cells) >= width or width < 2:
        return False
    if FOOTNOTE_PREFIX.match(text) and len(cells) <= 2:
        return True
    column_index = row.index(text)
    if len(cells) > 1 or not (column_index == first_column_index or follows_blank_row):
        return False
    data_word_counts = [
        len(str(sample_row[column_index]).split())
        for sample_row in sample_rows
        if len(list_nonblank_cells(sample_row)) > 1 and len(sample_row) > column_index
    ]
    return len(text.split()) > max(data_word_counts, default=0) + (0 if follows_blank_row else 1)
