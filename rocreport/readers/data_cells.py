"""Classification of cells as participant data, which distinguishes data rows from headings and footnotes."""

import re
from collections.abc import Iterable, Sequence

from rocreport.common.text import fold_text
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import RequestedColumns, Row, format_cell

SAMPLE_ROW_COUNT = 100
NUMBER_PATTERN = re.compile(r"[*†<>≤≥=~ ]*[-+−]?[.,]?\d[\d.,'’ ]*(e[-+]?\d+)?[%*† ]*")


class DataCellMatcher:
    """A cell is data if it is a number, is declared in the config, or occurs in its column of `sample_rows`."""

    def __init__(
        self,
        headings: Sequence[str],
        sample_rows: Sequence[Row],
        requested_columns: RequestedColumns,
        options: ReadOptions,
    ) -> None:
        names_by_key = {fold_text(name): name for name in requested_columns or ()}
        self._names = [names_by_key.get(fold_text(heading), "") for heading in headings]
        self._sample_rows = sample_rows
        self._options = options
        self._patterns_by_index: dict[int, set[str]] = {}
        self.used_indices = [index for index, name in enumerate(self._names) if name or requested_columns is None]

    def has_data(self, row: Row, indices: Iterable[int] | None = None) -> bool:
        """Return whether `row` has data at one of `indices`, which default to the used columns."""
        return any(
            is_number(get_cell(row, index)) or self.has_label(row, index)
            for index in (self.used_indices if indices is None else indices)
        )

    def has_label(self, row: Row, index: int) -> bool:
        """Return whether the cell at `index` is text that is declared or occurs in the sample."""
        text = get_cell(row, index)
        if not text or is_number(text):
            return False
        normalize_label = self._options.normalize_label
        declared_values = (*self.get_declared_labels(index), *self._options.declared_codes)
        if normalize_label(text) in map(normalize_label, declared_values):
            return True
        if index not in self._patterns_by_index:
            self._patterns_by_index[index] = set(map(_mask_digits, self.list_sample_cells(index)))
        return _mask_digits(text) in self._patterns_by_index[index]

    def get_declared_labels(self, index: int) -> tuple[str, ...]:
        return self._options.declared_labels.get(self._names[index], ())

    def list_sample_cells(self, index: int) -> list[str]:
        return [text for row in self._sample_rows if (text := get_cell(row, index))]


def get_cell(row: Row, index: int) -> str:
    """Return the text at `index`, or "" if `row` is shorter."""
    return format_cell(row[index]) if index < len(row) else ""


def is_number(text: str) -> bool:
    """Accept any decimal mark, a censoring operator, a percent sign and a footnote mark."""
    return bool(NUMBER_PATTERN.fullmatch(fold_text(text)))


def _mask_digits(text: str) -> str:
    """Return a key that identifiers such as P1 and P25 share."""
    return re.sub(r"\d+", "0", fold_text(text))
