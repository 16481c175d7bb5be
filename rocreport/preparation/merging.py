"""Reduction of a column to one cell for each participant."""

from dataclasses import dataclass, replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, create_column_error, reject_cells
from rocreport.cohort.column_checks import get_column_config, list_missing_codes
from rocreport.cohort.labels import NA_MARKERS, Labels
from rocreport.cohort.scale import Limit
from rocreport.cohort.scores import read_scores
from rocreport.cohort.variables import read_characteristic
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath
from rocreport.common.messages import quote_value
from rocreport.config.data import DataConfig
from rocreport.preparation.column_roles import ColumnRole
from rocreport.preparation.expressions.arithmetic import round_significant
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class ColumnMerger:
    """`sheet` has the column `name`, and each array has one entry for each of its rows."""

    sheet: Sheet
    name: str
    role: ColumnRole
    data: DataConfig
    sample_key_path: KeyPath
    key_path: KeyPath  # of `collapse`, or else of `pivot`
    participant_indices: Array
    participant_count: int
    order: Array | None  # the values of collapse.order; NaN if missing

    @property
    def column(self) -> Column:
        return self.sheet.columns[self.name]

    def merge_cells(self) -> tuple[Column, str]:
        """Return the merged column and the rule that was applied, which is "only" if no participant's values differ."""
        labels = Labels.from_column(self.column)
        has_value = find_value_rows(self.sheet, labels, self.role, self.data)
        index_by_key = {key: index for index, key in enumerate(sorted(set(labels.keys)))}
        value_indices = np.array([index_by_key[key] for key in labels.keys])[labels.text_indices]
        # A participant without a value retains a missing-value code, which the later checks interpret.
        chosen_rows = self._choose_rows(-value_indices, ~has_value)

        def find_differing_rows(chosen_rows: Array) -> Array:
            return has_value & (value_indices != value_indices[chosen_rows[self.participant_indices]])

        rule = self._get_rule() if find_differing_rows(chosen_rows).any() else "only"
        if rule in ("min", "max", "mean"):
            return self._aggregate_numbers(rule, has_value, value_indices), rule
        if rule == "only" or self.order is None:
            self._reject_conflicts(find_differing_rows(chosen_rows), chosen_rows, self._suggest_rule(rule))
        else:
            ranks = self.order if rule == "first" else -self.order
            chosen_rows = self._choose_rows(-value_indices, ranks, ~has_value)
            is_outranked = ranks > ranks[chosen_rows[self.participant_indices]]
            hint = (
                f"Which is the {rule} is unknown, because collapse.order is equal or missing in these rows. "
                "Complete that column, such as with the time of day, or use min, max or mean."
            )
            self._reject_conflicts(find_differing_rows(chosen_rows) & ~is_outranked, chosen_rows, hint, "tied-order")
        return self.sheet.take_cells(self.column, chosen_rows), rule

    def _get_rule(self) -> str:
        if not (collapse := self.data.collapse):
            return "only"
        if rule := collapse.get_column_rule(self.name):
            return rule
        return "only" if self.role.is_categorical and collapse.keep in ("min", "max", "mean") else collapse.keep

    def _suggest_rule(self, rule: str) -> str:
        if rule != "only":
            return f"Set collapse.order to the column of dates or numbers that tells which value is the {rule}."
        setting = (
            f"`columns: [{{column: {self.name}, keep: first}}]` and `order` under `collapse`"
            if self.data.collapse
            else "`collapse: {keep: first, order: COLUMN}` beside `pivot`"
        )
        return (
            f"Correct one of them, restrict the rows with `select`, or say which value counts, as with {setting}. "
            "The other rules are last, min, max and mean."
        )

    def _choose_rows(self, *sort_keys: Array) -> Array:
        """Return each participant's first row by `sort_keys`, of which the last is primary; -1 without a row."""
        sorted_rows = np.lexsort([*sort_keys, self.participant_indices])
        participants = self.participant_indices[sorted_rows]
        is_first = np.diff(participants, prepend=-1) > 0
        chosen_rows = np.full(self.participant_count, -1)
        chosen_rows[participants[is_first]] = sorted_rows[is_first]
        return chosen_rows

    def _reject_conflicts(
        self, is_conflict: Array, chosen_rows: Array, hint: str, code: str = "conflicting-values"
    ) -> None:
        if not is_conflict.any():
            return
        row_index = int(is_conflict.argmax())
        row_indices = sorted([row_index, int(chosen_rows[self.participant_indices[row_index]])])
        texts = self.column.list_texts()
        values = " and ".join(quote_value(texts[index]) for index in row_indices)
        count = len(np.unique(self.participant_indices[is_conflict]))
        extent = f" (values differ for {count:,} participants in all)" if count > 1 else ""
        raise InputError(
            Diagnostic(
                code=code,
                message=f"one participant has two values, {values}{extent}.",
                hint=hint,
                key_path=self.key_path,
                location=self.sheet.locate_cells(self.column, np.array(row_indices)),
            )
        )

    def _aggregate_numbers(self, rule: str, has_value: Array, value_indices: Array) -> Column:
        """An inconclusive result counts only for a participant who has no other result."""
        values, limits = self.read_ranks(rule)
        is_censored = np.isin(values, [limit.score for limit in limits])
        chosen_rows = self._choose_rows(-value_indices, -values if rule == "max" else values, ~has_value)
        column = self.sheet.take_cells(self.column, chosen_rows)
        if rule != "mean":
            return column
        is_mixed = ~np.isnan(values) & (values != values[chosen_rows[self.participant_indices]])
        fault = CellFault(
            code="censored-mean",
            predicate="is beyond a measuring limit, so its mean with this participant's other values is unknown.",
            hint="Use first, last, min or max for this column.",
            key_path=self.key_path,
        )
        reject_cells(
            self.sheet,
            self.column,
            is_censored & np.isin(self.participant_indices, self.participant_indices[is_mixed]),
            fault,
        )
        # Sorting makes the sums independent of the order of the rows.
        rows = np.flatnonzero(~np.isnan(values) & ~is_censored)
        rows = rows[np.argsort(values[rows])]
        counts = np.bincount(self.participant_indices[rows], minlength=self.participant_count)
        sums = np.bincount(self.participant_indices[rows], values[rows], self.participant_count)
        has_mean = counts > 0
        numbers = np.full(self.participant_count, np.nan) if column.numbers is None else column.numbers.copy()
        numbers[has_mean] = round_significant(sums[has_mean] / counts[has_mean])
        texts = np.where(has_mean, "", np.array(column.joined_text.split(CELL_SEPARATOR), object))
        return replace(column, joined_text=CELL_SEPARATOR.join(texts.tolist()), numbers=numbers)

    def read_ranks(self, rule: str) -> tuple[Array, tuple[Limit, ...]]:
        """Return the cells as numbers, checked as the analysis checks them, and the measuring limits."""
        key_path = (*self.sample_key_path, *self.role.key_path[:-1])
        if self.role.test:
            test = self.role.test.model_copy(update={"column": self.name})
            scores = read_scores(self.sheet, test, key_path, self.data, np.ones(len(self.participant_indices)))
            if rule == "mean" and scores.scale.levels:
                message, hint = "named grades have no mean.", "Use first, last, min or max for this column."
                raise create_column_error(self.column, "mean-of-grades", message, hint, self.key_path)
            values, limits = np.where(scores.inconclusive, np.nan, scores.values), scores.scale.limits
        else:
            try:
                variable = read_characteristic(self.sheet, self.name, "number", key_path, self.data)
            except InputError as error:
                hint = f"`keep: {rule}` needs numbers. {self._suggest_rule('only')}"
                raise InputError(
                    *(
                        replace(item, hint=hint, key_path=self.key_path) if item.code == "invalid-number" else item
                        for item in error.diagnostics[:1]
                    )
                ) from None
            is_missing = Labels.from_column(self.column).match_values(self.role.missing_codes)
            values, limits = np.where(is_missing, np.nan, variable.values), variable.limits
        return values, limits


def find_value_rows(sheet: Sheet, labels: Labels, role: ColumnRole, data: DataConfig) -> Array:
    """Return the mask of the rows whose cell is not missing."""
    codes = [*list_missing_codes(sheet, labels.column, data), *role.missing_codes]
    is_valid = labels.match_values(get_column_config(sheet, labels.column, data).valid)
    return ~labels.find_missing_rows([*codes, *NA_MARKERS]) | labels.match_values(role.named_values) | is_valid
