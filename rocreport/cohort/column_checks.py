"""The check for undeclared missing-value codes in the columns other than scores and diagnoses."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, diagnose_cells
from rocreport.cohort.labels import NA_MARKERS, Labels, normalize_label, normalize_labels
from rocreport.cohort.missing_code_detection import (
    ALL_CODES,
    find_category_codes,
    find_labeled_missing,
    find_undeclared_codes,
)
from rocreport.cohort.numbers import Numbers, diagnose_mixed_percent_formats
from rocreport.common.diagnostics import Diagnostic, raise_diagnostics
from rocreport.config.data import ColumnConfig, DataConfig
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array

NUMBER_PATTERN = re.compile(r"-?\d+(\.\d+)?")

# "NA" is not among these, because it can be the name of a site.
MISSING_WORDS = (NA_MARKERS - {"na"}) | {
    *("?", "-", "--", "null", "missing", "unknown", "refused", "declined", "don't know", "no answer", "no data"),
    *("not known", "not recorded", "not reported", "not stated", "not available", "not applicable"),
}


def get_column_config(sheet: Sheet, column: Column, data: DataConfig) -> ColumnConfig:
    """Return the entry of data.columns for `column`, or else an entry with the defaults."""
    # During preparation, an entry can name a column that a later step adds.
    names = {name for name, candidate in sheet.columns.items() if candidate.number == column.number}
    configs = (config for config in data.columns if config.column in names)
    return next(configs, ColumnConfig.model_construct(column=column.name))


def list_missing_codes(sheet: Sheet, column: Column, data: DataConfig) -> list[str]:
    """Return the codes in data.missing, except those that data.columns declares valid in `column`."""
    if column.is_computed:
        return []
    valid_keys = normalize_labels(get_column_config(sheet, column, data).valid)
    return [code for code in data.missing if normalize_label(code) not in valid_keys]


def apply_missing_codes(sheet: Sheet, data: DataConfig) -> Sheet:
    """Add the codes in data.columns to each column's `declared_missing`."""
    columns = dict(sheet.columns)
    for name, column in sheet.columns.items():
        if codes := get_column_config(sheet, column, data).missing:
            is_missing = Labels.from_column(column).match_values(codes)
            if column.declared_missing is not None:
                is_missing |= column.declared_missing
            columns[name] = replace(column, declared_missing=is_missing)
    return replace(sheet, columns=columns)


def format_column_setting(column: Column, key: str, value: str) -> str:
    """Return the YAML that sets `key` for `column`, with the name of its parent key."""
    return f"`columns: [{{column: {_format_scalar(column.name)}, {key}: {_format_scalar(value)}}}]` under `data`"


def diagnose_missing_codes(
    sheet: Sheet, column: Column, is_code: Array, data: DataConfig, required_noun: str | None = None
) -> list[Diagnostic]:
    """`required_noun`, such as "weight", names a value without which a row cannot be analyzed."""

    def create_fault(text: str) -> CellFault:
        if required_noun:
            hint = (
                f"If so, enter the true {required_noun}, without which the row cannot be analyzed. "
                f"If it is a real {required_noun}, add {format_column_setting(column, 'valid', text)}."
            )
        else:
            setting = format_column_setting(column, "missing", text)
            hint = f"If so, add {setting}. If it is a real value, write `valid` instead of `missing`."
        return CellFault(code="undeclared-missing-code", predicate="is probably a missing-value code.", hint=hint)

    if column.is_computed:
        return []
    if is_code.any() and (valid_values := get_column_config(sheet, column, data).valid):
        is_code = is_code & ~Labels.from_column(column).match_values(valid_values)
    return diagnose_cells(sheet, column, is_code, create_fault)


def diagnose_number_codes(
    sheet: Sheet,
    numbers: Numbers,
    has_value: Array,
    data: DataConfig,
    codes: Sequence[float] = ALL_CODES,
    required_noun: str | None = None,
    is_used: Array | bool = True,
) -> list[Diagnostic]:
    """Test the rows in `has_value` for `codes` and for value labels such as "Refused". The others need one scale.

    A code outside the row mask `is_used` is not reported.
    """
    column = numbers.column
    values = np.where(has_value, numbers.values, np.nan)
    is_code = find_undeclared_codes(values, codes=codes) | find_labeled_missing(values, column)
    if is_code.any():  # unlike a match of labels, this also matches 9,999 with 9999
        is_code &= ~numbers.match_values(get_column_config(sheet, column, data).valid)
    return [
        *diagnose_missing_codes(sheet, column, is_code & is_used, data, required_noun),
        *diagnose_mixed_percent_formats(sheet, numbers, has_value & ~is_code),
    ]


def reject_category_codes(
    sheet: Sheet,
    labels: Labels,
    has_value: Array,
    data: DataConfig,
    words: Iterable[str] = (),
    codes: Sequence[float] = ALL_CODES,
    required_noun: str | None = None,
) -> None:
    """Like `diagnose_number_codes` for a categorical column, in which `words` are also codes."""
    column = labels.column
    frequencies = np.bincount(labels.text_indices[has_value], minlength=len(labels.keys))
    values = np.array([float(key) if NUMBER_PATTERN.fullmatch(key) else np.nan for key in labels.keys])
    is_word = _match_keys(labels.keys, set(words))
    names = [labels.keys[index] for index in np.flatnonzero(np.isnan(values) & (frequencies > 0) & ~is_word).tolist()]
    is_code = find_category_codes(values, frequencies, names, codes)
    # A value label says what its code means: 9 = "Other" is a category.
    is_code &= ~_match_keys(labels.keys, normalize_labels(column.value_labels))
    is_code |= is_word | find_labeled_missing(values, column)
    is_code_row = is_code[labels.text_indices] & has_value
    raise_diagnostics(diagnose_missing_codes(sheet, column, is_code_row, data, required_noun))


def _match_keys(keys: Sequence[str], selected_keys: set[str]) -> Array:
    return np.array([key in selected_keys for key in keys])


def _format_scalar(text: str) -> str:
    is_plain = re.fullmatch(r"-?\w[\w.]*( \w+)*", text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
