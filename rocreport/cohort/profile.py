"""A summary of a column's contents, which `rocreport init` shows when it asks for columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocreport.cohort.labels import NA_MARKERS, Labels, normalize_label
from rocreport.cohort.missing_code_detection import find_labeled_missing, find_undeclared_codes
from rocreport.cohort.numbers import has_percent_sign, parse_numbers, read_numbers
from rocreport.cohort.scores import detect_binary_levels
from rocreport.common.diagnostics import InputError
from rocreport.common.messages import format_list
from rocreport.common.text import format_number, normalize_whitespace
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet
from rocreport.stats.estimate import Array

MAX_DISTINCT_VALUE_COUNT = 200
MAX_LISTED_VALUE_COUNT = 6
MAX_LISTED_VALUE_LENGTH = 30
MAX_LISTED_TEXT_COUNT = 3

type ColumnKind = Literal["numbers", "percentages", "yes/no", "text"]


@dataclass(frozen=True, kw_only=True)
class ColumnProfile:
    name: str
    kind: ColumnKind
    summary: str
    values: list[str]  # the distinct values; empty if there are more than MAX_DISTINCT_VALUE_COUNT
    value_labels: Mapping[str, str]  # code -> value label
    suspected_codes: list[str]  # numbers that are probably missing-value codes
    unexpected_values: list[str]  # in a numeric column, those codes and every text
    row_counts: Mapping[str, int] = frozendict()  # of each of `values`
    blank_row_count: int = 0


def profile_column(sheet: Sheet, column: Column) -> ColumnProfile:
    cells = column.joined_text.split(CELL_SEPARATOR)
    if len({cell for cell in cells if cell[:1].isalpha()}) > max(MAX_DISTINCT_VALUE_COUNT, len(cells) / 2):
        # Names or identifiers, which would be slow to parse as numbers.
        summary = _describe_texts(len(set(cells) - {""}))
        return ColumnProfile(
            name=column.name,
            kind="text",
            summary=summary,
            values=[],
            value_labels={},
            suspected_codes=[],
            unexpected_values=[],
        )
    has_percent = has_percent_sign(column)
    try:
        numbers = read_numbers(sheet, column, None, has_percent)
    except InputError:  # an ambiguous number is an error only if the study uses this column
        numbers = parse_numbers(column, ".", has_percent)
    is_missing = numbers.find_missing_rows([])
    measurements = np.where(is_missing, np.nan, numbers.values)
    distinct_numbers = np.unique(measurements[~np.isnan(measurements)])
    texts = [text for text, row_indices in numbers.nonnumeric_rows.items() if not is_missing[row_indices[0]]]
    invalid_texts = [text for text in texts if not numbers.parse_censored_value(text)]
    value_counts = _count_values(column) if len(distinct_numbers) + len(texts) <= MAX_DISTINCT_VALUE_COUNT else []

    kind: ColumnKind = "percentages" if has_percent else "numbers"
    if (binary_levels := detect_binary_levels(numbers, [])) and len(value_counts) == 2:
        kind = "yes/no"
        value_counts.sort(key=lambda item: normalize_label(item[0]) != normalize_label(binary_levels[0]))
    elif len(invalid_texts) > len(distinct_numbers):
        kind = "text"

    if 0 < len(value_counts) <= MAX_LISTED_VALUE_COUNT:
        summary = _describe_value_counts(value_counts, column.value_labels)
    else:
        summary = _describe_texts(len(texts)) if kind == "text" else _describe_numbers(distinct_numbers, texts)
    if is_missing.any() and not is_missing.all():
        summary += f"; {is_missing.sum():,} missing"

    is_code = find_undeclared_codes(measurements) | find_labeled_missing(measurements, column)
    suspected_codes = [format_number(value) for value in np.unique(measurements[is_code])]
    unexpected_values = list(dict.fromkeys([*suspected_codes, *map(normalize_whitespace, invalid_texts)]))
    return ColumnProfile(
        name=column.name,
        kind=kind,
        summary=summary,
        values=[value for value, _ in value_counts],
        row_counts=dict(value_counts),
        blank_row_count=int(numbers.match_values([""]).sum()),
        value_labels=column.value_labels,
        suspected_codes=suspected_codes,
        unexpected_values=unexpected_values if kind in ("numbers", "percentages") else [],
    )


def _count_values(column: Column) -> list[tuple[str, int]]:
    labels = Labels.from_column(column)
    names, group_indices = labels.group_rows(~labels.find_missing_rows(NA_MARKERS))
    return list(zip(names, np.bincount(group_indices[group_indices >= 0]).tolist(), strict=True))


def _describe_value_counts(value_counts: Sequence[tuple[str, int]], value_labels: Mapping[str, str]) -> str:
    prefixes = {label: f"{code} = " for code, label in value_labels.items()}
    items = [f"{prefixes.get(value, '')}{value[:MAX_LISTED_VALUE_LENGTH]} ({count:,})" for value, count in value_counts]
    return ", ".join(sorted(items) if prefixes else items)


def _describe_texts(distinct_count: int) -> str:
    return f"text, {distinct_count:,} different values"


def _describe_numbers(sorted_numbers: Array, texts: Sequence[str]) -> str:
    summary = f"numbers from {sorted_numbers[0]:.8g} to {sorted_numbers[-1]:.8g}" if len(sorted_numbers) else "empty"
    if texts:
        summary += f"; also {format_list(map(normalize_whitespace, texts), MAX_LISTED_TEXT_COUNT)}"
    return summary
