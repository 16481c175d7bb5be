"""What the workbook formats share: a loaded worksheet, and the compaction of a sparse one.

Calamine allocates a sheet's whole bounding rectangle, so one distant cell needs as much memory as a full sheet.
A sparse sheet is therefore passed to it without its empty rows and columns.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, cast

from python_calamine import CalamineSheet, CalamineWorkbook

from rocreport.common import limits
from rocreport.common.messages import quote_value
from rocreport.common.text_files import create_file_error

type MergedRange = tuple[tuple[int, int], tuple[int, int]]  # (row index, column index) of the first and the last cell
# The stored result. "default" is the value that libraries store without calculating, such as 0.
type FormulaResult = Literal["absent", "default", "other"]

MAX_PADDING_CELL_COUNT = 1_000_000
BUILTIN_PERCENT_FORMAT_IDS = (9, 10)
FORMAT_LITERAL_PATTERN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


class Formula(NamedTuple):
    row_index: int
    column_index: int
    result: FormulaResult


@dataclass(frozen=True, kw_only=True)
class Compaction:
    """The sorted indices of the rows and columns that are kept. None keeps all."""

    row_indices: Sequence[int] | None = None
    column_indices: Sequence[int] | None = None

    def compact_column_index(self, index: int) -> int:
        """Return the count of the kept columns before `index`."""
        return index if self.column_indices is None else bisect_left(self.column_indices, index)

    def restore_column_index(self, index: int) -> int:
        return index if self.column_indices is None else self.column_indices[index]


@dataclass(frozen=True, kw_only=True)
class Worksheet:
    """`merged_ranges` and the formulas have the file's indices, not the compacted ones."""

    cells: CalamineSheet
    compaction: Compaction
    merged_ranges: Sequence[MergedRange]
    iter_formulas: Callable[[Collection[int] | None], Iterable[Formula]]  # takes column indices, or None for all
    # Takes column indices, and yields the row index and the column index of each cell with a percent format.
    iter_percent_cells: Callable[[Collection[int]], Iterable[tuple[int, int]]] = lambda _: ()
    requests_calculation: bool = False  # the file tells a spreadsheet program not to trust the stored results

    def read_rows(self, max_row_count: int | None = None) -> list[Sequence[object]]:
        """Return the rows at the file's row indices. A vertically merged cell's value is copied to each of its rows."""
        rows = cast("list[list[object]]", self.cells.to_python(skip_empty_area=False, nrows=max_row_count))
        width = len(rows[0]) if rows else 0
        if rows and (row_indices := self.compaction.row_indices):
            compacted_rows, empty_row = rows, list[object]()
            rows = [empty_row] * min(row_indices[len(rows) - 1] + 1, max_row_count or limits.MAX_ROW_COUNT)
            for index, row in zip(row_indices, compacted_rows, strict=False):
                if index < len(rows):
                    rows[index] = row
        compact_index = self.compaction.compact_column_index
        for (top, file_column_index), (bottom, _) in self.merged_ranges:
            left = compact_index(file_column_index)
            is_kept = left < compact_index(file_column_index + 1)
            if is_kept and top < len(rows) and left < len(rows[top]) and rows[top][left] != "":
                for index in range(top + 1, min(bottom + 1, len(rows))):
                    rows[index] = rows[index] or [""] * width
                    rows[index][left] = rows[top][left]
        return list(rows)


class WorkbookFile(Protocol):
    workbook: CalamineWorkbook

    def load_worksheet(self, name: str) -> Worksheet: ...


def find_percent_format_ids(format_codes: Mapping[int, str]) -> set[int]:
    """Return the ids of Excel's number formats that multiply by 100. A quoted or escaped % is only a unit."""
    custom_ids = (key for key, code in format_codes.items() if "%" in FORMAT_LITERAL_PATTERN.sub("", code))
    return {*BUILTIN_PERCENT_FORMAT_IDS, *custom_ids}


def is_sparse(bounding_cell_count: int, kept_cell_count: int) -> bool:
    return bounding_cell_count > 2 * kept_cell_count + MAX_PADDING_CELL_COUNT


def plan_compaction(
    path: Path, sheet_name: str, row_indices: Collection[int], column_indices: Collection[int]
) -> Compaction | None:
    """Return None for a dense sheet. The arguments are the indices of the rows and columns that may have a value."""
    check_cell_count(path, sheet_name, len(row_indices), len(column_indices))
    bounding_cell_count = (max(row_indices, default=0) + 1) * (max(column_indices, default=0) + 1)
    if bounding_cell_count <= limits.MAX_WORKBOOK_CELL_COUNT and not is_sparse(
        bounding_cell_count, len(row_indices) * len(column_indices)
    ):
        return None
    return Compaction(row_indices=sorted(row_indices), column_indices=sorted(column_indices))


def check_cell_count(path: Path, sheet_name: str, row_count: int, column_count: int) -> None:
    if row_count * column_count > limits.MAX_WORKBOOK_CELL_COUNT:
        raise create_file_error(
            path,
            "too-many-cells",
            f"the sheet {quote_value(sheet_name)} uses {row_count:,} rows and {column_count:,} columns; "
            f"the limit is {limits.MAX_WORKBOOK_CELL_COUNT:,} cells.",
            "Delete the cells outside the table, or save the data sheet as CSV.",
        )
