"""Loading of binary .xls worksheets. The record layouts are those of the [MS-XLS] specification."""

import io
import re
import struct
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from olefile import OleFileIO
from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from rocreport.readers.formulas import MIN_DEFAULT_RESULT_COUNT
from rocreport.readers.workbook_layout import Compaction, Formula, Worksheet, find_percent_format_ids, is_sparse

STREAM_NAME = "Workbook"
ENCRYPTED_STREAM_NAME = "EncryptedPackage"  # an encrypted .xlsx file has the container format of .xls
BOF, EOF, BOUNDSHEET, DIMENSIONS, FORMULA, FILEPASS = 0x809, 0xA, 0x85, 0x200, 0x6, 0x2F
FORMAT, XF, MULRK, NUMBER, RK = 0x41E, 0xE0, 0xBD, 0x203, 0x27E
XF_NAMED_STYLE_FLAG = 4
# Formula, MulRk, RString, LabelSst, Number, Label, BoolErr and RK. Each starts with its row index.
VALUE_RECORD_TYPES = frozenset({FORMULA, MULRK, 0xD6, 0xFD, NUMBER, 0x204, 0x205, RK})
MIN_CELL_SIZE = 6  # bytes

DEFAULT_RESULTS = (bytes(8), b"\x03\0\0\0\0\0\xff\xff")  # 0 and an empty text
DIMENSIONS_PATTERN = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\x01]\0).\0(.[\0\x01])\0\0", re.DOTALL)
DEFAULT_FORMULA_PATTERN = re.compile(rb"\x06\x00[\x17-\xff][\0-\x07]...\0..(?:%s|%s)" % DEFAULT_RESULTS, re.DOTALL)


@dataclass(kw_only=True)
class _SheetRecords:
    compaction: Compaction = field(default_factory=Compaction)
    formulas: list[Formula] = field(default_factory=list)


