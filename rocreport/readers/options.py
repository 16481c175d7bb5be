"""The config values that affect how a text file or a worksheet is read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rocreport.common.cell_range import CellRange
from rocreport.common.text import fold_text
from rocreport.readers.sheet import Row


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    encoding: str | None = None  # detected if None
    cells: CellRange | None = None
    skip_rows: frozenset[int] = frozenset()  # row numbers, from 1
    declared_labels: frozendict[str, tuple[str, ...]] = frozendict()  # column name -> diagnoses or levels
    declared_codes: tuple[str, ...] = ()  # the missing and inconclusive codes of all columns
    normalize_label: Callable[[str], str] = fold_text

    @property
    def first_row_index(self) -> int:
        return self.cells.row_numbers.start - 1 if self.cells else 0

    def is_skipped(self, row_number: int) -> bool:
        return row_number in self.skip_rows or (self.cells is not None and row_number not in self.cells.row_numbers)

    def clear_skipped_rows(self, rows: Iterable[Row], first_row_number: int = 1) -> Iterator[Row]:
        """Clear the rows in `skip_rows` and whatever is outside `cells`, which preserves every cell's position."""
        if self.cells:
            start, stop = self.cells.column_indices.start, self.cells.column_indices.stop
            rows = (row and [*[""] * min(start, len(row)), *row[start:stop]] for row in rows)
        elif not self.skip_rows:
            return iter(rows)
        return (() if self.is_skipped(number) else row for number, row in enumerate(rows, first_row_number))


DEFAULT_OPTIONS = ReadOptions()
