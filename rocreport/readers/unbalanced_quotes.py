"""Detection of two unbalanced quotation marks, which a CSV parser reads as one cell that contains several rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rocreport.readers.data_cells import DataCellMatcher


@dataclass(frozen=True, kw_only=True)
class UnbalancedQuoteDetector:
    matcher: DataCellMatcher
    delimiter: str
    heading_count: int
    has_padded_delimiters: bool  # whether the file has a space after each delimiter

    def has_enclosed_rows(self, row: Sequence[str]) -> bool:
        """Return whether a cell of `row` contains lines that would be data rows without the quotation marks."""
        return any(
            self._is_enclosing_cell(row, index) for index, cell in enumerate(row) if "\n" in cell or "\r" in cell
        )

    def _is_enclosing_cell(self, row: Sequence[str], cell_index: int) -> bool:
        cell, delimiter = row[cell_index], self.delimiter
        if delimiter not in cell:
            return False
        if delimiter != " " and cell.endswith(delimiter) and cell[0] in f"{delimiter}\r\n":  # two ditto marks
            return True
        indices = [index for index in self.matcher.used_indices if index != cell_index]
        lines = re.split(r"\r\n?|\n", cell)
        for line_index, line in enumerate(lines):
            if not self.has_padded_delimiters and line.count(delimiter) == line.count(f"{delimiter} "):
                continue  # the punctuation of prose
            # Empty fields represent the cells outside the quotation marks, which are read correctly in any case.
            leading_fields = [""] * cell_index if line_index == 0 else []
            trailing_fields = [""] * (len(row) - cell_index - 1) if line_index == len(lines) - 1 else []
            fields = [*leading_fields, *line.split(delimiter), *trailing_fields]
            min_data_count = 1 if len(fields) in (len(row), self.heading_count) else 2
            if sum(self.matcher.has_data(fields, [index]) for index in indices) >= min_data_count:
                return True
        return False
