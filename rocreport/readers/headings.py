"""Detection of the header row, and lookup of columns by heading."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rocreport.common import limits
from rocreport.common.diagnostics import Diagnostic, SourceLocation, raise_diagnostics
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.common.text import fold_text
from rocreport.readers.description_rows import is_import_id_row
from rocreport.readers.merged_headings import combine_headings, has_merged_cells
from rocreport.readers.options import DEFAULT_OPTIONS, ReadOptions
from rocreport.readers.sheet import (
    ExtensibleRequest,
    RequestedColumns,
    Row,
    format_cell,
    list_nonblank_cells,
    list_required_names,
)
from rocreport.readers.size_checks import check_column_count

HEADER_SEARCH_ROW_COUNT = 100
TEXT_ROW_SEARCH_COUNT = 5
MAX_LISTED_NAME_COUNT = 20


@dataclass(frozen=True, kw_only=True)
class HeaderCandidate:
    row_index: int
    match_count: int  # requested columns among the row's cells
    width: int  # nonblank cells, capped at the table's typical width
    row_count: int = 1


def find_header_row(
    rows: Sequence[Row], requested_columns: RequestedColumns, options: ReadOptions = DEFAULT_OPTIONS
) -> HeaderCandidate:
    """Return the best header row, extended to two rows if its headings are merged."""
    rows = [row[: limits.MAX_COLUMN_COUNT + 1] for row in options.clear_skipped_rows(rows)]
    end_index = options.cells.row_numbers[-1] if options.cells else None
    header = _find_header_rows(rows[options.first_row_index : end_index], requested_columns, options)
    return replace(header, row_index=options.first_row_index + header.row_index)


def _find_header_rows(
    rows: Sequence[Row], requested_columns: RequestedColumns, options: ReadOptions
) -> HeaderCandidate:
    header = _find_single_header_row(rows, requested_columns)
    index, names = header.row_index, requested_columns or ()
    if len(rows) < 2:
        return header
    if header.match_count < len(list_required_names(requested_columns)):
        # A name can be in either row or in both, so a pair can match even if no single row does.
        for top in (index, index - 1, index + 1):
            pair = rows[max(top, 0) : top + 2]
            match_count = _count_matching_headings(combine_headings(pair, names), names)
            if len(pair) == 2 and match_count > header.match_count:
                return replace(header, row_index=top, match_count=match_count, row_count=2)
    below_rows = rows[index + 1 :]
    is_survey_export = any(map(is_import_id_row, below_rows[:2]))
    if below_rows and not is_survey_export and has_merged_cells(rows[index:], requested_columns, options):
        return replace(header, row_count=2)
    # Without requested names, the wider lower row may have been selected. A title has fewer than two cells.
    has_wide_row_above = index > 0 and len(set(list_nonblank_cells(rows[index - 1]))) > 1
    if not names and has_wide_row_above and has_merged_cells(rows[index - 1 :], None, options):
        return replace(header, row_index=index - 1, row_count=2)
    return header


def _find_single_header_row(rows: Sequence[Row], requested_columns: RequestedColumns) -> HeaderCandidate:
    """Return the first row with the highest count of requested columns, preferring wider rows."""
    if not rows:
        return HeaderCandidate(row_index=0, match_count=0, width=0)
    widths = [len(list_nonblank_cells(row)) for row in rows]
    table_width = sorted(widths)[len(widths) * 3 // 4]
    ranks = [
        (_count_matching_headings(row, requested_columns or ()), min(width, table_width))
        for row, width in zip(rows, widths, strict=True)
    ]
    match_count, width = max(ranks)
    if match_count:
        return HeaderCandidate(row_index=ranks.index((match_count, width)), match_count=match_count, width=width)
    return HeaderCandidate(row_index=_infer_header_index(rows, widths, table_width), match_count=0, width=table_width)


def find_column_indices(
    location: SourceLocation, headings: Sequence[str], requested_columns: RequestedColumns
) -> dict[str, int]:
    """Map each requested name to its index in `headings`. An exact match precedes a case-insensitive one."""
    check_column_count(location, len(headings))
    if requested_columns is None:
        return {heading: headings.index(heading) for heading in headings if heading}
    folded_headings = [fold_text(heading) for heading in headings]
    column_indices, diagnostics, required_names = {}, [], set(list_required_names(requested_columns))
    for name in requested_columns:
        folded_name = fold_text(name)
        folded_matches = [index for index, heading in enumerate(folded_headings) if heading == folded_name]
        matches = [index for index in folded_matches if headings[index] == name] or folded_matches
        if len(matches) == 1:
            column_indices[name] = matches[0]
        elif matches:
            column_numbers = " and ".join(str(index + 1) for index in matches)
            diagnostics.append(
                Diagnostic(
                    code="duplicate-column",
                    message=f"the heading occurs more than once, in columns {column_numbers}.",
                    hint="Rename all but one of these columns.",
                    location=replace(location, column=name),
                )
            )
        elif name in required_names:
            available_names = format_list(map(quote_value, filter(None, headings)), MAX_LISTED_NAME_COUNT)
            diagnostics.append(
                Diagnostic(
                    code="unknown-column",
                    message=f"no column has this heading.{suggest_match(name, headings)}",
                    hint=f"Correct the name in the config; the columns are {available_names}.",
                    location=replace(location, column=name),
                )
            )
    raise_diagnostics(diagnostics)
    if isinstance(requested_columns, ExtensibleRequest):
        column_indices |= requested_columns.find_optional_columns(headings)
    return column_indices


def _count_matching_headings(row: Row, names: Collection[str]) -> int:
    return len({fold_text(name) for name in names} & {fold_text(format_cell(cell)) for cell in row})


def _infer_header_index(rows: Sequence[Row], widths: Sequence[int], table_width: int) -> int:
    """Without a matching name, the header is the first row that is about as wide as the table."""
    # A title can also span several cells, but it seldom fills the table's width with text only.
    for index, row in enumerate(rows[:TEXT_ROW_SEARCH_COUNT]):
        if 0 < widths[index] >= table_width and not any(map(_is_numeric_cell, row)):
            is_widest = widths[index] >= max(widths[: index + 1])
            if is_widest and sum(width >= table_width for width in widths[:index]) < 2:
                return index
            break
    return next((index for index, width in enumerate(widths) if 2 * width > table_width > 0), 0)


def _is_numeric_cell(cell: object) -> bool:
    return bool(re.fullmatch(r"\s*-?[\d.,]+\s*", str(cell)))
