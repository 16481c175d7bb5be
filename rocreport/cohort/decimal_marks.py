"""Detection of a column's decimal mark. A number such as 1,234 is ambiguous: its mark may separate thousands."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, reject_cells
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet
from rocreport.stats.estimate import Array

SWAP_MARKS = str.maketrans(".,", ",.")
DIGIT_GROUP_SEPARATORS = " '’\xa0\u2009\u202f"

# Full-width ASCII, and the small forms of signs. NFKC would also convert 10² to 102.
_WIDE_CHARACTERS = "".join(map(chr, range(0xFF01, 0xFF5F))) + "﹢﹣﹤﹥﹦﹪"
_NARROW_CHARACTERS = str.maketrans(_WIDE_CHARACTERS, unicodedata.normalize("NFKC", _WIDE_CHARACTERS))
MINUS_SIGNS = "−‐‑‒–—˗"
COMPARISON_SIGNS = "<>≤≥≦≧⩽⩾"

# In a column whose other values are all below this magnitude, a value in the thousands is implausible.
MIN_MAGNITUDE_FOR_THOUSANDS = 100

AMBIGUOUS_NUMBER = CellFault(
    code="ambiguous-number",
    predicate="is ambiguous: the mark could be a decimal mark or a thousands separator.",
    hint="Set data.decimal to this file's decimal mark: `decimal: point` or `decimal: comma`.",
)


def _get_ambiguity_fault(column: Column) -> CellFault:
    hint = "Add `decimal: point` or `decimal: comma` to this file's entry of data.join."
    return replace(AMBIGUOUS_NUMBER, hint=hint) if column.origin else AMBIGUOUS_NUMBER


def normalize_width(text: str) -> str:
    return text if text.isascii() else text.translate(_NARROW_CHARACTERS)


def _compile_cell_pattern(number_pattern: str) -> re.Pattern[str]:
    """Match a whole cell in the result of `_delimit_cells`, with an optional sign, operator and percent sign."""
    return re.compile(rf"\0[\s{COMPARISON_SIGNS}{MINUS_SIGNS}=+-]*(?:{number_pattern})[\s%]*(?=\0)")


def _compile_unambiguous_pattern(mark: str) -> re.Pattern[str]:
    """Match a cell that is a valid number only if `mark` is the decimal mark."""
    other_mark = mark.translate(SWAP_MARKS)
    alternatives = (
        rf"\d*[{mark}](?:\d{{1,2}}|\d{{4,}}|\d+[eE][-+]?\d+)",
        rf"(?:0?|\d{{4,}})[{mark}]\d{{3}}",
        rf"\d{{1,3}}(?:[{other_mark}{DIGIT_GROUP_SEPARATORS}]\d{{3}})+[{mark}]\d+",
        rf"\d{{1,3}}(?:[{other_mark}]\d{{3}}){{2,}}",
    )
    return _compile_cell_pattern("|".join(alternatives))


INTEGER_PATTERN = _compile_cell_pattern(r"\d+")
AMBIGUOUS_PATTERNS = frozendict({mark: _compile_cell_pattern(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}") for mark in ".,"})
UNAMBIGUOUS_PATTERNS = frozendict({mark: _compile_unambiguous_pattern(mark) for mark in ".,"})


def detect_decimal_mark(sheet: Sheet, column: Column) -> str:
    """Use the evidence in `column`, then that in the other columns. Reject numbers that remain ambiguous."""
    text = normalize_width(column.joined_text)
    if "." not in text and "," not in text:
        return "."
    column_marks = _find_unambiguous_marks(text)
    if len(column_marks) == 1:
        return column_marks[0]
    default_mark = get_default_mark(sheet)
    ambiguous_marks = _find_ambiguous_marks(text)
    if not ambiguous_marks:
        return default_mark
    if not column_marks:
        # Among integers, 1.234 may be an integer too. Other columns can mislead: 296.2 may be a diagnosis code.
        has_integers = _has_integers(text)
        sheet_marks = _find_unambiguous_marks(normalize_width(sheet.text_sample))
        if len(sheet_marks) == 1 and (sheet_marks == [default_mark] or not has_integers):
            return sheet_marks[0]
        if ambiguous_marks == [default_mark] and (sheet.layout.delimiter == "," or not has_integers):
            return default_mark
    reject_cells(sheet, column, _find_ambiguous_rows(column, ambiguous_marks), _get_ambiguity_fault(column))
    return default_mark


def get_default_mark(sheet: Sheet) -> str:
    """Programs use the semicolon as the delimiter in locales that have a decimal comma."""
    return "," if sheet.layout.delimiter == ";" else "."


def detect_count_decimal_mark(column: Column) -> str | None:
    """A count is an integer, so the mark in 1,200 separates thousands. A column of only x,000 remains ambiguous."""
    text = normalize_width(column.joined_text)
    ambiguous_marks = _find_ambiguous_marks(text)
    if len(ambiguous_marks) == 1 and (_has_integers(text) or re.search(r"[.,](?!000)\d{3}", text)):
        return ambiguous_marks[0].translate(SWAP_MARKS)
    return None


def reject_implausible_thousands(sheet: Sheet, column: Column, decimal_mark: str, values: Array) -> None:
    """Among values such as 0.125, the cell 1,234 is more probably a mistyped 1.234 than 1234."""
    thousands_mark = decimal_mark.translate(SWAP_MARKS)
    text = normalize_width(column.joined_text)
    if thousands_mark in text and AMBIGUOUS_PATTERNS[thousands_mark].search(_delimit_cells(text)):
        is_ambiguous = _find_ambiguous_rows(column, [thousands_mark])
        other_magnitudes = np.abs(values[~is_ambiguous & ~np.isnan(values)])
        if len(other_magnitudes) and other_magnitudes.max() < MIN_MAGNITUDE_FOR_THOUSANDS:
            reject_cells(sheet, column, is_ambiguous, _get_ambiguity_fault(column))


def _delimit_cells(joined_text: str) -> str:
    return f"{CELL_SEPARATOR}{joined_text}{CELL_SEPARATOR}"


def _has_integers(joined_text: str) -> bool:
    return INTEGER_PATTERN.search(_delimit_cells(joined_text)) is not None


def _find_ambiguous_marks(joined_text: str) -> list[str]:
    delimited_text = _delimit_cells(joined_text)
    return [mark for mark, pattern in AMBIGUOUS_PATTERNS.items() if pattern.search(delimited_text)]


def _find_unambiguous_marks(joined_text: str) -> list[str]:
    delimited_text = _delimit_cells(joined_text)
    return [
        mark
        for mark, pattern in UNAMBIGUOUS_PATTERNS.items()
        if _can_contain_evidence(joined_text, mark) and pattern.search(delimited_text)
    ]


def _can_contain_evidence(joined_text: str, mark: str) -> bool:
    """Test a necessary condition of UNAMBIGUOUS_PATTERNS[mark], which is much slower on a large column."""
    other_mark = mark.translate(SWAP_MARKS)
    return mark in joined_text or (
        other_mark in joined_text and re.search(rf"\{other_mark}\d\d\d\{other_mark}", joined_text) is not None
    )


def _find_ambiguous_rows(column: Column, marks: Sequence[str]) -> Array:
    cells = normalize_width(column.joined_text).split(CELL_SEPARATOR)
    masks = [[bool(AMBIGUOUS_PATTERNS[mark].match(_delimit_cells(cell))) for cell in cells] for mark in marks]
    return np.logical_or.reduce(masks)
