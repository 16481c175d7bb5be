"""Scoring of a questionnaire's items."""

from dataclasses import dataclass, field, replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, create_column_error, diagnose_cells
from rocreport.cohort.column_checks import diagnose_missing_codes, get_column_config, list_missing_codes
from rocreport.cohort.labels import NA_MARKERS, Labels, check_config_labels, resolve_label_key
from rocreport.cohort.missing_code_detection import find_labeled_missing
from rocreport.cohort.model import PreparationStep
from rocreport.cohort.numbers import read_numbers
from rocreport.common.diagnostics import Diagnostic, KeyPath, capture_diagnostics, raise_diagnostics
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.common.text import format_number
from rocreport.config.data import DataConfig
from rocreport.config.scales import ScaleConfig
from rocreport.preparation.expressions.arithmetic import round_significant
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array, divide_silently

MISSING_HINT = "If it means that the item was not answered, list it under this scale's `missing`."


@dataclass(frozen=True, kw_only=True)
class ScaleColumn(Column):
    """`item_scores` is a field of the column so that every selection of rows applies to it."""

    item_scores: Array = field(repr=False, compare=False)  # rows by items, after reversal; NaN if unanswered


@dataclass(frozen=True, kw_only=True)
class ScaleStep(PreparationStep):
    """The counts are of rows, before exclusions."""

    column: str
    config: ScaleConfig
    prorated_count: int
    unscored_count: int

    def format_lines(self) -> list[str]:
        config = self.config
        items = (f"{quote_value(item)}{' (reversed)' * config.is_reversed(item)}" for item in config.items)
        complete_count = self.row_count - self.prorated_count - self.unscored_count
        return [
            f"{config.score} of {len(config.items)} items: {format_list(items, 30)}",
            f"{complete_count:,} complete, {self.prorated_count:,} prorated, {self.unscored_count:,} with fewer than "
            f"{config.required_item_count} answers and no score",
        ]


def add_scale(
    sheet: Sheet, name: str, config: ScaleConfig, key_path: KeyPath, data: DataConfig
) -> tuple[Sheet, ScaleStep]:
    """Add the column `name`. `key_path` locates `config`."""
    item_scores = _read_item_scores(sheet, config, key_path, data)
    is_answered = ~np.isnan(item_scores)
    item_count, answer_counts = len(config.items), is_answered.sum(axis=1)
    is_scored = answer_counts >= config.required_item_count
    totals = item_scores.sum(axis=1, where=is_answered) * (item_count if config.score == "sum" else 1)
    scores = round_significant(np.where(is_scored, divide_silently(totals, answer_counts), np.nan))
    plain_column = replace(Column.from_values(replace(sheet.location, column=name), scores, 0), is_computed=True)
    result = sheet.add_column(name, ScaleColumn(**vars(plain_column), item_scores=item_scores))
    return result, ScaleStep(
        key_path=key_path,
        row_count=len(scores),
        new_columns=(result.columns[name],),
        input_sheet=sheet,
        column=name,
        config=config,
        prorated_count=int(np.count_nonzero(is_scored & (answer_counts < item_count))),
        unscored_count=int(np.count_nonzero(~is_scored)),
    )


def _read_item_scores(sheet: Sheet, config: ScaleConfig, key_path: KeyPath, data: DataConfig) -> Array:
    """Raise one InputError with the diagnostics of all items."""
    read_item = _read_coded_item if config.codes else _read_numeric_item
    item_scores = np.empty((len(sheet.row_numbers), len(config.items)), order="F")
    diagnostics: list[Diagnostic] = []
    for index, item in enumerate(config.items):
        column = sheet.columns[item]
        with capture_diagnostics(diagnostics):
            check_config_labels(column, key_path, codes=config.codes, missing=config.missing)
            scores = read_item(sheet, column, config, key_path, data)
            if np.isnan(scores).all():
                hint = "Check the column and its missing-value codes, or remove it from `items`."
                raise create_column_error(column, "empty-item", "no row answers this item.", hint, (*key_path, "items"))
            item_scores[:, index] = sum(config.item_range) - scores if config.is_reversed(item) else scores
    raise_diagnostics(diagnostics)
    return item_scores


def _read_numeric_item(sheet: Sheet, column: Column, config: ScaleConfig, key_path: KeyPath, data: DataConfig) -> Array:
    numbers = read_numbers(sheet, column, data.decimal)
    is_missing = numbers.find_missing_rows([*config.missing, *list_missing_codes(sheet, column, data)])
    scores = np.where(is_missing, np.nan, numbers.values)
    low, high = config.item_range
    is_outside = (scores < low) | (scores > high)
    text_fault = CellFault(
        code="unknown-answer",
        predicate="is not a number.",
        hint=f"Correct it, or score every answer under `codes`, as in {{Never: 0, Often: 1}}. {MISSING_HINT}",
        key_path=key_path,
    )
    range_fault = CellFault(
        code="item-out-of-range",
        predicate=f"is outside the item range {format_number(low)} to {format_number(high)}.",
        hint=f"Correct it or the range. {MISSING_HINT}",
        key_path=(*key_path, "range"),
    )
    raise_diagnostics(
        [
            *diagnose_cells(sheet, column, np.isnan(scores) & ~is_missing, lambda _: text_fault),
            *diagnose_cells(sheet, column, is_outside, lambda _: range_fault),
            *diagnose_missing_codes(sheet, column, find_labeled_missing(scores, column) & ~is_outside, data),
        ]
    )
    return scores


def _read_coded_item(sheet: Sheet, column: Column, config: ScaleConfig, key_path: KeyPath, data: DataConfig) -> Array:
    """An answer in `codes`, such as N/A, overrides the missing values of the file and of data.missing."""
    labels = Labels.from_column(column)
    missing_codes = [*config.missing, *get_column_config(sheet, column, data).missing]
    score_by_key = _resolve_codes(column, config, key_path)
    scores = np.array([score_by_key.get(key, np.nan) for key in labels.keys])[labels.text_indices]
    scores[labels.match_values(missing_codes)] = np.nan
    is_missing = labels.find_missing_rows([*missing_codes, *list_missing_codes(sheet, column, data), *NA_MARKERS])

    def create_fault(text: str) -> CellFault:
        label = column.value_labels.get(text)
        return CellFault(
            code="unknown-answer",
            predicate=f"{f'({quote_value(label)}) ' if label else ''}is not one of the answers "
            f"{format_list(map(quote_value, config.codes))}.{suggest_match(label or text, config.codes)}",
            hint=f"Correct it, or add it to `codes` with its score. {MISSING_HINT}",
            key_path=(*key_path, "codes"),
        )

    raise_diagnostics(diagnose_cells(sheet, column, np.isnan(scores) & ~is_missing, create_fault))
    return scores


def _resolve_codes(column: Column, config: ScaleConfig, key_path: KeyPath) -> dict[str, float]:
    """Return the scores by label key. Two spellings of one answer, or its code and its label, must not conflict."""
    entries: dict[str, tuple[str, float | None]] = {}
    for answer, score in [*config.codes.items(), *((code, None) for code in config.missing)]:
        first_answer, first_score = entries.setdefault(resolve_label_key(answer, column), (answer, score))
        if score != first_score:
            message = (
                f"{quote_value(answer)} is listed under both `codes` and `missing`."
                if score is None
                else f"{quote_value(first_answer)} and {quote_value(answer)} are one answer with two scores."
            )
            raise create_column_error(column, "conflicting-answer", message, "List it once.", (*key_path, "codes"))
    return {key: score for key, (_, score) in entries.items() if score is not None}
