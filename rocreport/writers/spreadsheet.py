"""The report's tables as a workbook, with one worksheet each. Every cell is text, exactly as printed."""

import datetime
import io

import xlsxwriter

from rocreport.common.html_tree import get_text
from rocreport.document.model import Document

CREATION_DATE = datetime.datetime(2000, 1, 1)  # fixed, so that the bytes are reproducible


def write_tables(document: Document) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": CREATION_DATE})
        heading_format = workbook.add_format({"bold": True, "num_format": "@"})
        body_format = workbook.add_format({"num_format": "@"})
        for display in document.parse_body().xpath(".//figure[table]"):
            worksheet = workbook.add_worksheet(display.get("data-label"))
            worksheet.set_column(0, 0, 34)
            worksheet.set_column(1, 12, 20)
            worksheet.ignore_errors({"number_stored_as_text": "A1:Z20000"})
            for line_break in display.iter("br"):
                line_break.tail = f" {line_break.tail or ''}"
            for row_index, row in enumerate(display.xpath(".//p|.//tr")):
                is_heading = row.getparent().tag in ("thead", "figcaption") or "group" in row.classes
                cell_format = heading_format if is_heading else body_format
                column_index = 0
                for cell in row if row.tag == "tr" else [row]:
                    worksheet.write_string(row_index, column_index, get_text(cell), cell_format)
                    column_index += int(cell.get("colspan", 1))
    return buffer.getvalue()
