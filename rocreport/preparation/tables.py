"""The steps that build one table from the files: read, select, pivot or collapse, and join."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
lazy from pandas import DataFrame

from rocreport.cohort.builder import SampleConfig
from rocreport.cohort.column_checks import apply_missing_codes
from rocreport.cohort.file_declarations import check_file_weight
from rocreport.cohort.labels import Labels
from rocreport.cohort.model import PreparationStep, PreparedSheet
from rocreport.cohort.reading import ColumnKey, read_columns
from rocreport.cohort.table_steps import JoinStep, ReadStep
from rocreport.common.checksums import compute_file_checksum
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, raise_diagnostics
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.config.data import JoinConfig
from rocreport.preparation.column_roles import ColumnRole, build_column_roles
from rocreport.preparation.computed_columns import reject_name_collisions
from rocreport.preparation.joining import JoinSide, RowMatcher, iter_join_warnings
from rocreport.preparation.reshaping import Table, list_pivot_names, reshape_sheet
from rocreport.readers.headings import MAX_LISTED_NAME_COUNT
from rocreport.readers.sheet import ColumnOrigin, OptionalColumnFinder, Sheet
from rocreport.stats.estimate import Array
lazy from rocreport.preparation.expressions.declarations import merge_declarations
lazy from rocreport.preparation.selection import select_rows

# A dataclass evaluates its annotations, which would import pandas. An alias is evaluated only on demand.
type OptionalFrame = DataFrame | None


def read_table(
    sample: SampleConfig,
    column_keys: Sequence[ColumnKey],
    frame: DataFrame | None,
    find_optional_columns: OptionalColumnFinder,
) -> PreparedSheet:
    """Return a sheet with the columns in `column_keys`, with their missing-value codes applied."""
    if not sample.data.has_table_steps:
        sheet = read_columns(sample, column_keys, frame, find_optional_columns)
        return PreparedSheet(apply_missing_codes(sheet, sample.data))
    builder = _TableBuilder(
        sample=sample, column_keys=column_keys, frame=frame, find_optional_columns=find_optional_columns
    )
    return PreparedSheet(builder.build_sheet(), tuple(builder.steps))


@dataclass(kw_only=True)
class _TableBuilder:
    sample: SampleConfig
    column_keys: Sequence[ColumnKey]
    frame: OptionalFrame  # replaces data.file
    find_optional_columns: OptionalColumnFinder
    steps: list[PreparationStep] = field(default_factory=list)
    _available_names: list[str] = field(default_factory=list)  # of every table, for the unknown-column error
    _found_names: set[str] = field(default_factory=set)

    def build_sheet(self) -> Sheet:
        """Return a sheet with the columns in `column_keys`, and append each step to `steps`."""
        data = self.sample.data
        by_keys: list[ColumnKey] = [
            (name, ("data", "join", index, "by")) for index, join in enumerate(data.join) for name in join.by
        ]
        # An entry of data.columns can describe a column that only a step uses, such as pivot.values.
        declaration_keys = [key for key in self.column_keys if key[1][:2] == ("data", "columns")]
        used_keys = [key for key in self.column_keys if key not in declaration_keys]
        roles = build_column_roles(self.sample, [*used_keys, *by_keys])
        joined_names = {column.name for join in data.join for column in join.columns}
        table = Table(
            data=data,
            sample_key_path=self.sample.key_path,
            key_path=(*self.sample.key_path, "data"),
            id_names=(data.id,) if data.id and (data.pivot or data.collapse) else (),
            roles={name: role for name, role in roles.items() if name not in joined_names},
        )
        optional_names = [*table.roles, *(config.column for config in data.columns)] if data.pivot or data.join else []
        source = self._read_table(
            table,
            [(name, key_path) for name, key_path in [*self.column_keys, *by_keys] if name not in joined_names],
            optional_names,
            self.frame,
        )
        sheet = self._reduce_rows(source, table)
        for index, join in enumerate(data.join):
            self._check_columns(sheet, [key for key in by_keys if key[1][2] == index], set(sheet.columns))
            sheet = self._join_table(sheet, source, join, (*table.key_path, "join", index), roles)
        self._check_columns(sheet, used_keys, set(sheet.columns))
        self._check_columns(sheet, declaration_keys, self._found_names | {*sheet.columns, *self._available_names})
        return apply_missing_codes(sheet, data)

    def _read_table(
        self, table: Table, column_keys: Sequence[ColumnKey], optional_names: Sequence[str], frame: DataFrame | None
    ) -> Sheet:
        def find_columns(headings: Sequence[str]) -> dict[str, int]:
            self._available_names += filter(None, headings)
            return self.find_optional_columns(headings)

        data_key_path = table.key_path[len(table.sample_key_path) :]
        step_keys = list(_iter_step_keys(table, data_key_path))
        sheet = read_columns(
            replace(self.sample, data=table.data),
            [*step_keys, *column_keys],
            frame,
            find_columns,
            optional_names=set(optional_names).difference(name for name, _ in step_keys),
            data_key_path=data_key_path,
        )
        self._found_names.update(sheet.columns)
        self.steps.append(
            ReadStep(
                key_path=(*table.key_path, "file"),
                row_count=len(sheet.row_numbers),
                input_sheet=sheet,
                location=sheet.location,
                layout=sheet.layout,
            )
        )
        return apply_missing_codes(sheet, table.data)

    def _reduce_rows(self, sheet: Sheet, table: Table) -> Sheet:
        data = table.data
        if data.select:
            sheet, step = select_rows(
                sheet, data.select, merge_declarations(replace(self.sample, data=data)), (*table.key_path, "select")
            )
            self.steps.append(step)
        if data.pivot or data.collapse:
            # The names come first, because a misspelled column is most probably one of them.
            self._available_names[:0] = list_pivot_names(sheet, data)
            reject_name_collisions(self.sample, self._available_names)
            sheet, step = reshape_sheet(sheet, table)
            self.steps.append(step)
            _check_collapse_columns(sheet, table)
        return sheet

    def _join_table(
        self, sheet: Sheet, source: Sheet, join: JoinConfig, key_path: KeyPath, roles: Mapping[str, ColumnRole]
    ) -> Sheet:
        """`source` is the main table before `select`."""
        main_data = self.sample.data
        by_names = join.by or (main_data.id or "",)
        source_names = self._list_source_names(sheet, join, roles)
        table = Table(
            data=main_data.resolve_join(join),
            sample_key_path=self.sample.key_path,
            key_path=key_path,
            id_names=join.id or by_names,
            roles={
                source_name: roles.get(name, ColumnRole(key_path=key_path))
                for name, source_name in source_names.items()
            },
        )
        columns_key_path = (*key_path[len(self.sample.key_path) :], "columns")
        column_keys: list[ColumnKey] = [(name, columns_key_path) for name in table.roles]
        is_optional = table.data.pivot or not join.columns
        joined = self._read_table(
            table, column_keys, list(table.roles) if is_optional else [], None if join.file else self.frame
        )
        check_file_weight(joined, main_data, self.sample.key_path)
        joined = self._reduce_rows(joined, table)
        if join.columns:
            self._check_columns(joined, column_keys, set(joined.columns))
        source_names = {name: source for name, source in source_names.items() if source in joined.columns}
        if not join.columns:
            _reject_shared_columns(sheet, joined, source_names, key_path)

        matcher = RowMatcher(
            main=JoinSide(sheet=sheet, data=main_data, names=by_names),
            joined=JoinSide(sheet=joined, data=table.data, names=table.id_names),
            key_path=key_path,
        )
        row_indices, is_unused = matcher.match_rows(), matcher.find_unused_rows()
        has_declared_rows = main_data.id or main_data.cluster or main_data.count or main_data.case_count
        if not has_declared_rows:
            matcher.reject_repeated_main_rows(row_indices)
        is_same_file = joined.location == sheet.location and table.data.cells == main_data.cells
        is_unselected = np.zeros_like(is_unused)
        if main_data.select and not is_same_file and is_unused.any() and set(by_names) <= source.columns.keys():
            is_unselected = is_unused & ~replace(matcher, main=replace(matcher.main, sheet=source)).find_unused_rows()
        result = _add_joined_columns(sheet, joined, source_names, row_indices, join, table)
        unmatched_rows, unused_rows = sheet.row_numbers[row_indices < 0], joined.row_numbers[is_unused & ~is_unselected]
        file = None if joined.layout.format == "frame" else table.data.file
        self.steps.append(
            JoinStep(
                key_path=key_path,
                row_count=len(sheet.row_numbers),
                warnings=tuple(iter_join_warnings(key_path, len(unmatched_rows), len(unused_rows))),
                new_columns=tuple(result.columns[name] for name in source_names),
                input_sheet=sheet,
                joined_sheet=joined,
                data=table.data,
                checksum=compute_file_checksum(file) if file else None,
                is_same_file=is_same_file,
                by_names=by_names,
                id_names=table.id_names,
                source_names=frozendict(source_names),
                unmatched_rows=unmatched_rows,
                unused_rows=unused_rows,
                unselected_row_count=int(is_unselected.sum()),
            )
        )
        return result

    def _list_source_names(self, sheet: Sheet, join: JoinConfig, roles: Mapping[str, ColumnRole]) -> dict[str, str]:
        """Map each column that `join` may supply to its name in the joined table."""
        if join.columns:
            return {column.name: column.column for column in join.columns}
        data = self.sample.data
        key_names = {data.id, *(name for entry in data.join for name in entry.by)} & sheet.columns.keys()
        listed_names = {column.name for entry in data.join for column in entry.columns}
        return {name: name for name in roles if name not in key_names and name not in listed_names}

    def _check_columns(self, sheet: Sheet, column_keys: Sequence[ColumnKey], found_names: set[str]) -> None:
        names = list(dict.fromkeys(self._available_names))
        key_paths = {name: key_path for name, key_path in reversed(column_keys) if name and name not in found_names}
        raise_diagnostics(
            Diagnostic(
                code="unknown-column",
                message="this column is not available at this step."
                if name in names
                else f"no column has this name.{suggest_match(name, names)}",
                hint="A joined table supplies only its `columns`, if they are listed, and only to later steps."
                if name in names
                else "Correct the name in the config; the columns are "
                f"{format_list(map(quote_value, names), MAX_LISTED_NAME_COUNT)}.",
                key_path=(*self.sample.key_path, *key_path),
                location=replace(sheet.location, column=name),
            )
            for name, key_path in reversed(key_paths.items())
        )


def _iter_step_keys(table: Table, key_path: KeyPath) -> Iterator[ColumnKey]:
    """Yield the columns that the steps need from the file itself."""
    data = table.data
    yield from ((name, (*key_path, "id" if len(key_path) == 1 else "by")) for name in table.id_names)
    yield from ((name, (*key_path, "select")) for name in (data.select.column_names if data.select else ()))
    if data.pivot:
        yield data.pivot.names, (*key_path, "pivot", "names")
        yield data.pivot.values, (*key_path, "pivot", "values")
    if data.collapse:
        yield data.collapse.order, (*key_path, "collapse", "order")


def _check_collapse_columns(sheet: Sheet, table: Table) -> None:
    names = {name.casefold() for name in sheet.columns}
    raise_diagnostics(
        Diagnostic(
            code="unknown-column",
            message=f"the study uses no column {quote_value(config.column)} of this table."
            f"{suggest_match(config.column, sheet.columns)}",
            hint="Correct the name, or remove this entry.",
            key_path=(*table.key_path, "collapse", "columns", index, "column"),
        )
        for index, config in enumerate(table.data.collapse.columns if table.data.collapse else ())
        if config.column.casefold() not in names
    )


def _reject_shared_columns(sheet: Sheet, joined: Sheet, names: Mapping[str, str], key_path: KeyPath) -> None:
    """Without `columns`, the joined table must supply some used column, and none that the main table has."""
    if not names:
        return
    new_names = [name for name in names if name not in sheet.columns]
    if shared_names := [name for name in names if name in sheet.columns]:
        raise InputError(
            Diagnostic(
                code="ambiguous-column",
                message=f"{sheet.columns[shared_names[0]].location.file} also has "
                f"{format_list(map(quote_value, shared_names))}, so it is unclear which to use.",
                hint="List the columns to take from the joined table, as in "
                f"`columns: [{format_list(new_names or shared_names, len(names))}]` in this entry of data.join.",
                key_path=key_path,
                location=joined.location,
            )
        )


def _add_joined_columns(
    sheet: Sheet, joined: Sheet, source_names: Mapping[str, str], row_indices: Array, join: JoinConfig, table: Table
) -> Sheet:
    origin = ColumnOrigin(layout=joined.layout, text_sample=joined.text_sample, decimal=table.data.decimal)
    for name, source_name in source_names.items():
        column = joined.take_cells(joined.columns[source_name], row_indices)
        location = column.location if name == source_name else replace(column.location, column=name)
        column = replace(column, origin=origin, location=location)
        if join.missing:
            is_missing = Labels.from_column(column).match_values(join.missing)
            is_declared = np.zeros_like(is_missing) if column.declared_missing is None else column.declared_missing
            column = replace(column, declared_missing=is_missing | is_declared)
        sheet = sheet.add_column(name, column)
    return sheet
