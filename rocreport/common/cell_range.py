"""A rectangular range of a sheet, written as in a spreadsheet program."""

import re
from dataclasses import dataclass
from functools import reduce

from rocreport.common import limits
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import quote_value

CORNER_PATTERN = r"\$?([A-Z]{1,3})\$?([1-9]\d{0,7})?"


@dataclass(frozen=True, kw_only=True)
class CellRange:
    text: str
    row_numbers: range  # from 1
    column_indices: range  # from 0


def parse_cell_range(value: object) -> CellRange:
    """Parse a range such as C6:H200. A corner without a row number extends to that end of the sheet."""
    text = str(value).replace(" ", "").upper()
    if match := re.fullmatch(f"{CORNER_PATTERN}:{CORNER_PATTERN}", text, re.ASCII):
        row_numbers = range(int(match[2] or 1), int(match[4] or 2 * limits.MAX_ROW_COUNT) + 1)
        column_indices = range(_parse_column_number(match[1]) - 1, _parse_column_number(match[3]))
        if len(row_numbers) > 1 and column_indices:
            return CellRange(text=text.replace("$", ""), row_numbers=row_numbers, column_indices=column_indices)
    raise InvalidValueError(
        f"{quote_value(value)} is not a range of cells with a header row and data.",
        "Write the top left and the bottom right cell, as in C6:H200, or C6:H to read to the last row. "
        "The sheet's name belongs under `sheet`.",
    )


def _parse_column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)
