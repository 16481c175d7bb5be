"""`pivot` and `collapse`, which give one row for each participant."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, create_column_error, reject_cells
from rocreport.cohort.column_checks import apply_missing_codes, diagnose_number_codes, list_missing_codes
from rocreport.cohort.labels import NA_MARKERS, Labels
from rocreport.cohort.model import PreparationStep
from rocreport.cohort.numbers import read_numbers
from rocreport.cohort.table_steps import ReshapeStep
from rocreport.cohort.variables import read_dates
from rocreport.common.diagnostics import Diagnostic, KeyPath, capture_diagnostics, raise_diagnostics
from rocreport.common.text import normalize_whitespace
from rocreport.config.data import DataConfig
from rocreport.preparation.column_roles import ColumnRole
from rocreport.preparation.identifiers import read_identifiers
from rocreport.preparation.merging import ColumnMerger
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class Table:
    """The main file or a joined one, with the columns that the study may take from it."""

    data: DataConfig
    sample_key_path: KeyPath
    key_path: KeyPath  # of `data`, or of the entry of data.join
    id_names: tuple[str, ...]
    roles: Mapping[str, ColumnRole]


@dataclass(frozen=True, kw_only=True)
class MergingStep(ReshapeStep):
    """Adds the inputs from which verify.R repeats the step."""

    id_names: tuple[str, ...]
    mergers: tuple[ColumnMerger, ...]


def reshape_sheet(sheet: Sheet, table: Table) -> tuple[Sheet, PreparationStep]:
    """Return one row for each identifier, with the columns in `table.roles` that the file or the pivot supplies."""
    data = table.data
    key_path = (*table.key_path, "collapse" if data.collapse else "pivot")
    participant_indices, first_rows = _group_rows(sheet, table)
    order_name = data.collapse and data.collapse.order
    order = _read_order(sheet, order_name, data, (*key_path, "order")) if order_name else None
    rules: dict[str, str] = {}
    mergers: list[ColumnMerger] = []

    def merge_column(source: Sheet, name: str, row_mask: Array | slice) -> Column:
        merger = ColumnMerger(
            sheet=source,
            name=name,
            role=table.roles.get(name, ColumnRole(key_path=())),
            data=data,
            sample_key_path=table.sample_key_path,
            key_path=key_path,
            participant_indices=participant_indices[row_mask],
            participant_count=len(first_rows),
            order=None if order is None else order[row_mask],
        )
        mergers.append(merger)
        column, rules[name] = merger.merge_cells()
        return column

    diagnostics: list[Diagnostic] = []
    columns = {name: sheet.take_cells(sheet.columns[name], first_rows) for name in table.id_names}
    for name in sheet.columns:
        if name in table.roles and name not in table.id_names:
            with capture_diagnostics(diagnostics):
                columns[name] = merge_column(sheet, name, slice(None))
    result = replace(sheet, columns=columns, row_numbers=sheet.row_numbers[first_rows], first_column=None)
    new_columns = []
    for name, (source, row_mask) in _split_values(sheet, table).items():
        with capture_diagnostics(diagnostics):
            result = result.add_column(name, merge_column(source, name, row_mask))
            new_columns.append(result.columns[name])
    raise_diagnostics(diagnostics)
    return result, MergingStep(
        key_path=(*table.key_path, "pivot" if data.pivot else "collapse"),
        row_count=len(first_rows),
        new_columns=tuple(new_columns),
        input_sheet=sheet,
        id_names=table.id_names,
        mergers=tuple(mergers),
        order_name=order_name or None,
        rules=frozendict({name: rule for name, rule in rules.items() if rule != "only"}),
    )


def list_pivot_names(sheet: Sheet, data: DataConfig) -> list[str]:
    """Return the names of the columns that data.pivot can create."""
    if not data.pivot:
        return []
    labels = Labels.from_column(sheet.columns[data.pivot.names])
    return labels.group_rows(~labels.find_missing_rows([]))[0]


def _group_rows(sheet: Sheet, table: Table) -> tuple[Array, Array]:
    """Return each row's participant index, and each participant's first row. Participants retain the file's order."""
    fault = CellFault(
        code="missing-id",
        predicate="does not identify a participant, so this row cannot be combined with others.",
        hint="Enter the identifier in every row, or omit the row with `skip_rows` or `select`.",
    )
    indices = np.zeros(len(sheet.row_numbers), np.int64)
    for name in table.id_names:
        identifiers = read_identifiers(sheet, name, table.data)
        reject_cells(sheet, identifiers.column, identifiers.key_indices < 0, fault)
        indices = indices * len(identifiers.keys) + identifiers.encode_rows({})
        _, first_rows, indices = np.unique(indices, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_rows))[indices], np.sort(first_rows)


def _read_order(sheet: Sheet, name: str, data: DataConfig, key_path: KeyPath) -> Array:
    """Return the numbers, or the dates with their times, by which a participant's rows are ordered."""
    column = sheet.columns[name]
    numbers = read_numbers(sheet, column, data.decimal)
    is_missing = numbers.find_missing_rows(list_missing_codes(sheet, column, data))
    is_text = np.isnan(numbers.values) & ~is_missing
    if is_text.any() and np.isnan(numbers.values[~is_missing]).all() and any(map(str.isdigit, column.joined_text)):
        return read_dates(sheet, name, data, with_time=True)
    fault = CellFault(
        code="invalid-order",
        predicate="cannot be ordered.",
        hint="Use a column that has only numbers, or only dates with the year first, as in 2026-03-31 14:05.",
        key_path=key_path,
    )
    reject_cells(sheet, column, is_text, fault)
    raise_diagnostics(diagnose_number_codes(sheet, numbers, ~is_missing, data))
    return np.where(is_missing, np.nan, numbers.values)


def _split_values(sheet: Sheet, table: Table) -> dict[str, tuple[Sheet, Array]]:
    """For each used name in pivot.names, return a sheet with its values, and the mask of their rows in `sheet`."""
    data = table.data
    if not data.pivot:
        return {}
    labels, values = Labels.from_column(sheet.columns[data.pivot.names]), sheet.columns[data.pivot.values]
    if (is_unnamed := labels.match_values([""])).any():
        fault = CellFault(
            code="unnamed-value",
            predicate=f"is in a row without a name in the column {labels.column.name}.",
            hint="Enter the name in every row, or omit the row with `skip_rows` or `select`.",
            key_path=(*table.key_path, "pivot", "names"),
        )
        is_blank = Labels.from_column(values).find_missing_rows([*data.missing, *NA_MARKERS])
        reject_cells(sheet, values, is_unnamed & ~is_blank, fault)
    sources = {}
    for name, role in table.roles.items():
        if not (row_mask := labels.match_values([name])).any():
            continue
        spellings = {normalize_whitespace(labels.texts[index]) for index in np.unique(labels.text_indices[row_mask])}
        if name in sheet.columns:
            message = f"{name} is both a heading of the file and a name in this column."
            key_path = (*table.sample_key_path, *role.key_path)
            raise create_column_error(labels.column, "ambiguous-column", message, "Rename one of them.", key_path)
        heading = name if name in spellings else labels.group_rows(row_mask)[0][0]
        column = replace(values.select_rows(row_mask), location=replace(values.location, column=heading))
        source = replace(sheet, columns={name: column}, row_numbers=sheet.row_numbers[row_mask], first_column=None)
        sources[name] = apply_missing_codes(source, data), row_mask
    return sources
