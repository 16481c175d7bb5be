"""Conversion of the rows of a text file or a worksheet to a Sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from typing import cast

import numpy as np

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation, raise_diagnostics
from rocreport.common.messages import quote_value
from rocreport.readers.description_rows import count_description_rows, create_description_error
from rocreport.readers.footnotes import MAX_FOOTNOTE_COUNT, count_footnote_rows
from rocreport.readers.headings import find_column_indices
from rocreport.readers.merged_headings import combine_headings
from rocreport.readers.options import DEFAULT_OPTIONS, ReadOptions
from rocreport.readers.sheet import (
    CELL_SEPARATOR,
    Column,
    Layout,
    RequestedColumns,
    Row,
    Sheet,
    list_nonblank_cells,
    locate_rows,
)
from rocreport.readers.size_checks import check_row_count
from rocreport.stats.estimate import Array

# A chunk of this size fits in the CPU cache.
MAX_CHUNK_ROW_COUNT = 1000
MAX_CHUNK_CELL_COUNT = 100_000

TEXT_SAMPLE_ROW_COUNT = 200
MAX_COLLECTED_RAGGED_ROW_COUNT = 1000
MAX_QUOTED_RAGGED_ROW_COUNT = 5


@dataclass(frozen=True, kw_only=True)
class _Chunk:
    rows: list[Row]
    row_numbers: list[int]
    is_last: bool


def build_sheet(
    location: SourceLocation,
    layout: Layout,
    rows: Iterator[Row],
    requested_columns: RequestedColumns,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> Sheet:
    """Keep the requested columns and the first column. `rows` starts at the header row."""
    rows = options.clear_skipped_rows(rows, layout.header_row)
    headings = combine_headings(list(islice(rows, layout.header_row_count)), requested_columns)
    if layout.has_row_names:
        headings.insert(0, "")
    layout = replace(
        layout, skipped_rows=tuple(sorted(options.skip_rows)), cells=options.cells.text if options.cells else None
    )
    named_indices = [index for index, heading in enumerate(headings) if heading]
    if not named_indices and options.cells:
        message, hint = f"the range {options.cells.text} is empty.", "Correct `cells` or `sheet`."
        raise InputError(Diagnostic(code="empty-file", message=message, hint=hint, location=location))
    if not named_indices:
        hint = "It needs a header row of column names, and then one row for each participant."
        raise InputError(Diagnostic(code="empty-file", message="the file is empty.", hint=hint, location=location))
    header_location = replace(location, rows=(layout.header_row,))
    column_indices = find_column_indices(header_location, headings, requested_columns)
    first_index, named_width = named_indices[0], named_indices[-1] + 1

    # A text file adds one joined string for each chunk, and a worksheet one item for each cell.
    parts_by_index: dict[int, list[object]] = {index: [] for index in {*column_indices.values(), first_index}}
    row_number_parts: list[Array] = []
    ragged_rows: list[tuple[int, Row]] = []
    valid_widths = {len(headings), named_width}
    text_sample = ""
    chunk_size = min(MAX_CHUNK_ROW_COUNT, MAX_CHUNK_CELL_COUNT // len(headings)) + MAX_FOOTNOTE_COUNT
    for chunk in _iter_chunks(location, rows, layout.header_row + layout.header_row_count, chunk_size):
        data_rows, row_numbers = chunk.rows, chunk.row_numbers
        if chunk.is_last:
            end = len(data_rows) - count_footnote_rows(headings, data_rows, row_numbers, requested_columns, options)
            layout = replace(layout, footnote_rows=tuple(row_numbers[end:]))
            data_rows, row_numbers = data_rows[:end], row_numbers[:end]
        is_first = not row_number_parts and not ragged_rows
        if is_first and (count := count_description_rows(headings, data_rows, requested_columns, options)):
            if requested_columns is not None:
                raise create_description_error(location, data_rows[0], row_numbers[:count], options)
            # There is no config yet: init writes these rows to data.skip_rows.
            layout = replace(layout, skipped_rows=(*layout.skipped_rows, *row_numbers[:count]))
            data_rows, row_numbers = data_rows[count:], row_numbers[count:]
        if not data_rows:
            continue
        row_widths = set(map(len, data_rows))
        if not row_number_parts:
            text_sample = _join_text_cells(data_rows[:TEXT_SAMPLE_ROW_COUNT])
            # Some programs end every data row, but not the header row, with a delimiter.
            if len(row_widths) == 1 and len(data_rows[0]) > len(headings):
                valid_widths |= row_widths
        if row_widths != {len(headings)}:
            ragged_rows += [
                (row_number, row)
                for row_number, row in zip(row_numbers, data_rows, strict=True)
                if len(row) not in valid_widths or list_nonblank_cells(row[len(headings) :])
            ][: MAX_COLLECTED_RAGGED_ROW_COUNT - len(ragged_rows)]
        if len(ragged_rows) == MAX_COLLECTED_RAGGED_ROW_COUNT:
            break
        if not ragged_rows:
            row_number_parts.append(np.array(row_numbers))
            for index, parts in parts_by_index.items():
                cells = map(itemgetter(index), data_rows)
                parts.extend([CELL_SEPARATOR.join(cells)] if layout.delimiter else cells)

    raise_diagnostics(_diagnose_ragged_rows(location, ragged_rows, len(headings), layout.delimiter or ","))
    if not row_number_parts:
        message = "there are no data rows below this header row."
        raise InputError(Diagnostic(code="no-rows", message=message, hint="Add the data.", location=header_location))
    columns = {
        index: _build_column(replace(location, column=headings[index]), parts, index + 1, layout)
        for index, parts in parts_by_index.items()
    }
    return Sheet(
        location=location,
        layout=layout,
        columns={name: columns[index] for name, index in column_indices.items()},
        row_numbers=np.concatenate(row_number_parts),
        text_sample=text_sample,
        first_column=columns[first_index],
    )


def _iter_chunks(location: SourceLocation, rows: Iterator[Row], row_number: int, chunk_size: int) -> Iterator[_Chunk]:
    """Yield the nonblank rows, numbered from `row_number`. Rows that may be footnotes are kept for the last chunk."""
    pending_rows: list[Row] = []
    pending_numbers: list[int] = []
    row_count = 0
    while batch := list(islice(rows, chunk_size)):
        nonblank_indices = [
            index
            for index, row in enumerate(batch)
            # The test of the first cell is fast, and is sufficient for nearly every row.
            if row and (((text := str(row[0]).strip()) and text.isprintable()) or list_nonblank_cells(row))
        ]
        if len(nonblank_indices) == len(batch):
            pending_rows += batch
            pending_numbers += range(row_number, row_number + len(batch))
        else:
            pending_rows += [batch[index] for index in nonblank_indices]
            pending_numbers += [row_number + index for index in nonblank_indices]
        row_number += len(batch)
        row_count += len(nonblank_indices)
        check_row_count(location, row_count)
        if len(batch) == chunk_size and (end := len(pending_rows) - MAX_FOOTNOTE_COUNT) > 0:
            yield _Chunk(rows=pending_rows[:end], row_numbers=pending_numbers[:end], is_last=False)
            pending_rows, pending_numbers = pending_rows[end:], pending_numbers[end:]
    yield _Chunk(rows=pending_rows, row_numbers=pending_numbers, is_last=True)


def _join_text_cells(rows: Sequence[Row]) -> str:
    return CELL_SEPARATOR.join(cell for row in rows for cell in row if isinstance(cell, str))


def _build_column(location: SourceLocation, parts: list[object], number: int, layout: Layout) -> Column:
    if layout.delimiter:
        return Column(location=location, joined_text=CELL_SEPARATOR.join(cast("list[str]", parts)), number=number)
    return Column.from_values(location, list(map(_round_as_displayed, parts)), number)


def _round_as_displayed(cell: object) -> object:
    """A spreadsheet displays and exports 15 significant digits, so its 0.7 - 0.4 must be read as 0.3."""
    if isinstance(cell, float) and len(displayed_text := f"{cell:.15g}") < 12:
        return float(displayed_text)
    return cell


def _diagnose_ragged_rows(
    location: SourceLocation, ragged_rows: Sequence[tuple[int, Row]], heading_count: int, delimiter: str
) -> Iterator[Diagnostic]:
    for row_number, row in ragged_rows[:MAX_QUOTED_RAGGED_ROW_COUNT]:
        if len(row) > heading_count:
            hint = f"Put quotes around any value that contains {quote_value(delimiter)}, or add the missing heading."
            if len(row) == heading_count + 1 and row_number == ragged_rows[0][0] and len(ragged_rows) > 1:
                hint += " R's row names need one at the start of the header row."
        else:
            hint = "Add a delimiter for each empty cell, or list a row that is not data in data.skip_rows."
        row_text = quote_value(delimiter.join(map(str, row)))
        field_count = "1 field" if len(row) == 1 else f"{len(row)} fields"
        yield Diagnostic(
            code="wrong-field-count",
            message=f"{row_text} has {field_count}, but the header row has {heading_count}.",
            hint=hint,
            location=locate_rows(location, [row_number]),
        )
    if other_row_numbers := [row_number for row_number, _ in ragged_rows[MAX_QUOTED_RAGGED_ROW_COUNT:]]:
        yield Diagnostic(
            code="wrong-field-count",
            message=f"the number of fields also differs from the header row's {heading_count}.",
            location=locate_rows(location, other_row_numbers),
        )
