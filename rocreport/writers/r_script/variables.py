"""The R variables that hold the columns of an expression as numbers, labels, conditions or dates."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from rocreport.cohort.labels import Labels, normalize_label, normalize_labels, resolve_code
from rocreport.common.text import normalize_whitespace
from rocreport.config.data import DataConfig
from rocreport.preparation.expressions.arithmetic import round_significant
from rocreport.preparation.expressions.inputs import TRUTH_VALUES, InputColumn
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array
from rocreport.writers.r_script.cells import format_number_parsing
from rocreport.writers.r_script.context import ScriptContext
from rocreport.writers.r_script.syntax import Code, format_assignment, format_call

MAX_NAME_LENGTH = 20
LIMIT_OFFSET = 2e-11  # relative; it survives the rounding to 12 significant digits


@dataclass(kw_only=True)
class ColumnVariables:
    """Each `bind` method returns a variable, whose assignment it adds to `list_assignments`."""

    sheet: Sheet
    data: DataConfig
    context: ScriptContext
    table: str
    _variables: dict[Code, Code] = field(default_factory=dict)  # by the assigned value
    _inputs: dict[str, InputColumn] = field(default_factory=dict)

    def list_assignments(self) -> list[Code]:
        return [format_assignment(variable, value) for value, variable in self._variables.items()]

    def get_input(self, name: str) -> InputColumn:
        column = self.sheet.columns[name]
        return self._inputs.setdefault(name, InputColumn(sheet=self.sheet, column=column, data=self.data))

    def bind_numbers(self, name: str) -> Code:
        """The numbers for arithmetic, with the declared substitutes of results such as <0.05."""
        return self._bind(name, "number", self._format_numbers(name, self._substitute_limits(name)))

    def bind_comparable_numbers(self, name: str) -> Code:
        """The numbers for a comparison, in which <0.05 is below 0.05 and any other text is not missing."""
        source, values = self.get_input(name), self._substitute_limits(name)
        low, high = source.compute_bounds()
        for clip, bounds, sign in ((np.fmin, high, -1), (np.fmax, low, 1)):
            is_censored = (low < high) & np.isfinite(bounds)
            limits = round_significant(bounds[is_censored])
            offsets = np.where(limits == bounds[is_censored], 0, np.maximum(np.abs(limits) * LIMIT_OFFSET, 1e-200))
            values[is_censored] = clip(values[is_censored], round_significant(limits + sign * offsets))
        numbers = self._format_numbers(name, values)
        if not has_few_decimals(values):
            numbers = format_call("round_significant", numbers)
        if set(source.unparsed_texts) - set(source.censored_values):
            cells = format_nonmissing_cells(
                self.context.format_column(name, self.table), source.labels, source.is_missing_number
            )
            numbers = Code(f"coalesce_values({numbers}, ifelse(is.na({cells}), NA, Inf))")
        return self._bind(name, "number", numbers)

    def bind_labels(self, name: str, named_values: Collection[str] = ()) -> Code:
        source, cells = self.get_input(name), self.context.format_column(name, self.table)
        is_missing = source.find_missing_rows(named_values)
        return self._bind(name, "label", format_nonmissing_cells(cells, source.labels, is_missing))

    def bind_texts(self, name: str) -> Code:
        """Like `bind_labels`, with value labels in place of their codes."""
        labels, value_labels = self.bind_labels(name), self.sheet.columns[name].value_labels
        if not value_labels:
            return labels
        texts = tuple(map(self.context.get_alias, value_labels.values()))
        return self._bind(name, "text", format_call("recode_labels", labels, tuple(value_labels), texts, labels))

    def bind_conditions(self, name: str) -> Code:
        source = self.get_input(name)
        prefix = "code " if source.column.value_labels else ""
        truth_values = {prefix + key: TRUTH_VALUES[key] for key in source.labels.keys if key in TRUTH_VALUES} | {
            f"code {code}": TRUTH_VALUES[key]
            for code, label in source.column.value_labels.items()
            if (key := normalize_label(label)) in TRUTH_VALUES
        }
        conditions = {label: bool(value) for label, value in truth_values.items()}
        return self._bind(name, "condition", format_recoding(self.bind_labels(name), source.labels, conditions))

    def bind_dates(self, name: str) -> Code:
        return self._bind(name, "date", format_call("parse_dates", self.bind_labels(name)))

    def _substitute_limits(self, name: str) -> Array:
        source = self.get_input(name)
        is_substituted = np.zeros(len(self.sheet.row_numbers), bool)
        low, high = source.compute_bounds()
        is_coded = source.coded_limit_rows[True] | source.coded_limit_rows[False]
        for rule, bounds in ((source.config.below_limit_as, low), (source.config.above_limit_as, high)):
            if rule is not None:
                is_substituted |= np.isinf(bounds) & (~is_coded | isinstance(rule, float))
        return np.where(is_coded & ~is_substituted, np.nan, source.substitute_limits(is_substituted)[0])

    def _format_numbers(self, name: str, values: Array) -> Code:
        numbers = self.get_input(name).numbers
        cells = self.context.format_column(name, self.table)
        return format_number_parsing(cells, numbers.column, numbers.decimal_mark, values)

    def _bind(self, name: str, suffix: str, value: Code) -> Code:
        """No function of the script has a dot in its name, so a variable cannot replace one."""
        if value not in self._variables:
            stem = "_".join(re.findall(r"[A-Za-z0-9]+", self.context.get_alias(name)))[:MAX_NAME_LENGTH]
            variable = f"{stem if stem[:1].isalpha() else f'x{stem}'}.{suffix}"
            is_taken = variable in self._variables.values()
            self._variables[value] = Code(f"{variable}{len(self._variables)}" if is_taken else variable)
        return self._variables[value]


def has_few_decimals(values: Array) -> bool:
    """Return whether R parses `values` exactly, and rounding to 12 significant digits does not change them."""
    finite_values = values[np.isfinite(values)]
    return bool(((finite_values == np.round(finite_values, 4)) & (np.abs(finite_values) < 1e8)).all())


def format_nonmissing_cells(cells: Code, labels: Labels, is_missing: Array) -> Code:
    """Return a call that replaces the cells in the row mask `is_missing` with NA."""
    missing_texts = {labels.keys[index]: labels.texts[index] for index in np.unique(labels.text_indices[is_missing])}
    valid_keys = {labels.keys[index] for index in np.unique(labels.text_indices[~is_missing])}
    # The reader clears the unquoted NA of a file that R wrote, so NA is missing unless it is known to be a label.
    default_texts = [text for text in ("", "NA") if normalize_label(text) not in valid_keys]
    other_texts = [text for key, text in missing_texts.items() if key not in ("", "na")]
    if len(default_texts) == 2 and not other_texts:
        return format_call("clear_missing", cells)
    return format_call("clear_missing", cells, (*default_texts, *list_spellings(labels, other_texts)))


def list_spellings(labels: Labels, values: Iterable[str]) -> tuple[str, ...]:
    """Return the codes of `values`, and their spellings in `labels` that R cannot fold, such as Straße for STRASSE."""
    codes = [resolve_code(value, labels.column) for value in values]
    keys, has_ascii_codes = normalize_labels(codes), all(map(str.isascii, codes))
    variants = (
        normalize_whitespace(text) if text.isascii() else text
        for text, key in zip(labels.texts, labels.keys, strict=True)
        if key in keys and not (has_ascii_codes and text.isascii())
    )
    return tuple(dict.fromkeys([*codes, *variants]))


def format_recoding(cells: Code, labels: Labels, values_by_label: dict[str, float] | dict[str, bool]) -> Code:
    values = {
        spelling: value for label, value in values_by_label.items() for spelling in list_spellings(labels, [label])
    }
    return format_call("recode_labels", cells, tuple(values), tuple(values.values()))
