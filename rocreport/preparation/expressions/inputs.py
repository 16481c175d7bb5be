"""The columns that an expression reads, as numbers, conditions, dates or labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, cast

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, diagnose_cells, reject_cells
from rocreport.cohort.column_checks import (
    MISSING_WORDS,
    diagnose_missing_codes,
    diagnose_number_codes,
    format_column_setting,
    get_column_config,
    list_missing_codes,
    reject_category_codes,
)
from rocreport.cohort.labels import BOOLEAN_KEYS, NA_MARKERS, Labels, normalize_label, normalize_labels
from rocreport.cohort.measurements import UNSPECIFIED_LIMIT_PATTERN
from rocreport.cohort.numbers import Numbers, read_numbers
from rocreport.cohort.scores import BINARY_LEVELS
from rocreport.cohort.variables import parse_dates
from rocreport.common.diagnostics import raise_diagnostics
from rocreport.common.messages import quote_value
from rocreport.common.text import fold_text, normalize_whitespace
from rocreport.config.data import DataConfig
from rocreport.config.expressions.functions import DATE_PATTERN
from rocreport.preparation.expressions.declarations import DeclaredColumn
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet
from rocreport.stats.estimate import Array

TRUTH_VALUES = frozendict({normalize_label(word): index for pair in BINARY_LEVELS for index, word in enumerate(pair)})
MAX_INSPECTED_VALUE_COUNT = 200
SAMPLE_LENGTH = 1000
LIMIT_FACTORS = frozendict(limit=1.0, half=0.5, sqrt2=0.5**0.5)

type ValueType = Literal["number", "condition", "date", "text"]


@dataclass(frozen=True, kw_only=True)
class InputColumn:
    """An `is_used` argument is the mask of the rows whose value affects the result. Only those are validated."""

    sheet: Sheet
    column: Column
    data: DataConfig

    @cached_property
    def config(self) -> DeclaredColumn:
        return DeclaredColumn.model_construct(**dict(get_column_config(self.sheet, self.column, self.data)))

    @cached_property
    def missing_codes(self) -> list[str]:
        return [*list_missing_codes(self.sheet, self.column, self.data), *self.config.missing]

    @cached_property
    def is_identifier(self) -> bool:
        return fold_text(self.data.id or "") == fold_text(self.column.name)

    @cached_property
    def labels(self) -> Labels:
        return Labels.from_column(self.column)

    @cached_property
    def numbers(self) -> Numbers:
        """Shared by every expression that uses the column."""
        cache, key = self.column.parse_cache, ("numbers", self.data.decimal)
        if key not in cache:
            cache[key] = self._read_numbers()
        return cast("Numbers", cache[key])

    def _read_numbers(self) -> Numbers:
        numbers = read_numbers(self.sheet, self.column, self.data.decimal, self.config.is_percentage)
        for text, row_indices in numbers.nonnumeric_rows.items():
            if key := BOOLEAN_KEYS.get(text.strip().lower()):
                numbers.values[row_indices] = float(key)
        return numbers

    @cached_property
    def is_missing_number(self) -> Array:
        is_missing = self.numbers.find_missing_rows([*self.missing_codes, *self.config.inconclusive])
        return is_missing & ~self.coded_limit_rows[True] & ~self.coded_limit_rows[False]

    @cached_property
    def coded_limit_rows(self) -> dict[bool, Array]:
        """The masks of the rows with a test's below_limit or above_limit code, by `is_lower`."""
        codes = {True: self.config.below_limit, False: self.config.above_limit}
        return {is_lower: self.numbers.match_values(values) for is_lower, values in codes.items()}

    @cached_property
    def is_unmeasured(self) -> Array:
        return self.is_missing_number | self.coded_limit_rows[True] | self.coded_limit_rows[False]

    @cached_property
    def unparsed_texts(self) -> list[str]:
        """The distinct cells that are neither numbers nor missing."""
        is_unparsed = np.isnan(self.numbers.values) & ~self.is_unmeasured
        return [text for text, row_indices in self.numbers.nonnumeric_rows.items() if is_unparsed[row_indices[0]]]

    @cached_property
    def censored_values(self) -> dict[str, tuple[str, float]]:
        """The operator and the limit of each distinct cell such as <0.05."""
        return {text: value for text in self.unparsed_texts if (value := self.numbers.parse_censored_value(text))}

    @cached_property
    def value_type(self) -> ValueType:
        """A column with any number is numeric, so that a stray text in it is reported."""
        first_cells = self.column.joined_text[:SAMPLE_LENGTH].split(CELL_SEPARATOR)  # saves parsing dates as numbers
        first_cells = [cell for cell in first_cells if cell not in self.missing_codes]
        if any(map(DATE_PATTERN.fullmatch, first_cells)) or any(map(DATE_PATTERN.fullmatch, self.unparsed_texts)):
            return "date"
        has_numbers = (~np.isnan(self.numbers.values) & ~self.is_missing_number).any() or self.censored_values
        return "number" if has_numbers or not self.unparsed_texts else "text"

    def find_missing_rows(self, named_values: Collection[str] = ()) -> Array:
        """A marker such as NA is a label if it is among `named_values`, or declared valid."""
        named_values = [*named_values, *self.config.valid]
        markers = NA_MARKERS - normalize_labels(named_values)
        return self.labels.find_missing_rows([*self.missing_codes, *markers], named_values)

    def check_labels(self, is_used: Array, named_values: Collection[str] = ()) -> Array:
        """Reject undeclared missing-value codes other than `named_values`, and return the mask of the missing rows."""
        is_missing = self.find_missing_rows(named_values)
        if not self.is_identifier:
            has_value = is_used & ~is_missing & ~self.labels.match_values(named_values)
            reject_category_codes(self.sheet, self.labels, has_value, self.data, MISSING_WORDS)
        return is_missing

    def check_number_codes(self, is_used: Array) -> None:
        # All rows are the evidence for a code, so the unused ones are tested too.
        if not self.is_identifier:
            raise_diagnostics(
                diagnose_number_codes(self.sheet, self.numbers, ~self.is_unmeasured, self.data, is_used=is_used)
            )

    def reject_missing_words(self, is_used: Array) -> None:
        words = [text for text in self.unparsed_texts if normalize_label(text) in MISSING_WORDS]
        raise_diagnostics(
            diagnose_missing_codes(self.sheet, self.column, self.numbers.match_texts(words) & is_used, self.data)
        )

    def read_bounds(self, is_used: Array, is_equality: bool = False) -> tuple[Array, Array]:
        """Return the least and the greatest value that each cell can stand for. They differ only beyond a limit."""
        is_invalid = self.numbers.match_texts(set(self.unparsed_texts) - set(self.censored_values))
        classify_text = partial(self._classify_text, is_equality=is_equality)
        raise_diagnostics(diagnose_cells(self.sheet, self.column, is_invalid & is_used, classify_text))
        self.check_number_codes(is_used)
        return self.compute_bounds()

    def compute_bounds(self) -> tuple[Array, Array]:
        low = np.where(self.is_missing_number, np.nan, self.numbers.values)
        high = low.copy() if self.censored_values or self.config.below_limit or self.config.above_limit else low
        for is_lower, row_mask in self.coded_limit_rows.items():
            if row_mask.any():  # the limit is unstated, but it lies beyond every measured value
                measured = self.numbers.values[~self.is_unmeasured & ~np.isnan(self.numbers.values)]
                outer, inner = (
                    (-np.inf, measured.min(initial=np.inf)) if is_lower else (np.inf, measured.max(initial=-np.inf))
                )
                low[row_mask], high[row_mask] = sorted([np.nextafter(inner, outer), outer])
        for text, (operator, limit) in self.censored_values.items():
            outer = -np.inf if operator in "<≤" else np.inf
            inner = np.nextafter(limit, outer) if operator in "<>" else limit
            row_indices = self.numbers.nonnumeric_rows[text]
            low[row_indices], high[row_indices] = sorted([inner, outer])
        return low, high

    def substitute_limits(self, is_used: Array) -> tuple[Array, dict[bool, Array]]:
        """Return the numbers after the declared substitutions, and the substituted rows by `is_lower`."""
        values = np.where(self.is_missing_number, np.nan, self.numbers.values)
        row_masks = {}
        for is_lower, operators in ((True, "<≤"), (False, ">≥")):
            limits = {text: limit for text, (operator, limit) in self.censored_values.items() if operator in operators}
            is_coded = self.coded_limit_rows[is_lower] & is_used
            row_mask = self.numbers.match_texts(limits) & is_used | is_coded
            if not row_mask.any():
                continue
            rule = self.config.below_limit_as if is_lower else self.config.above_limit_as
            if isinstance(rule, float):
                values[row_mask] = rule
            else:
                reject_cells(self.sheet, self.column, is_coded, self._create_limit_fault(is_lower, is_stated=False))
                if rule is None:
                    reject_cells(self.sheet, self.column, row_mask, self._create_limit_fault(is_lower))
                for text, limit in limits.items():
                    values[self.numbers.nonnumeric_rows[text]] = limit * LIMIT_FACTORS[str(rule)]
            row_masks[is_lower] = row_mask
        return values, row_masks

    def read_conditions(self, is_used: Array) -> Array:
        """Return 1 for true and 0 for false. A value label such as "No" takes precedence over its code."""
        labels = self.labels
        truth_values = TRUTH_VALUES | {
            normalize_label(code): TRUTH_VALUES[key]
            for code, label in self.column.value_labels.items()
            if (key := normalize_label(label)) in TRUTH_VALUES
        }
        values = np.array([truth_values.get(key, np.nan) for key in labels.keys], float)[labels.text_indices]
        is_missing = self.check_labels(is_used)
        fault = CellFault(
            code="invalid-condition",
            predicate="is neither true nor false.",
            hint=f"Compare the column with a value, as in {format_name(self.column.name)} == 1. If the cell means that "
            "there is no result, list it under data.missing.",
        )
        reject_cells(self.sheet, self.column, np.isnan(values) & is_used & ~is_missing, fault)
        return np.where(is_missing, np.nan, values)

    def read_dates(self, is_used: Array) -> Array:
        return parse_dates(self.sheet, self.labels, self.find_missing_rows() | ~is_used, self.data)

    def list_label_texts(self) -> Sequence[str]:
        """Return the text of each distinct cell, which is its value label if it has one."""
        return [self.column.value_labels.get(text, text) for text in self.labels.texts]

    def list_value_names(self, has_value: Array) -> list[str]:
        """Return the first distinct values in `has_value`, for suggestions. An identifier is never suggested."""
        if self.is_identifier:
            return []
        indices = np.flatnonzero(np.bincount(self.labels.text_indices[has_value]))[:MAX_INSPECTED_VALUE_COUNT]
        texts = (normalize_whitespace(self.labels.texts[index]) for index in indices.tolist())
        return sorted({normalize_label(text): self.column.value_labels.get(text, text) for text in texts}.values())

    def _classify_text(self, text: str, is_equality: bool) -> CellFault:
        hint = f"If it means that there is no result, add {format_column_setting(self.column, 'missing', text)}."
        if DATE_PATTERN.fullmatch(text):
            hint = 'Use days_between(start, end) or years_between(start, end), or compare it with "2026-03-31".'
        elif is_equality:
            hint = f'Correct it or, if the column holds labels, quote the number, as in == "1". {hint}'
        elif self.value_type == "text":
            comparison = f"{format_name(self.column.name)} == {quote_value(text)}"
            hint = f"Compare text with == or `in`. In arithmetic, ({comparison}) counts as 1 or 0."
        elif UNSPECIFIED_LIMIT_PATTERN.fullmatch(text):
            hint = f"If it is a result beyond a measuring limit, write that limit, as in <0.05. {hint}"
        else:
            hint = f"Correct it to a number without a unit. {hint}"
        return CellFault(code="text-in-arithmetic", predicate="is not a number.", hint=hint)

    def _create_limit_fault(self, is_lower: bool, is_stated: bool = True) -> CellFault:
        if not is_stated:
            setting = format_column_setting(self.column, "below_limit_as" if is_lower else "above_limit_as", "NUMBER")
            choices = "The cell does not state its limit, so the substitute must be a number"
        elif is_lower:
            setting = format_column_setting(self.column, "below_limit_as", "half")
            choices = "`half` is half the limit; the alternatives are `limit`, `sqrt2` (the limit / √2) and a number"
        else:
            setting = format_column_setting(self.column, "above_limit_as", "limit")
            choices = "`limit` is the limit itself; the alternative is a number"
        return CellFault(
            code="undeclared-substitution",
            predicate="is beyond a measuring limit, and the result depends on its exact value.",
            hint=f"Declare a substitute, which the Method will state: add {setting}. {choices}.",
        )


def format_name(name: str) -> str:
    """Return a column name as it is written in an expression."""
    return name if name.isidentifier() else f"`{name}`"
