"""Reader for delimited text, such as CSV and TSV."""

import codecs
import contextlib
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.common.text_files import create_encoding_error, detect_encoding
from rocreport.readers.data_cells import SAMPLE_ROW_COUNT, DataCellMatcher
from rocreport.readers.grid import build_sheet
from rocreport.readers.headings import HEADER_SEARCH_ROW_COUNT, HeaderCandidate, find_header_row
from rocreport.readers.merged_headings import combine_headings
from rocreport.readers.options import ReadOptions
from rocreport.readers.row_names import detect_row_names
from rocreport.readers.sheet import (
    CELL_SEPARATOR,
    Layout,
    RequestedColumns,
    Row,
    Sheet,
    list_required_names,
    locate_rows,
)
from rocreport.readers.size_checks import check_column_count
from rocreport.readers.text_scan import scan_text_file
from rocreport.readers.unbalanced_quotes import UnbalancedQuoteDetector

DELIMITERS = "\t;,| "
SAMPLE_CHARACTER_COUNT = 1 << 18
MAX_SURPLUS_CELL_COUNT = 100_000
WRITE_TABLE_HEADER_PATTERN = re.compile(r'"[^"]*"( "[^"]*")+\s*')


def read_delimited(path: Path, requested_columns: RequestedColumns, options: ReadOptions) -> Sheet:
    scan = scan_text_file(path)
    if options.encoding not in (None, "utf-8") and scan.encoding_sample.startswith(codecs.BOM_UTF8):
        raise create_encoding_error(path, options.encoding)
    encoding = options.encoding or detect_encoding(scan.encoding_sample, path)
    layout = Layout(format="text", encoding=encoding)
    errors = []
    # R's write.table escapes a quotation mark with a backslash, which is an ordinary character in standard CSV.
    for has_escapes in (False, True) if scan.has_backslash else (False,):
        try:
            return _read_table(path, replace(layout, has_backslash_escapes=has_escapes), requested_columns, options)
        except UnicodeError:
            raise create_encoding_error(path, options.encoding) from None
        except InputError as error:
            errors.append(error)
    raise max(errors, key=_rank_error)


def _rank_error(error: InputError) -> tuple[bool, tuple[int, ...]]:
    """The dialect that parses more of the file gives the relevant error."""
    diagnostic = error.diagnostics[0]
    return diagnostic.code != "invalid-quoting", diagnostic.location.rows if diagnostic.location else ()


def _read_table(path: Path, layout: Layout, requested_columns: RequestedColumns, options: ReadOptions) -> Sheet:
    location = SourceLocation(file=str(path))
    with path.open(encoding="utf-8-sig" if layout.encoding == "utf-8" else layout.encoding, newline="") as file:
        sample_lines = file.readlines(SAMPLE_CHARACTER_COUNT)
        sample_lines += islice(file, options.first_row_index)
        if any("\0" in line for line in sample_lines):
            raise UnicodeError
        if len(sample_lines) < SAMPLE_ROW_COUNT:  # the rows of a wide table are long
            sample_lines += file.readlines(4 * SAMPLE_CHARACTER_COUNT)
        lines: Iterable[str] = file
        if layout.has_backslash_escapes:
            sample_lines, lines = list(map(_convert_escapes, sample_lines)), map(_convert_escapes, lines)
        delimiter, header = _detect_table_format(sample_lines, requested_columns, options)
        if delimiter == " ":
            sample_lines, lines = list(map(_strip_line, sample_lines)), map(_strip_line, lines)
        if _is_written_by_r(sample_lines, delimiter, options):
            sample_lines, lines = (
                list(_clear_unquoted_na(sample_lines, delimiter)),
                _clear_unquoted_na(lines, delimiter),
            )

        # A title is not parsed strictly, because its quotation marks need not follow the rules of CSV.
        title_reader = csv.reader(sample_lines, delimiter=delimiter, skipinitialspace=True)
        list(islice(title_reader, header.row_index))
        skipped_lines = list(range(1, title_reader.line_num + 1))
        sample_lines = sample_lines[title_reader.line_num :]
        layout = replace(
            layout, header_row=header.row_index + 1, header_row_count=header.row_count, delimiter=delimiter
        )
        layout, detector = _inspect_sample(location, layout, sample_lines, requested_columns, options)
        rows = _parse_rows(location, layout, chain(sample_lines, lines), detector, options, skipped_lines)
        sheet = build_sheet(location, layout, rows, requested_columns, options)
    # A NUL character after the sample would split one cell in two.
    if any(column.joined_text.count(CELL_SEPARATOR) != len(sheet.row_numbers) - 1 for column in sheet.columns.values()):
        raise UnicodeError
    return replace(sheet, layout=replace(sheet.layout, skipped_lines=tuple(skipped_lines)))


def _convert_escapes(line: str) -> str:
    return line.replace('\\"', '""')


def _strip_line(line: str) -> str:
    return f"{line.strip()}\n"


def _is_written_by_r(lines: Sequence[str], delimiter: str, options: ReadOptions) -> bool:
    """R quotes every heading and text, so its unquoted NA is missing, even in a column of labels."""
    if "na" in map(options.normalize_label, chain(options.declared_codes, *options.declared_labels.values())):
        return False
    has_quoted_header = bool(lines and re.fullmatch(rf'"[^"]*"([{delimiter}]"[^"]*")+\s*', lines[0]))
    return has_quoted_header and any('"' in line for line in lines[1:])


