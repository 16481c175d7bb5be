"""Keeps an invalid cell in an excluded row from failing a scale or a derived column, which precede the exclusions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rocreport.cohort.builder import SampleConfig
from rocreport.cohort.labels import Labels
from rocreport.cohort.model import PreparationStep
from rocreport.common.diagnostics import InputError
from rocreport.common.text import fold_text
from rocreport.config.derived_columns import ComputedColumn
from rocreport.preparation.exclusions import match_rules
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array
lazy from rocreport.preparation.expressions.declarations import merge_declarations


def order_by_first_rule(columns: Sequence[ComputedColumn], sample: SampleConfig) -> list[tuple[ComputedColumn, int]]:
    """Pair each column with the number of rules before the first that depends on it, and sort by that number.

    `columns` and the result are in dependency order. reference.exclude counts as one more rule, after the others.
    """
    rule_inputs = [rule.where.column_names for rule in sample.exclude]
    if sample.reference.exclude:
        rule_inputs.append((sample.reference.column or "",))
    rule_counts: dict[str, int] = {}
    for index, names in enumerate(rule_inputs):
        for name in names:
            rule_counts.setdefault(fold_text(name), index)
    for column in reversed(columns):
        rule_count = rule_counts.setdefault(fold_text(column.name), len(rule_inputs))
        for key in map(fold_text, column.input_names):
            rule_counts[key] = min(rule_counts.get(key, rule_count), rule_count)
    return sorted(((column, rule_counts[fold_text(column.name)]) for column in columns), key=lambda item: item[1])


def add_column_unless_excluded(
    sheet: Sheet,
    sample: SampleConfig,
    column: ComputedColumn,
    rule_count: int,
    add_column: Callable[[Sheet], tuple[Sheet, PreparationStep]],
) -> tuple[Sheet, PreparationStep]:
    """If `add_column` fails, retry with empty inputs in the rows that the first `rule_count` rules exclude."""
    try:
        return add_column(sheet)
    except InputError:
        is_excluded = _find_excluded_rows(sheet, sample, rule_count)
        if not is_excluded.any():
            raise
    inputs = {name: sheet.columns[name] for name in column.input_names}
    row_indices = np.where(is_excluded, -1, np.arange(len(is_excluded)))
    blanked_inputs = {name: sheet.take_cells(item, row_indices) for name, item in inputs.items()}
    sheet, step = add_column(replace(sheet, columns=sheet.columns | blanked_inputs))
    return replace(sheet, columns=sheet.columns | inputs), step


def _find_excluded_rows(sheet: Sheet, sample: SampleConfig, rule_count: int) -> Array:
    is_excluded = np.zeros(len(sheet.row_numbers), bool)
    rules, reference = sample.exclude[:rule_count], sample.reference
    for match in match_rules(sheet, rules, merge_declarations(sample), (*sample.key_path, "exclude")):
        is_excluded |= match.is_true
    if rule_count > len(sample.exclude):
        is_excluded |= Labels.from_column(sheet.columns[reference.column or ""]).match_values(reference.exclude)
    return is_excluded
