"""Headings that span two rows. A worksheet repeats a merged cell's text; its CSV export has blanks instead."""

from collections import Counter
from collections.abc import Sequence

from rocreport.common.text import fold_text
from rocreport.readers.data_cells import DataCellMatcher, get_cell
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import RequestedColumns, Row, format_cell


def combine_headings(header_rows: Sequence[Row], requested_columns: RequestedColumns) -> list[str]:
    """Return a heading for each column. With two rows, a request can name either cell, or both joined by a space."""
    if len(header_rows) < 2:
        return [format_cell(cell) for row in header_rows for cell in row]
    upper, lower = _align_rows(*header_rows)
    requested_keys = {fold_text(name) for name in requested_columns or ()}
    grouped_indices, lower_counts = _find_grouped_indices(upper, lower), Counter(lower)
    headings, group = [], ""
    for index, (top, bottom) in enumerate(zip(upper, lower, strict=True)):
        group = top or group
        joined = f"{group} {bottom}".strip() if bottom and bottom != top else top
        default = (bottom if lower_counts[bottom] == 1 else joined) if index in grouped_indices else top or bottom
        headings.append(next((text for text in (joined, bottom, top) if fold_text(text) in requested_keys), default))
    return headings


def has_merged_cells(rows: Sequence[Row], requested_columns: RequestedColumns, options: ReadOptions) -> bool:
    """Return whether the first two `rows` have the shape of merged headings, and no data in a used column."""
    upper, lower = _align_rows(*rows[:2])
    subheading_indices = {index for index, text in enumerate(lower) if text and text != upper[index]}
    # A cell that is also merged over the third row, such as a note beside the table, is not a heading.
    third_row = rows[2] if len(rows) > 2 else ()
    has_repeated_heading = any(
        top == lower[index] != get_cell(third_row, index) for index, top in enumerate(upper) if top
    )
    has_only_groups = bool(subheading_indices) and subheading_indices <= _find_grouped_indices(upper, lower)
    if not (has_repeated_heading or has_only_groups):
        return False
    return not DataCellMatcher(upper, rows[2:], requested_columns, options).has_data(lower)


def _align_rows(*rows: Row) -> list[list[str]]:
    width = max(map(len, rows))
    return [[get_cell(row, index) for index in range(width)] for row in rows]


def _find_grouped_indices(upper: Sequence[str], lower: Sequence[str]) -> set[int]:
    """Return the indices of adjacent cells in `lower` that share one heading in `upper`."""
    indices: set[int] = set()
    for index in range(1, len(upper)):
        has_group = bool(upper[index - 1]) or index - 1 in indices
        if has_group and upper[index] in ("", upper[index - 1]) and lower[index - 1] and lower[index]:
            indices |= {index - 1, index}
    return indices