def _clear_unquoted_na(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    pattern = re.compile(rf'("[^"]*")|(?<![^{delimiter}])NA(?![^{delimiter}\r\n])')
    is_inside_cell = False
    for line in lines:
        is_continuation, is_inside_cell = is_inside_cell, is_inside_cell ^ bool(line.count('"') % 2)
        if "NA" in line and not (is_continuation or is_inside_cell):
            line = pattern.sub(lambda match: match[1] or '""', line)
        yield line


def _parse_sample(lines: Sequence[str], delimiter: str, max_row_count: int | None = None) -> list[Row]:
    """Parse leniently, up to the first error."""
    rows: list[Row] = []
    with contextlib.suppress(csv.Error):
        rows.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), max_row_count))
    return rows


def _detect_table_format(
    lines: Sequence[str], requested_columns: RequestedColumns, options: ReadOptions
) -> tuple[str, HeaderCandidate]:
    """Return the delimiter that gives the best header row, and that row."""
    if lines and WRITE_TABLE_HEADER_PATTERN.fullmatch(lines[0]) and not options.is_skipped(1):
        return " ", find_header_row(_parse_sample(lines[:1], " "), requested_columns)
    ranks, required_count = {}, max(1, len(list_required_names(requested_columns)))
    for delimiter in DELIMITERS:
        rows = _parse_sample(lines, delimiter, options.first_row_index + HEADER_SEARCH_ROW_COUNT)
        rows = [[] if row and str(row[0]).lower().startswith("sep=") else row for row in rows]
        header = find_header_row(rows, requested_columns, options)
        # Spaces also separate the words of a title, so a space is a candidate only if it yields every requested name.
        if delimiter != " " or (requested_columns and header.match_count >= required_count):
            rank = (header.match_count, header.width > 1, delimiter != " ", -header.row_index, header.width)
            ranks[delimiter, header] = rank
    return max(ranks, key=ranks.__getitem__)


def _inspect_sample(
    location: SourceLocation,
    layout: Layout,
    lines: Sequence[str],
    requested_columns: RequestedColumns,
    options: ReadOptions,
) -> tuple[Layout, UnbalancedQuoteDetector]:
    """Detect row names, and sample the values of each column. `lines` starts at the header row."""
    delimiter, header_location = layout.delimiter or ",", locate_rows(location, [layout.header_row])
    rows = list(options.clear_skipped_rows(_parse_sample(lines, delimiter), layout.header_row))
    check_column_count(header_location, len(rows[0]) if rows else 0)
    headings = combine_headings(rows[: layout.header_row_count], requested_columns)
    data_rows = rows[layout.header_row_count :]
    if headings and detect_row_names(
        header_location, headings, data_rows, "".join(lines), delimiter, requested_columns, options
    ):
        layout, headings = replace(layout, has_row_names=True), ["", *headings]
    detector = UnbalancedQuoteDetector(
        matcher=DataCellMatcher(headings, data_rows[:SAMPLE_ROW_COUNT], requested_columns, options),
        delimiter=delimiter,
        heading_count=len(headings),
        has_padded_delimiters=any(line.count(delimiter) == line.count(f"{delimiter} ") > 0 for line in lines[:2]),
    )
    return layout, detector


def _parse_rows(
    location: SourceLocation,
    layout: Layout,
    lines: Iterable[str],
    detector: UnbalancedQuoteDetector,
    options: ReadOptions,
    skipped_lines: list[int],
) -> Iterator[Row]:
    """Yield the rows from the header row on. `skipped_lines` has the title's lines, and gains other non-data lines."""
    reader = csv.reader(lines, delimiter=detector.delimiter, skipinitialspace=True, strict=True)
    title_line_count, parsed_line_count, row_number = len(skipped_lines), 0, layout.header_row
    skip_rows = options.skip_rows | set(layout.extra_header_rows)
    max_field_count = detector.heading_count + 1  # allows a trailing delimiter
    surplus_cell_count = 0
    try:
        for row in reader:
            line_count = reader.line_num
            if row_number in skip_rows or (options.cells and options.is_skipped(row_number)):
                skipped_lines += range(title_line_count + parsed_line_count + 1, title_line_count + line_count + 1)
            elif line_count > parsed_line_count + 1 and detector.has_enclosed_rows(row):
                last_row_number = row_number + line_count - parsed_line_count - 1
                raise _create_quoting_error(
                    locate_rows(location, [row_number]),
                    f"a quotation mark is not closed until row {last_row_number}, so rows of data become one cell.",
                    "Remove both quotation marks. If this is one cell with several lines, remove its line breaks.",
                )
            elif len(row) > max_field_count and not options.cells:
                check_column_count(locate_rows(location, [row_number]), len(row))
                surplus_cell_count += sum(map(bool, map(str.strip, row[max_field_count:])))
            parsed_line_count = line_count
            row_number += 1
            yield row
            if surplus_cell_count > MAX_SURPLUS_CELL_COUNT:
                return  # build_sheet rejects the rows that it has received
    except csv.Error as error:
        if "field limit" in str(error):
            message = f"a cell exceeds {csv.field_size_limit():,} characters, or a quotation mark is not closed."
            hint = "Shorten the cell, or correct the quotation marks in this row."
        else:
            message = "a quotation mark is not closed, or text follows the closing mark."
            hint = "Correct the quotation marks in this row."
        raise _create_quoting_error(locate_rows(location, [row_number]), message, hint) from None


def _create_quoting_error(location: SourceLocation, message: str, hint: str) -> InputError:
    return InputError(Diagnostic(code="invalid-quoting", message=message, hint=hint, location=location))
