"""The matching of a joined table's rows to those of the main table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, reject_cells
from rocreport.cohort.column_checks import format_column_setting, get_column_config
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, create_warning, format_key_path
from rocreport.common.messages import quote_value
from rocreport.config.data import DataConfig
from rocreport.preparation.identifiers import Identifiers, read_identifiers, remove_formatting
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class JoinSide:
    sheet: Sheet
    data: DataConfig
    names: tuple[str, ...]  # of the columns to match

    def list_exact_settings(self) -> list[bool | None]:
        return [get_column_config(self.sheet, self.sheet.columns[name], self.data).exact for name in self.names]

    def read_identifiers(self, exact_settings: list[bool | None]) -> list[Identifiers]:
        pairs = zip(self.names, exact_settings, strict=True)
        return [read_identifiers(self.sheet, name, self.data, is_exact) for name, is_exact in pairs]


@dataclass(frozen=True, kw_only=True)
class RowMatcher:
    main: JoinSide
    joined: JoinSide
    key_path: KeyPath

    @cached_property
    def exact_settings(self) -> list[bool | None]:
        """A setting for either table's column applies to both."""
        pairs = zip(self.main.list_exact_settings(), self.joined.list_exact_settings(), strict=True)
        return [joined if main is None else main for main, joined in pairs]

    @cached_property
    def identifiers(self) -> list[tuple[Identifiers, Identifiers]]:
        main, joined = (side.read_identifiers(self.exact_settings) for side in (self.main, self.joined))
        return list(zip(main, joined, strict=True))

    @cached_property
    def codes(self) -> list[Array]:
        """For each table, one integer for each row, equal in matching rows. A missing identifier gives -1."""
        main_count = len(self.main.sheet.row_numbers)
        codes = np.zeros(main_count + len(self.joined.sheet.row_numbers), np.int64)
        is_missing = np.zeros(len(codes), bool)
        for pair in self.identifiers:
            index_by_key: dict[str, int] = {}
            indices = np.concatenate([identifiers.encode_rows(index_by_key) for identifiers in pair])
            is_missing |= indices < 0
            codes = np.unique(codes * (len(index_by_key) + 1) + indices + 1, return_inverse=True)[1]
        return np.split(np.where(is_missing, -1, codes), [main_count])

    def find_unused_rows(self) -> Array:
        """Return the mask of the joined table's rows that match no row of the main table."""
        main_codes, joined_codes = self.codes
        return ~np.isin(joined_codes, main_codes) | (joined_codes < 0)

    def match_rows(self) -> Array:
        """Return the index of the joined row for each main row, or -1."""
        main_codes, joined_codes = self.codes
        is_used = ~self.find_unused_rows()
        self._reject_reformatted_identifiers()
        if not is_used.any():
            raise self._create_mismatch_error(
                "no-matching-id",
                0,
                (0, 0),
                "no row matches a row of the main table",
                "Check `by` and any `select`, and write the identifiers alike in both tables.",
            )
        fault = CellFault(
            code="duplicate-join-id",
            predicate="is in several rows of the joined table, so joining would count one participant several times.",
            hint="Delete the duplicate, or add `select`, `pivot` or `collapse` to this entry of data.join. If the "
            "rows differ by visit or side, list that column under `by` as well.",
            key_path=self.key_path,
        )
        is_duplicate = is_used & _find_repeated_rows(joined_codes)
        reject_cells(self.joined.sheet, self.identifiers[0][1].column, is_duplicate, fault)
        row_by_code = np.full(len(main_codes) + len(joined_codes) + 1, -1)  # the last entry is for the code -1
        row_by_code[joined_codes[is_used]] = np.flatnonzero(is_used)
        return row_by_code[main_codes]

    def reject_repeated_main_rows(self, row_indices: Array) -> None:
        """Reject a joined row that `row_indices`, from `match_rows`, assigns to several rows of the main table."""
        fault = CellFault(
            code="duplicate-id",
            predicate="is in several rows, so each of them would count as a participant with the same joined values.",
            hint="Under `data`, set `id` and `collapse` for one row for each participant, or `cluster` to analyze "
            "every row. If each row is a different participant, set `id` to the column that identifies them.",
            key_path=self.key_path,
        )
        reject_cells(self.main.sheet, self.identifiers[0][0].column, _find_repeated_rows(row_indices), fault)

    def _reject_reformatted_identifiers(self) -> None:
        """Reject two unmatched identifiers that differ only in punctuation or leading zeros, such as P-01 and P1."""
        for index, (main, joined) in enumerate(self.identifiers):
            if self.exact_settings[index] is not None:
                continue
            main_keys = dict(_iter_unmatched_keys(main, joined))
            for key, joined_index in _iter_unmatched_keys(joined, main) if main_keys else ():
                if key in main_keys:
                    rows = (main.key_indices == main_keys[key]).argmax(), (joined.key_indices == joined_index).argmax()
                    raise self._create_mismatch_error(
                        "ambiguous-id",
                        index,
                        (int(rows[0]), int(rows[1])),
                        "an identifier matches only if punctuation and zeros are ignored",
                        "If they are one participant, write them alike. If not, add "
                        f"{format_column_setting(main.column, 'exact', 'false')}.",
                    )

    def _create_mismatch_error(
        self, code: str, column_index: int, row_indices: tuple[int, int], message: str, hint: str
    ) -> InputError:
        main, joined = (identifiers.column for identifiers in self.identifiers[column_index])
        main_row, joined_row = row_indices
        return InputError(
            Diagnostic(
                code=code,
                message=f"{message}: this cell is {quote_value(joined.list_texts()[joined_row])}, and "
                f"{self.main.sheet.locate_cells(main, np.array([main_row]))} is "
                f"{quote_value(main.list_texts()[main_row])}.",
                hint=hint,
                key_path=self.key_path,
                location=self.joined.sheet.locate_cells(joined, np.array([joined_row])),
            )
        )


def iter_join_warnings(key_path: KeyPath, unmatched_count: int, unused_count: int) -> Iterator[Diagnostic]:
    key, hint = format_key_path(key_path), "`rocreport check` lists the rows."
    if unmatched_count:
        message = f"Rows without a match in {key} have missing values in its columns (n = {unmatched_count:,})."
        yield create_warning("join-unmatched", message, hint)
    if unused_count:
        message = f"Rows of {key} that match no row of the main table are not in the study (n = {unused_count:,})."
        yield create_warning("join-unused", message, hint)


def _find_repeated_rows(codes: Array) -> Array:
    return (np.bincount(codes + 1)[codes + 1] > 1) & (codes >= 0)


def _iter_unmatched_keys(identifiers: Identifiers, other: Identifiers) -> Iterator[tuple[tuple[str, ...], int]]:
    other_keys = set(other.keys)
    for index in np.unique(identifiers.key_indices[identifiers.key_indices >= 0]).tolist():
        if identifiers.keys[index] not in other_keys:
            yield remove_formatting(identifiers.keys[index]), index
