"""Reader for Excel and OpenDocument workbooks."""

import contextlib
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rocreport.common import limits
from rocreport.common.diagnostics import InputError, SourceLocation, raise_diagnostics
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.common.text import fold_text
from rocreport.common.text_files import create_file_error
from rocreport.readers.formulas import diagnose_uncalculated_formulas
from rocreport.readers.grid import build_sheet
from rocreport.readers.headings import HEADER_SEARCH_ROW_COUNT, MAX_LISTED_NAME_COUNT, HeaderCandidate, find_header_row
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import Layout, RequestedColumns, Row, Sheet, list_nonblank_cells, list_required_names
from rocreport.readers.workbook_layout import Compaction, WorkbookFile, Worksheet
lazy from rocreport.readers.workbook_ods import OdsFile
lazy from rocreport.readers.workbook_xls import XlsFile
lazy from rocreport.readers.workbook_xlsx import XlsxFile

ZIP_SIGNATURE = b"PK"
# What the archive, XML and record parsers raise for invalid content. SyntaxError is the base of the XML errors.
PARSE_ERRORS = (
    CalamineError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    SyntaxError,
    ValueError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass
class _XlsbFile:
    workbook: CalamineWorkbook

    def load_worksheet(self, name: str) -> Worksheet:
        cells = self.workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged_ranges = cells.merged_cell_ranges
        return Worksheet(cells=cells, compaction=Compaction(), merged_ranges=merged_ranges, iter_formulas=lambda _: ())


def read_workbook(
    path: Path, sheet_name: str | None, requested_columns: RequestedColumns, options: ReadOptions
) -> Sheet:
    """Read the sheet `sheet_name`, or else the only visible sheet that has the requested columns."""
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        with _translate_parse_errors(path):
            if file.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE:
                workbook_file = _open_archive(path, stack.enter_context(zipfile.ZipFile(file)))
            else:
                workbook_file = XlsFile(path)
        names = _list_candidate_names(path, workbook_file.workbook, sheet_name)
        headers: dict[str, HeaderCandidate] = {}
        worksheets: dict[str, Worksheet] = {}
        for name in names:
            with _translate_parse_errors(path):
                worksheets[name] = workbook_file.load_worksheet(name)
            if worksheets[name].cells.height:
                first_rows = worksheets[name].read_rows(options.first_row_index + HEADER_SEARCH_ROW_COUNT)
                sheet_options = _compact_cell_range(options, worksheets[name].compaction)
                headers[name] = find_header_row(first_rows, requested_columns, sheet_options)
                # Only the best sheet so far stays in memory.
                best_name = _find_best_name(headers)
                worksheets = {best_name: worksheets[best_name]}
        if not headers:
            message = f"there is no data in {format_list(map(quote_value, names)) or 'any visible sheet'}."
            raise create_file_error(path, "empty-file", message, "Check data.file and data.sheet.")
        name = _select_sheet(path, headers, requested_columns)
        layout = Layout(
            format="workbook",
            header_row=headers[name].row_index + 1,
            has_merged_headings=any(
                top < headers[name].row_index <= bottom for (top, _), (bottom, _) in worksheets[name].merged_ranges
            ),
            sheet=name,
            sheet_number=workbook_file.workbook.sheet_names.index(name) + 1,
            header_row_count=headers[name].row_count,
        )
        return _read_worksheet(path, worksheets[name], layout, requested_columns, options)


def _compact_cell_range(options: ReadOptions, compaction: Compaction) -> ReadOptions:
    if not options.cells:
        return options
    indices = options.cells.column_indices
    indices = range(compaction.compact_column_index(indices.start), compaction.compact_column_index(indices.stop))
    return replace(options, cells=replace(options.cells, column_indices=indices))


@contextlib.contextmanager
def _translate_parse_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        hint = "Open it with the password, and save a copy without one."
        raise create_file_error(path, "encrypted-file", "the workbook is protected by a password.", hint) from None
    except PARSE_ERRORS as error:
        is_zip_error = isinstance(error, zipfile.BadZipFile | zlib.error | EOFError)
        cause = "cannot be unzipped" if is_zip_error else "cannot be opened as a workbook"
        message = f"the file {cause}, so it is probably incomplete or damaged ({error})."
        hint = "Download, copy or export it again. If Excel or LibreOffice can open it, save it there as .xlsx or CSV."
        raise create_file_error(path, "invalid-file-format", message, hint) from None


def _open_archive(path: Path, archive: zipfile.ZipFile) -> WorkbookFile:
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_WORKBOOK_BYTES:
        message = f"the uncompressed size exceeds the limit of {limits.MAX_UNPACKED_WORKBOOK_BYTES / 1e6:,.0f} MB."
        raise create_file_error(path, "workbook-too-large", message, "Save the data sheet as CSV.")
    member_names = archive.namelist()
    manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in member_names else b""
    if b":encryption-data" in manifest or any(member.flag_bits & 1 for member in archive.infolist()):
        raise PasswordError
    normalized_names = {name.lower().replace("\\", "/") for name in member_names}
    if "xl/workbook.xml" in normalized_names:
        return XlsxFile(path, archive)
    if "xl/workbook.bin" in normalized_names:
        with path.open("rb") as file:
            return _XlsbFile(CalamineWorkbook.from_filelike(file))
    if b"opendocument.spreadsheet" in manifest:
        return OdsFile(path, archive)
    message = f"the file is a ZIP archive of {format_list(map(quote_value, member_names), 3)}, not a workbook."
    hint = "Extract the data file from it, or export the data as .xlsx or CSV."
    raise create_file_error(path, "invalid-file-format", message, hint)


def _read_worksheet(
    path: Path, worksheet: Worksheet, layout: Layout, requested_columns: RequestedColumns, options: ReadOptions
) -> Sheet:
    options = _compact_cell_range(options, worksheet.compaction)
    rows = worksheet.read_rows()[layout.header_row - 1 :]
    if options.cells:
        rows = list(options.clear_skipped_rows(rows, layout.header_row))
    isolated_row_numbers = [layout.header_row + index for index in _remove_isolated_rows(rows, layout.header_row_count)]
    isolated_row_numbers = [number for number in isolated_row_numbers if number not in options.skip_rows]
    location = SourceLocation(file=str(path), sheet=layout.sheet)
    sheet = build_sheet(location, layout, iter(rows), requested_columns, options)
    columns_by_number = {
        column.number: replace(column, number=worksheet.compaction.restore_column_index(column.number - 1) + 1)
        for column in sheet.columns.values()
    }
    sheet = replace(
        sheet,
        layout=replace(sheet.layout, footnote_rows=(*sheet.layout.footnote_rows, *isolated_row_numbers)),
        columns={name: columns_by_number[column.number] for name, column in sheet.columns.items()},
    )
    if requested_columns is not None:
        raise_diagnostics(diagnose_uncalculated_formulas(sheet, worksheet, options))
        with _translate_parse_errors(path):
            sheet = _add_cell_formats(sheet, worksheet)
    return sheet


def _add_cell_formats(sheet: Sheet, worksheet: Worksheet) -> Sheet:
    """Record the percent cells and the vertically merged cells of the used columns."""
    columns = {column.number - 1: column for column in sheet.columns.values()}
    percent_row_numbers = defaultdict(list)
    for row_index, column_index in worksheet.iter_percent_cells(columns):
        percent_row_numbers[column_index].append(row_index + 1)
    final_row = int(sheet.row_numbers[-1])
    merged_cells = tuple(
        (top + 1, min(bottom + 1, final_row), left + 1)
        for (top, left), (bottom, _) in worksheet.merged_ranges
        if left in columns and sheet.row_numbers[0] <= top + 1 < min(bottom + 1, final_row)
    )
    for index, row_numbers in percent_row_numbers.items():
        # A merged cell has the format of its first row.
        first_rows = set(row_numbers)
        for first_row, last_row, column_number in merged_cells:
            if column_number == index + 1 and first_row in first_rows:
                row_numbers += range(first_row + 1, last_row + 1)
        columns[index] = replace(columns[index], has_percent_format=np.isin(sheet.row_numbers, row_numbers))
    return replace(
        sheet,
        layout=replace(sheet.layout, merged_cells=merged_cells),
        columns={name: columns[column.number - 1] for name, column in sheet.columns.items()},
    )


def _remove_isolated_rows(rows: list[Row], header_row_count: int) -> list[int]:
    """Remove the last rows that have no cell under a heading, and return the indices of the nonblank ones."""
    named_indices = [index for row in rows[:header_row_count] for index, cell in enumerate(row) if cell != ""]
    isolated_indices = []
    while len(rows) > header_row_count and not (
        rows[-1] and list_nonblank_cells([rows[-1][index] for index in named_indices])
    ):
        if (row := rows.pop()) and list_nonblank_cells(row):
            isolated_indices.append(len(rows))
    return isolated_indices[::-1]


def _list_candidate_names(path: Path, workbook: CalamineWorkbook, sheet_name: str | None) -> list[str]:
    names = [
        metadata.name
        for metadata in workbook.sheets_metadata
        if metadata.typ == SheetTypeEnum.WorkSheet and (sheet_name or metadata.visible == SheetVisibleEnum.Visible)
    ]
    if sheet_name is None:
        return names
    if matching_names := [name for name in names if fold_text(name) == fold_text(sheet_name)]:
        return matching_names[:1]
    raise create_file_error(
        path,
        "unknown-sheet",
        f"there is no sheet {quote_value(sheet_name)}.{suggest_match(sheet_name, names)}",
        f"Use one of {format_list(map(quote_value, names), MAX_LISTED_NAME_COUNT)}.",
    )


def _find_best_name(headers: Mapping[str, HeaderCandidate]) -> str:
    return max(headers, key=lambda name: (headers[name].match_count, headers[name].width))


def _select_sheet(path: Path, headers: Mapping[str, HeaderCandidate], requested_columns: RequestedColumns) -> str:
    best_name = _find_best_name(headers)
    match_count = headers[best_name].match_count
    tied_names = [name for name, header in headers.items() if header.match_count == match_count and header.width > 1]
    if len(tied_names) > 1 and match_count >= len(list_required_names(requested_columns)):
        raise create_file_error(
            path,
            "ambiguous-sheet",
            f"each of the sheets {format_list(map(quote_value, tied_names))} could contain the data.",
            "Select one with data.sheet in the config, or with --sheet for init.",
        )
    return best_name
