"""Loading of .ods worksheets. One element can represent any number of equal rows or cells."""

import io
import zipfile
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from lxml import etree
from python_calamine import CalamineWorkbook

from rocreport.readers.workbook_layout import (
    Compaction,
    Formula,
    FormulaResult,
    MergedRange,
    Worksheet,
    check_cell_count,
    plan_compaction,
)

CONTENT_MEMBER = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TABLE_TAG, ROW_TAG, NAME = f"{TABLE}table", f"{TABLE}table-row", f"{TABLE}name"
ROWS_REPEATED, COLUMNS_REPEATED = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
ROWS_SPANNED, COLUMNS_SPANNED = f"{TABLE}number-rows-spanned", f"{TABLE}number-columns-spanned"
FORMULA, VALUE, VALUE_TYPE = f"{TABLE}formula", f"{OFFICE}value", f"{OFFICE}value-type"
STRUCTURE_ATTRIBUTES = frozenset({ROWS_SPANNED, COLUMNS_SPANNED, FORMULA})


@dataclass(kw_only=True)
class _Table:
    row_count: int = 0
    row_indices: list[int] = field(default_factory=list)  # of the rows with a value
    column_ranges: set[tuple[int, int]] = field(default_factory=set)  # the start and stop of each cell with a value
    column_indices: set[int] = field(default_factory=set)
    merged_ranges: list[MergedRange] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    percent_blocks: list[tuple[range, range]] = field(default_factory=list)  # row indices and column indices
    compaction: Compaction | None = None


class OdsFile:
    """Calamine loads every sheet of this format when it opens the file, so all are inspected first."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._tables = _inspect_tables(path, archive)
        is_compacted = any(table.compaction for table in self._tables.values())
        with _copy_compacted(archive, self._tables) if is_compacted else path.open("rb") as file:
            self.workbook = CalamineWorkbook.from_filelike(file)

    def load_worksheet(self, name: str) -> Worksheet:
        table = self._tables[name]
        return Worksheet(
            cells=self.workbook.get_sheet_by_name(name, load_merged_cells=False),
            compaction=table.compaction or Compaction(),
            merged_ranges=table.merged_ranges,
            iter_formulas=lambda indices: (
                formula for formula in table.formulas if indices is None or formula.column_index in indices
            ),
            iter_percent_cells=lambda indices: (
                cell
                for rows, columns in table.percent_blocks
                for cell in product(rows, filter(columns.__contains__, indices))
            ),
        )


def _inspect_tables(path: Path, archive: zipfile.ZipFile) -> dict[str, _Table]:
    tables, table, name = {}, _Table(), ""
    with archive.open(CONTENT_MEMBER) as file:
        for _, element in etree.iterparse(file, tag=(TABLE_TAG, ROW_TAG), resolve_entities=False):
            name = name or next(element.iterancestors(TABLE_TAG), element).get(NAME, "")
            if element.tag == ROW_TAG:
                _inspect_row(path, name, table, element)
                element.clear()
            else:
                table.compaction = plan_compaction(path, name, table.row_indices, table.column_indices)
                tables[name], table, name = table, _Table(), ""
    return tables


def _inspect_row(path: Path, sheet_name: str, table: _Table, row: etree._Element) -> None:
    row_index, row_count = table.row_count, int(row.get(ROWS_REPEATED, 1))
    table.row_count += row_count
    stop, has_value = 0, False
    for cell in row:
        attributes = cell.keys()
        start = stop
        stop += int(cell.get(COLUMNS_REPEATED, 1)) if COLUMNS_REPEATED in attributes else 1
        if VALUE_TYPE in attributes:
            has_value = True
            if cell.get(VALUE_TYPE) == "percentage":
                table.percent_blocks.append((range(row_index, table.row_count), range(start, stop)))
            if (start, stop) not in table.column_ranges:
                check_cell_count(path, sheet_name, len(table.row_indices) + row_count, stop - start)
                table.column_ranges.add((start, stop))
                table.column_indices.update(range(start, stop))
        if STRUCTURE_ATTRIBUTES.isdisjoint(attributes):
            continue
        if FORMULA in attributes:
            table.formulas.append(Formula(row_index, start, _classify_result(cell)))
        # pandas writes a span of 0 for 1.
        row_span, column_span = (max(int(cell.get(name, 1)), 1) for name in (ROWS_SPANNED, COLUMNS_SPANNED))
        if row_span * column_span > 1:
            table.merged_ranges.append(((row_index, start), (row_index + row_span - 1, start + column_span - 1)))
    if has_value:
        check_cell_count(path, sheet_name, len(table.row_indices) + row_count, len(table.column_indices))
        table.row_indices += range(row_index, table.row_count)


def _classify_result(cell: etree._Element) -> FormulaResult:
    """LibreOffice stores an empty text result as an empty paragraph, without a value attribute."""
    if (value := cell.get(VALUE)) is not None:
        return "default" if value in ("0", "0.0") else "other"
    return "other" if len(cell) or any(str(name).endswith("-value") for name in cell.attrib) else "absent"


def _copy_compacted(archive: zipfile.ZipFile, tables: dict[str, _Table]) -> io.BytesIO:
    root = etree.fromstring(archive.read(CONTENT_MEMBER), etree.XMLParser(resolve_entities=False))
    for element in list(root.iter(TABLE_TAG)):
        if compaction := tables[element.get(NAME, "")].compaction:
            _reduce_repeats(list(element.iter(ROW_TAG)), ROWS_REPEATED, compaction.row_indices or ())
            for row in element.iter(ROW_TAG):
                _reduce_repeats(list(row), COLUMNS_REPEATED, compaction.column_indices or ())
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, etree.tostring(root) if name == CONTENT_MEMBER else archive.read(name))
    buffer.seek(0)
    return buffer


def _reduce_repeats(elements: Iterable[etree._Element], attribute: str, kept_indices: Sequence[int]) -> None:
    """Set each element's repeat count to the count of the `kept_indices` that it represents."""
    start = 0
    for element in elements:
        stop = start + int(element.get(attribute, 1))
        if count := bisect_left(kept_indices, stop) - bisect_left(kept_indices, start):
            element.set(attribute, str(count))
        elif (parent := element.getparent()) is not None:
            parent.remove(element)
        start = stop