class XlsFile:
    """Calamine loads every sheet of this format when it opens the file, so all are inspected first."""

    def __init__(self, path: Path) -> None:
        self._path = path
        buffer = io.BytesIO(path.read_bytes())
        self._sheets: list[_SheetRecords] = []
        if _requires_inspection(buffer.getvalue()):
            self._inspect_container(buffer)
        buffer.seek(0)
        try:
            self.workbook = CalamineWorkbook.from_filelike(buffer)
        except CalamineError:
            # For a file object, calamine reports encryption as an unknown format.
            self._inspect_container(io.BytesIO(path.read_bytes()))
            raise

    def _inspect_container(self, buffer: io.BytesIO) -> None:
        """Compact the sheets in `buffer`. Raises PasswordError if it is encrypted."""
        container = OleFileIO(buffer)
        if container.exists(ENCRYPTED_STREAM_NAME):
            raise PasswordError
        if container.exists(STREAM_NAME):
            stream = bytearray(container.openstream(STREAM_NAME).read())
            self._sheets = [_compact_sheet(stream, offset) for offset in _list_sheet_offsets(stream)]
            container.write_stream(STREAM_NAME, bytes(stream))

    def load_worksheet(self, name: str) -> Worksheet:
        records = self._sheets[self.workbook.sheet_names.index(name)] if self._sheets else _SheetRecords()
        cells = self.workbook.get_sheet_by_name(name, load_merged_cells=True)
        return Worksheet(
            cells=cells,
            compaction=records.compaction,
            merged_ranges=cells.merged_cell_ranges,
            iter_formulas=lambda indices: (
                formula for formula in records.formulas if indices is None or formula.column_index in indices
            ),
            iter_percent_cells=partial(self._iter_percent_cells, self.workbook.sheet_names.index(name)),
        )

    def _iter_percent_cells(self, sheet_index: int, column_indices: Collection[int]) -> Iterator[tuple[int, int]]:
        container = OleFileIO(io.BytesIO(self._path.read_bytes()))
        stream = bytearray(container.openstream(STREAM_NAME).read() if container.exists(STREAM_NAME) else b"")
        if not stream or not (style_indices := _find_percent_styles(stream)):
            return
        for record_type, offset in _iter_records(stream, _list_sheet_offsets(stream)[sheet_index]):
            if record_type in (FORMULA, MULRK, NUMBER, RK):
                size, row_index, first_index = struct.unpack_from("<HHH", stream, offset - 2)
                for index in range(size // MIN_CELL_SIZE - 1 if record_type == MULRK else 1):
                    (style_index,) = struct.unpack_from("<H", stream, offset + 4 + MIN_CELL_SIZE * index)
                    if style_index in style_indices and first_index + index in column_indices:
                        yield row_index, first_index + index


def _find_percent_styles(stream: bytearray) -> set[int]:
    """Return the indices of the cell XF records that have a percent format."""
    format_codes, styles = {}, []
    for record_type, offset in _iter_records(stream, 0):
        if record_type == FORMAT:
            format_id, length, is_wide = struct.unpack_from("<HH?", stream, offset)
            code = stream[offset + 5 : offset + 5 + length * (1 + is_wide)]
            format_codes[format_id] = code.decode("utf-16-le" if is_wide else "latin-1", "replace")
        elif record_type == XF:
            styles.append(struct.unpack_from("<HH", stream, offset + 2))
    percent_ids = find_percent_format_ids(format_codes)
    return {
        index
        for index, (format_id, flags) in enumerate(styles)
        if format_id in percent_ids and not flags & XF_NAMED_STYLE_FLAG
    }


def _requires_inspection(content: bytes) -> bool:
    """Iterating over the records is slow, so a byte search first excludes sparse sheets and default results."""
    bounding_cell_count = sum(
        int.from_bytes(row_count, "little") * int.from_bytes(column_count, "little")
        for row_count, column_count in DIMENSIONS_PATTERN.findall(content)
    )
    return (
        is_sparse(bounding_cell_count, len(content) // MIN_CELL_SIZE)
        or len(DEFAULT_FORMULA_PATTERN.findall(content)) >= MIN_DEFAULT_RESULT_COUNT
    )


def _iter_records(stream: bytearray, offset: int) -> Iterator[tuple[int, int]]:
    """Yield the type and the data offset of each record of the substream at `offset`, except an embedded chart's."""
    depth = 0
    while True:
        record_type, size = struct.unpack_from("<HH", stream, offset)
        depth += (record_type == BOF) - (record_type == EOF)
        if depth <= 0:
            return
        if depth == 1:
            yield record_type, offset + 4
        offset += 4 + size


def _list_sheet_offsets(stream: bytearray) -> list[int]:
    records = list(_iter_records(stream, 0))
    if any(record_type == FILEPASS for record_type, _ in records):
        raise PasswordError
    return [struct.unpack_from("<I", stream, offset)[0] for record_type, offset in records if record_type == BOUNDSHEET]


def _compact_sheet(stream: bytearray, sheet_offset: int) -> _SheetRecords:
    """Renumber the rows in `stream`. The format has at most 256 columns, so all of them are kept."""
    row_indices_by_offset, formulas = {}, []
    for record_type, offset in _iter_records(stream, sheet_offset):
        if record_type == DIMENSIONS:  # calamine would reserve memory for them
            stream[offset : offset + 12] = bytes(12)
        elif record_type in VALUE_RECORD_TYPES:
            row_index, column_index = struct.unpack_from("<HH", stream, offset)
            row_indices_by_offset[offset] = row_index
            if record_type == FORMULA:
                is_default = stream[offset + 6 : offset + 14] in DEFAULT_RESULTS
                formulas.append(Formula(row_index, column_index, "default" if is_default else "other"))
    row_indices = sorted(set(row_indices_by_offset.values()))
    new_indices = {index: new_index for new_index, index in enumerate(row_indices)}
    for offset, row_index in row_indices_by_offset.items():
        struct.pack_into("<H", stream, offset, new_indices[row_index])
    return _SheetRecords(compaction=Compaction(row_indices=row_indices), formulas=formulas)
