"""The calls that parse a column's text cells as the cohort does."""

import math

import numpy as np

from rocreport.readers.sheet import Column
from rocreport.stats.estimate import Array
from rocreport.writers.r_script.syntax import Code, format_call

SINGLE_PRECISION_TOLERANCE = 1e-6  # relative
SEPARATOR_TRANSLATIONS = frozendict(
    {
        "": {},
        ".": str.maketrans("", "", ", %'"),
        ",": str.maketrans(",", ".", ". %'"),
    }
)


def format_number_parsing(cells: Code, column: Column, decimal_mark: str, values: Array) -> Code:
    """Return a call that converts `cells` to `values`, by listing each text that R would parse to another number."""
    if column.numbers is not None:  # R formats a stored number with a decimal point and no separators
        decimal_mark = ""
    texts, text_indices = column.encode_cells()
    values_by_index = np.empty(len(texts))
    values_by_index[text_indices] = values[: len(text_indices)]
    special_cells, is_single_precision = {}, False
    for text, value in zip(texts, values_by_index.tolist(), strict=True):
        parsed = _parse_like_r(text, decimal_mark)
        if parsed == value or (math.isnan(parsed) and math.isnan(value)):
            continue
        if math.isclose(parsed, value, rel_tol=SINGLE_PRECISION_TOLERANCE):
            is_single_precision = True
        else:
            special_cells[text] = value
    special_arguments = (tuple(special_cells), tuple(special_cells.values())) if special_cells else ()
    numbers = format_call("parse_numbers", cells, decimal_mark, *special_arguments)
    return format_call("undo_single_precision", numbers) if is_single_precision else numbers


def _parse_like_r(text: str, decimal_mark: str) -> float:
    try:
        return float(text.translate(SEPARATOR_TRANSLATIONS[decimal_mark]).encode("ascii"))
    except ValueError:
        return math.nan
