"""Interpretation of cells as categorical labels, such as diagnoses, grades and sites."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np

from rocreport.cohort.cell_diagnostics import create_column_error
from rocreport.cohort.export_markers import is_export_marker
from rocreport.common.diagnostics import KeyPath
from rocreport.common.messages import quote_value
from rocreport.common.text import fold_text, normalize_whitespace
from rocreport.readers.sheet import Column
from rocreport.stats.estimate import Array

# Markers that programs export for a missing value. In a categorical column, some can be real labels.
NA_MARKERS = frozenset({"na", "n/a", "nan", ".", "<na>"})

ZERO_FRACTION_PATTERN = re.compile(r"^(-?\d+)[.,]0+$")
BOOLEAN_KEYS = frozendict(true="1", false="0")


@dataclass(frozen=True, kw_only=True)
class Labels:
    """A dictionary-encoded column: its distinct cell texts, and each row's index into them."""

    column: Column
    texts: list[str]
    keys: list[str]  # normalize_label of each text
    text_indices: Array

    @classmethod
    def from_column(cls, column: Column) -> Self:
        texts, text_indices = column.encode_cells()
        return cls(column=column, texts=texts, keys=list(map(normalize_label, texts)), text_indices=text_indices)

    def match_values(self, values: Iterable[str]) -> Array:
        """Return the mask of the rows that contain one of `values`, each a code or a value label."""
        requested_keys = {resolve_label_key(value, self.column) for value in values}
        return np.array([key in requested_keys for key in self.keys])[self.text_indices]

    def find_missing_rows(self, missing_codes: Iterable[str], named_values: Iterable[str] = ()) -> Array:
        """Return the mask of the rows that are empty, user-missing in the file, or one of `missing_codes`.

        An export marker, such as #DIV/0! or .a, is also missing unless it is among `named_values`.
        """
        markers = set(filter(is_export_marker, self.keys)) - normalize_labels(named_values)
        is_missing = self.match_values(["", *missing_codes, *markers])
        return is_missing if self.column.declared_missing is None else is_missing | self.column.declared_missing

    def find_uncategorized_rows(self, missing_codes: Iterable[str], named_values: Iterable[str] = ()) -> Array:
        """Like `find_missing_rows`. "NA" is also missing if every other category is a number."""
        nonnumeric_keys = {key for key in self.keys if key and not re.fullmatch(r"-?[\d.]*\d", key)}
        markers = NA_MARKERS if all(map(is_export_marker, nonnumeric_keys - NA_MARKERS)) else ()
        return self.find_missing_rows([*missing_codes, *markers], named_values)

    def group_rows(self, row_mask: Array) -> tuple[list[str], Array]:
        """Return the sorted group names in `row_mask`, and each row's group index (-1 outside the mask).

        A group is named after its most frequent spelling, and a tie goes to the first in code point order.
        """
        frequencies = np.bincount(self.text_indices[row_mask], minlength=len(self.texts))
        group_keys = [normalize_group_label(text) for text in self.texts]
        name_by_key: dict[str, str] = {}
        for index in np.lexsort([np.array(self.texts), -frequencies])[: np.count_nonzero(frequencies)].tolist():
            if group_keys[index] not in name_by_key:
                name_by_key[group_keys[index]] = self._format_name(self.texts[index])
        sorted_keys = sorted(name_by_key, key=lambda key: _build_natural_sort_key(name_by_key[key]))
        index_by_key = {key: index for index, key in enumerate(sorted_keys)}
        group_indices = np.array([index_by_key.get(key, -1) for key in group_keys])[self.text_indices]
        return [name_by_key[key] for key in sorted_keys], np.where(row_mask, group_indices, -1)

    def _format_name(self, text: str) -> str:
        """Return the value label of `text`, or else `text` without a zero fractional part."""
        text = normalize_whitespace(text)
        return self.column.value_labels.get(text) or normalize_spelling(text)


def normalize_label(text: str) -> str:
    """Return the key that all spellings of a value share: Ill and ill; 1, 1.0 and TRUE."""
    if text.isascii() and text.isdigit():  # a fast path for numeric identifiers
        return text.lstrip("0") or "0"
    key = fold_text(text).replace("−", "-")
    if re.fullmatch(r"[-+]?(\d{1,25}([.,]\d{0,25})?|\.\d{1,25})(e[-+]?\d{1,2})?", key, re.ASCII):
        return format(Decimal(key.replace(",", ".")).normalize() + 0, "f")
    return BOOLEAN_KEYS.get(key, key)


def normalize_spelling(text: str) -> str:
    """Return a key that keeps letter case and leading zeros, and ignores stray spaces and a zero fractional part."""
    return ZERO_FRACTION_PATTERN.sub(r"\1", normalize_whitespace(text))


def normalize_labels(values: Iterable[str]) -> set[str]:
    return {normalize_label(value) for value in values}


def normalize_group_label(text: str) -> str:
    """Like `normalize_label`, but keep the sites 1.1 and 1.10 distinct."""
    key = normalize_label(text)
    return fold_text(text) if "." in key else key


def resolve_label_key(value: str, column: Column, key_path: KeyPath = ()) -> str:
    """Return the key of the cells that the config value at `key_path` selects, as a code or as a value label."""
    return normalize_label(resolve_code(value, column, key_path))


def resolve_code(value: str, column: Column, key_path: KeyPath = ()) -> str:
    """Return the code that has the value label `value`, or else `value`. An exact spelling has priority."""
    if not column.value_labels:
        return value
    prefix, _, remainder = value.partition(" ")
    has_prefix = prefix in ("code", "label") and bool(remainder)
    text = remainder if has_prefix else value
    folded_text = fold_text(text)
    codes = [code for code, label in column.value_labels.items() if fold_text(label) == folded_text]
    if not codes or (has_prefix and prefix == "code"):
        return text
    code = next((code for code in codes if column.value_labels[code] == text), codes[0])
    if not has_prefix and normalize_label(code) != folded_text and folded_text in normalize_labels(column.value_labels):
        message = f"{quote_value(value)} is both a code and the value label of the code {code}."
        hint = f"In the config, write `code {value}` or `label {value}`."
        raise create_column_error(column, "ambiguous-label", message, hint, key_path)
    return code


def check_config_labels(column: Column, key_path: KeyPath, **values_by_key: Iterable[str]) -> None:
    """Reject an ambiguous value in the config section at `key_path`, so that the error names its key."""
    for key, values in values_by_key.items():
        for value in values:
            resolve_label_key(value, column, (*key_path, key))


def _build_natural_sort_key(name: str) -> tuple[float, list[str], str]:
    number = float(name) if re.fullmatch(r"-?\d+(\.\d+)?", name) else np.inf
    return number, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())], name
