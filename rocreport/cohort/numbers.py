"""Parsing of cells as numbers, with the file's decimal mark and thousands separator."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, reject_cells
from rocreport.cohort.decimal_marks import (
    COMPARISON_SIGNS,
    DIGIT_GROUP_SEPARATORS,
    MINUS_SIGNS,
    SWAP_MARKS,
    detect_decimal_mark,
    normalize_width,
    reject_implausible_thousands,
)
from rocreport.cohort.export_markers import is_export_marker
from rocreport.cohort.labels import NA_MARKERS, normalize_label, resolve_label_key
from rocreport.cohort.single_precision import undo_single_precision
from rocreport.common.diagnostics import Diagnostic
from rocreport.common.messages import quote_value
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet
from rocreport.stats.estimate import Array

BLOCK_CHARACTER_COUNT = 50_000

DECIMAL_MARKS = frozendict(point=".", comma=",")  # by the value of data.decimal
NORMALIZED_OPERATORS = frozendict(
    dict.fromkeys(["<=", "=<", "≦", "⩽"], "≤") | dict.fromkeys([">=", "=>", "≧", "⩾"], "≥")
)
NORMALIZED_SIGNS = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-") | {"。": ".", "_": "?"})

# Groups of three digits (1,234,567) or Indian grouping (12,34,567).
GROUPED_NUMBER_PATTERN = re.compile(
    rf"[-+]?(?:[1-9]\d{{0,2}}(?:[,{DIGIT_GROUP_SEPARATORS}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?"
)
CENSORED_VALUE_PATTERN = re.compile(rf"(<=|>=|=<|=>|[{COMPARISON_SIGNS}])\s*(.+)")


@dataclass(frozen=True, kw_only=True)
class Numbers:
    column: Column
    values: Array  # NaN where the cell is not a finite number
    nonnumeric_rows: dict[str, list[int]]  # row indices of those cells, by text
    decimal_mark: str

    def match_texts(self, texts: Iterable[str]) -> Array:
        """Return the mask of the rows that contain one of `texts`, which are keys of `nonnumeric_rows`."""
        row_mask = np.zeros(len(self.values), bool)
        for text in texts:
            row_mask[self.nonnumeric_rows[text]] = True
        return row_mask

    def match_values(self, values: Iterable[str]) -> Array:
        """Return the mask of the rows that contain one of `values`, each a number, a text or a value label."""
        keys = {resolve_label_key(value, self.column) for value in values}
        texts = [text for text in self.nonnumeric_rows if normalize_label(text) in keys]
        return np.isin(self.values, [_parse_float(key) for key in keys]) | self.match_texts(texts)

    def find_missing_rows(self, missing_codes: Iterable[str]) -> Array:
        markers = [text for text in self.nonnumeric_rows if is_export_marker(normalize_label(text))]
        is_missing = self.match_values(["", *NA_MARKERS, *missing_codes]) | self.match_texts(markers)
        return is_missing if self.column.declared_missing is None else is_missing | self.column.declared_missing

    def parse_censored_value(self, text: str) -> tuple[str, float] | None:
        """Return the operator and the measuring limit of a cell such as <0.5."""
        match = CENSORED_VALUE_PATTERN.fullmatch(text.strip())
        if not match or math.isnan(limit := _parse_cell(match[2], self.decimal_mark)):
            return None
        return NORMALIZED_OPERATORS.get(match[1], match[1]), limit


def read_numbers(sheet: Sheet, column: Column, decimal: str | None, allow_percent: bool = False) -> Numbers:
    """`decimal` is the value of data.decimal; if it is None, the decimal mark is detected."""
    if origin := column.origin:
        sheet, decimal = replace(sheet, layout=origin.layout, text_sample=origin.text_sample), origin.decimal
    decimal_mark = DECIMAL_MARKS[decimal] if decimal else detect_decimal_mark(sheet, column)
    numbers = parse_numbers(column, decimal_mark, allow_percent)
    if not decimal:
        reject_implausible_thousands(sheet, column, decimal_mark, numbers.values)
    if has_percent_sign(column):
        _reject_fractions_among_percentages(
            sheet, numbers if allow_percent else parse_numbers(column, decimal_mark, True)
        )
    return numbers


def has_percent_sign(column: Column) -> bool:
    return "%" in normalize_width(column.joined_text)


def _reject_fractions_among_percentages(sheet: Sheet, numbers: Numbers) -> None:
    """Beside 45%, the cell 60 can only be 60%, but 0.6 can be 60% or 0.6%."""
    column, values = numbers.column, numbers.values.copy()
    for text, row_indices in numbers.nonnumeric_rows.items():
        if censored_value := numbers.parse_censored_value(text):
            values[row_indices] = censored_value[1]
    cells = normalize_width(column.joined_text).split(CELL_SEPARATOR)
    is_percentage = np.array(["%" in cell for cell in cells]) & ~np.isnan(values)
    if not is_percentage.any():
        return
    magnitudes = np.where(is_percentage, np.nan, np.abs(values))
    max_fraction = max(1, np.abs(values[is_percentage]).max() / 100)
    is_fraction = (magnitudes <= max_fraction) & (values != np.round(values))
    if not (magnitudes > max_fraction).any():
        is_fraction |= ~is_percentage & (values == 1)
    index = is_percentage.argmax()
    fault = CellFault(
        code="mixed-percentages",
        predicate=f"could be a fraction of 1 or a percentage, because row {sheet.get_row_numbers(column)[index]} has "
        f"{quote_value(cells[index].strip())}.",
        hint="Write the whole column on one scale, with % in every cell or in none: the fraction 0.6 is 60%.",
    )
    reject_cells(sheet, column, is_fraction, fault)


def diagnose_mixed_percent_formats(sheet: Sheet, numbers: Numbers, has_value: Array) -> Iterator[Diagnostic]:
    """A cell that displays 45% stores 0.45, so it may not have the scale of the other cells in `has_value`."""
    column = numbers.column
    if column.has_percent_format is None or column.numbers is None:
        return
    is_nonzero = has_value & (np.abs(numbers.values) > 0)
    is_percentage = is_nonzero & column.has_percent_format & ~np.isnan(column.numbers)
    minority = min([is_percentage, is_nonzero & ~is_percentage], key=np.count_nonzero)
    if minority.any():
        stored = numbers.values[is_percentage.argmax()]
        yield Diagnostic(
            code="mixed-percentages",
            message=f"{'only these cells have' if minority is is_percentage else 'only these cells lack'} a percent "
            f"format, so the column may mix two scales: {100 * stored:g}% is stored as {stored:g}.",
            hint="Give the whole column the General format, and retype the values that are then on another scale.",
            location=sheet.locate_cells(column, minority),
        )


def parse_numbers(column: Column, decimal_mark: str, allow_percent: bool = False) -> Numbers:
    joined_text = normalize_width(column.joined_text)
    if allow_percent:
        joined_text = joined_text.replace("%", "")
    values = np.full(joined_text.count(CELL_SEPARATOR) + 1, np.nan) if column.numbers is None else column.numbers.copy()
    nonnumeric_rows: dict[str, list[int]] = {}
    offset = 0
    for block in _iter_blocks(joined_text):
        cells = block.split(CELL_SEPARATOR)
        block_values = values[offset : offset + len(cells)]
        if block.strip(CELL_SEPARATOR):
            # float() accepts underscores, and would read 1_0 as 10.
            normalized_block = (block if decimal_mark == "." else block.translate(SWAP_MARKS)).replace("_", "?")
            normalized_cells = cells if normalized_block == block else normalized_block.split(CELL_SEPARATOR)
            parsed_values = np.fromiter(map(_parse_float, normalized_cells), float, len(cells))
            np.copyto(block_values, parsed_values, where=np.isnan(block_values))
        for index in np.flatnonzero(~np.isfinite(block_values)).tolist():
            text = cells[index] or ("" if math.isnan(block_values[index]) else str(block_values[index]))
            nonnumeric_rows.setdefault(text, []).append(offset + index)
        offset += len(cells)
    # The slower parser runs once for each distinct text that float() rejected.
    for text, row_indices in list(nonnumeric_rows.items()):
        values[row_indices] = value = math.nan if text[:1].isalpha() else _parse_cell(text, decimal_mark)
        if not math.isnan(value):
            del nonnumeric_rows[text]
    values = undo_single_precision(values) + 0.0  # the addition converts -0.0 to 0.0
    return Numbers(column=column, values=values, nonnumeric_rows=nonnumeric_rows, decimal_mark=decimal_mark)


def _parse_cell(text: str, decimal_mark: str) -> float:
    """Return NaN unless `text` is a finite number. The other decimal mark is tried if `decimal_mark` fails."""
    text = "".join(character for character in text if character.isprintable() or character.isspace()).strip()
    text = re.sub(r"^-\s+", "-", text.translate(NORMALIZED_SIGNS))
    swapped_text = text.translate(SWAP_MARKS)
    for candidate in (text, swapped_text) if decimal_mark == "." else (swapped_text, text):
        is_grouped = GROUPED_NUMBER_PATTERN.fullmatch(candidate)
        value = _parse_float(re.sub(f"[,{DIGIT_GROUP_SEPARATORS}]", "", candidate) if is_grouped else candidate)
        if math.isfinite(value):
            return value
    return math.nan


def _iter_blocks(joined_text: str) -> Iterator[str]:
    """Yield blocks of whole cells, so that a large column is never split into millions of strings at once."""
    start = 0
    while (end := joined_text.find(CELL_SEPARATOR, start + BLOCK_CHARACTER_COUNT)) >= 0:
        yield joined_text[start:end]
        start = end + 1
    yield joined_text[start:]


def _parse_float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
