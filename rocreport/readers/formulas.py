"""Detection of formulas that a program has written and no spreadsheet has calculated."""

from collections.abc import Iterator
from string import ascii_uppercase

from rocreport.common.diagnostics import Diagnostic
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import Sheet, locate_rows
from rocreport.readers.workbook_layout import Formula, Worksheet

# LibreOffice saves a library's default results as if it had calculated them. Fewer than this many can be real results.
MIN_DEFAULT_RESULT_COUNT = 5


def diagnose_uncalculated_formulas(sheet: Sheet, worksheet: Worksheet, options: ReadOptions) -> Iterator[Diagnostic]:
    """Yield one diagnostic for each column of `sheet` that has an uncalculated formula below the header row."""
    layout = sheet.layout
    columns = {column.number - 1: column for column in sheet.columns.values()}
    formulas_by_column: dict[int, list[Formula]] = {index: [] for index in columns}
    for formula in worksheet.iter_formulas(columns):
        row_number = formula.row_index + 1
        if row_number >= layout.header_row + layout.header_row_count and not options.is_skipped(row_number):
            formulas_by_column[formula.column_index].append(formula)
    for index, formulas in formulas_by_column.items():
        if row_numbers := [formula.row_index + 1 for formula in _find_uncalculated(formulas, worksheet)]:
            yield Diagnostic(
                code="uncalculated-formula",
                message=f"cell {format_column_name(index)}{row_numbers[0]} has a formula whose result was never "
                "calculated, as happens when a program writes the workbook.",
                hint="Open the file in Excel or LibreOffice, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in "
                "LibreOffice) and save it. If this error remains, replace the formulas with their values.",
                location=locate_rows(columns[index].location, row_numbers),
            )


def format_column_name(index: int) -> str:
    """Return A for 0, and AA for 26."""
    prefix_number, letter_index = divmod(index, len(ascii_uppercase))
    return (format_column_name(prefix_number - 1) if prefix_number else "") + ascii_uppercase[letter_index]


def _find_uncalculated(column_formulas: list[Formula], worksheet: Worksheet) -> list[Formula]:
    if any(formula.result != "default" for formula in column_formulas):
        return [formula for formula in column_formulas if formula.result == "absent"]
    if worksheet.requests_calculation or (
        len(column_formulas) >= MIN_DEFAULT_RESULT_COUNT
        and all(formula.result != "other" for formula in worksheet.iter_formulas(None))
    ):
        return column_formulas
    return []
