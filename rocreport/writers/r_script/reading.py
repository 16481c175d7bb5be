"""The statements that read a file into a data frame of text cells."""

from collections.abc import Iterator
from pathlib import Path

from rocreport.cohort.redcap import REDCAP_KEYS
from rocreport.common.cell_range import parse_cell_range
from rocreport.common.text_files import format_encoding
from rocreport.readers.sheet import Column, Layout, Sheet
from rocreport.writers.r_script.context import ScriptContext
from rocreport.writers.r_script.syntax import Code, RValue, format_assignment, format_call, format_indices, to_r_literal

R_DELIMITERS = {" ": "", None: ","}  # read.table splits at any whitespace if `sep` is empty
HAVEN_FUNCTIONS = {"sav": "read_sav", "por": "read_por", "dta": "read_dta", "sas7bdat": "read_sas", "xport": "read_xpt"}
MAX_WORKSHEET_ROW = 2**20


def generate_reading(
    sheet: Sheet, path: Path | None, role: str, context: ScriptContext, *, table: str = "data", counts_rows: bool
) -> Iterator[Code]:
    """Assign the columns of `sheet` to `table`. `counts_rows` also removes the blank rows and the footnotes."""
    layout = sheet.layout
    is_excel = layout.format == "workbook" and not (path and path.suffix.lower() == ".ods")
    needs_export = not is_excel and layout.format not in ("text", *HAVEN_FUNCTIONS)
    description = ", ".join(filter(None, [role, "exported as CSV" if needs_export else ""]))
    file_headings = (column.name for column in sheet.columns.values())
    argument = context.register_file(path, layout.sheet if needs_export else None, description, file_headings)
    file = Code(f"data_files[{argument.number}]")
    if is_excel:
        yield from _generate_worksheet_reading(sheet, file, context, counts_rows)
    elif layout.format in HAVEN_FUNCTIONS:
        yield format_assignment("cells", format_call("format_dataset", _format_haven_call(layout, file)))
    else:
        yield from _generate_text_reading(layout, file)
    if layout.cells:
        column_numbers = format_indices(index + 1 for index in parse_cell_range(layout.cells).column_indices)
        yield Code(f'cells[!seq_along(cells) %in% {column_numbers}] <- ""')
    if merged_cells := _list_merged_cells(layout):
        yield format_assignment("cells", format_call("fill_merged_cells", Code("cells"), merged_cells))
    if counts_rows and layout.format in ("text", "workbook"):
        footnote_counts = [len(layout.footnote_rows)] if layout.footnote_rows and not is_excel else []
        yield format_assignment("cells", format_call("remove_blank_rows", Code("cells"), *footnote_counts))
    columns = {name: column for name, column in sheet.columns.items() if name not in REDCAP_KEYS}
    names: list[RValue] = [context.get_alias(name) for name in columns]
    headings: list[RValue] = [_get_heading(column, layout, context) for column in columns.values()]
    optional_arguments = [] if headings == names else [headings]
    yield format_assignment(table, format_call("select_columns", Code("cells"), tuple(names), *optional_arguments))


def _generate_worksheet_reading(sheet: Sheet, file: Code, context: ScriptContext, counts_rows: bool) -> Iterator[Code]:
    layout = sheet.layout
    name = layout.sheet_number if context.is_masked(layout.sheet or "") else layout.sheet
    last_row = last_column = None
    if layout.cells:
        cell_range = parse_cell_range(layout.cells)
        last_row, last_column = cell_range.row_numbers[-1], cell_range.column_indices.stop
    if not counts_rows:  # otherwise, the unused cells decide whether a row is blank
        last_column = max(column.number for column in sheet.columns.values())
    elif layout.footnote_rows:
        last_row = int(sheet.row_numbers[-1])
    last_cell = (last_row if last_row and last_row <= MAX_WORKSHEET_ROW else None, last_column)
    yield format_assignment("cells", format_call("read_worksheet", file, name, (layout.header_row, 1), last_cell))
    if indices := tuple(number - layout.header_row + 1 for number in _list_skipped_rows(layout)):
        yield Code(f"cells <- cells[-{to_r_literal(indices)}, , drop = FALSE]")


def _format_haven_call(layout: Layout, file: Code) -> Code:
    function_name = f"haven::{HAVEN_FUNCTIONS[layout.format]}"
    options: dict[str, RValue] = {"user_na": True} if layout.format in ("sav", "por") else {}
    if layout.encoding and layout.format not in ("por", "xport"):
        dataset = format_call(function_name, file, **options, encoding="latin1")
        return format_call("decode_dataset", dataset, format_encoding(layout.encoding))
    return format_call(function_name, file, **options)


def _generate_text_reading(layout: Layout, file: Code) -> Iterator[Code]:
    lines = format_call("read_lines", file, format_encoding(layout.encoding or "utf-8"))
    skipped_lines = (
        layout.skipped_lines if layout.delimiter else (*range(1, layout.header_row), *_list_skipped_rows(layout))
    )
    if layout.cells and not layout.delimiter:
        lines = format_call("head", lines, parse_cell_range(layout.cells).row_numbers[-1])
    if skipped_lines:
        lines = Code(f"{lines}[-{format_indices(sorted(set(skipped_lines)))}]")
    delimiter = R_DELIMITERS.get(layout.delimiter or None, layout.delimiter)
    if layout.has_backslash_escapes and delimiter:
        lines = format_call("gsub", '\\"', '""', lines, fixed=True)
    yield format_assignment("cells", format_call("split_lines", lines, delimiter))


def _list_skipped_rows(layout: Layout) -> list[int]:
    return sorted(
        {number for number in (*layout.extra_header_rows, *layout.skipped_rows) if number > layout.header_row}
    )


def _list_merged_cells(layout: Layout) -> tuple[RValue, ...]:
    skipped_rows = _list_skipped_rows(layout)

    def count_retained_rows(last_row: int) -> int:
        return last_row - layout.header_row + 1 - sum(number <= last_row for number in skipped_rows)

    return tuple(
        (count_retained_rows(first_row), count_retained_rows(last_row), column_number)
        for first_row, last_row, column_number in layout.merged_cells
        if first_row not in skipped_rows
    )


def _get_heading(column: Column, layout: Layout, context: ScriptContext) -> str | int:
    # In these layouts, the first row does not name the columns.
    lacks_names = layout.has_row_names or layout.extra_header_rows or layout.has_merged_headings
    return column.number if lacks_names or context.is_masked(column.name) else column.name
