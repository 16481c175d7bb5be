"""Simulated workbooks, written from a mapping of (row index, column index) to a value. "=..." is a formula."""

import itertools

import xlsxwriter
import xlwt
from odf import opendocument, table

SUFFIXES = ("xlsx", "ods", "xls")
NUMBER_FORMATS = ("0.0%", 'General"%"')  # only the first multiplies by 100


class Percent(float):
    """A number in a cell with a percent format."""


def index_cells(rows):
    return {
        (row_index, column_index): value
        for row_index, row in enumerate(rows)
        for column_index, value in enumerate(row)
        if value is not None
    }


def write_workbook(path, *sheets, merged_ranges=()):
    """Each of `merged_ranges` is (top, left, bottom, right), and applies to the first sheet."""
    {".xlsx": _write_xlsx, ".ods": _write_ods, ".xls": _write_xls}[path.suffix](path, sheets, merged_ranges)
    return path


def _write_xlsx(path, sheets, merged_ranges):
    with xlsxwriter.Workbook(path) as workbook:
        percent_format, unit_format = (workbook.add_format({"num_format": code}) for code in NUMBER_FORMATS)
        for cells in sheets:
            worksheet = workbook.add_worksheet()
            for merged_range in merged_ranges if cells is sheets[0] else ():
                worksheet.merge_range(*merged_range, "")
            for position, value in cells.items():
                worksheet.write(*position, value, percent_format if isinstance(value, Percent) else unit_format)


def _write_xls(path, sheets, merged_ranges):
    workbook = xlwt.Workbook()
    percent_style, unit_style = (xlwt.easyxf(num_format_str=code) for code in NUMBER_FORMATS)
    for number, cells in enumerate(sheets, 1):
        worksheet = workbook.add_sheet(f"Sheet{number}", cell_overwrite_ok=True)
        for top, left, bottom, right in merged_ranges if number == 1 else ():
            worksheet.merge(top, bottom, left, right)
        for position, value in cells.items():
            style = percent_style if isinstance(value, Percent) else unit_style
            worksheet.write(*position, xlwt.Formula(value[1:]) if str(value).startswith("=") else value, style)
    workbook.save(path)


def _write_ods(path, sheets, merged_ranges):
    document = opendocument.OpenDocumentSpreadsheet()
    spans = {
        (top, left): {"numberrowsspanned": bottom - top + 1, "numbercolumnsspanned": right - left + 1}
        for top, left, bottom, right in merged_ranges
    }
    for number, cells in enumerate(sheets, 1):
        document.spreadsheet.addElement(sheet := table.Table(name=f"Sheet{number}"))
        row_count = 0
        for row_index, positions in itertools.groupby(sorted(cells), lambda position: position[0]):
            if row_index > row_count:
                sheet.addElement(table.TableRow(numberrowsrepeated=row_index - row_count))
            sheet.addElement(row := table.TableRow())
            row_count, column_count = row_index + 1, 0
            for position in positions:
                if position[1] > column_count:
                    row.addElement(table.TableCell(numbercolumnsrepeated=position[1] - column_count))
                span = spans.get(position, {}) if number == 1 else {}
                row.addElement(table.TableCell(**_build_ods_attributes(cells[position]), **span))
                column_count = position[1] + 1
    document.save(path)


def _build_ods_attributes(value):
    if not isinstance(value, str):
        return {"valuetype": "percentage" if isinstance(value, Percent) else "float", "value": value}
    return {"formula": f"of:{value}"} if value.startswith("=") else {"valuetype": "string", "stringvalue": value}
