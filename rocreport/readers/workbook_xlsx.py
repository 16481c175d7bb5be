"""Loading of .xlsx worksheets. Their XML is scanned with regular expressions, since parsing it is too slow."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from functools import cache, partial
from pathlib import Path
from string import ascii_uppercase
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from rocreport.readers.formulas import format_column_name
from rocreport.readers.workbook_layout import (
    Compaction,
    Formula,
    FormulaResult,
    MergedRange,
    Worksheet,
    find_percent_format_ids,
    plan_compaction,
)

BLOCK_SIZE = 1 << 22
WORKBOOK_MEMBER = "xl/workbook.xml"
STYLES_MEMBER = "xl/styles.xml"
RELATIONSHIPS_MEMBER = "xl/_rels/workbook.xml.rels"

# Captures the number of a row with content, or the column name of a cell with content. Columns A to Z are not
# captured but always kept, which keeps the scan fast.
POSITION_PATTERN = re.compile(rb' r="(\d++|[A-Z]{2,3}+)\d*+"[^>/]*+>')
REFERENCE_PATTERN = re.compile(rb' r="([A-Z]*)(\d+)"(?=[^>/]*+>)')
# Calamine would parse the sheet a second time to find these.
MERGED_RANGE_PATTERN = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
DIMENSION_PATTERN = re.compile(rb"<(?:\w+:)?dimension [^>]*/>")
TEXT_TYPE_PATTERN = re.compile(rb' t="(?:str|inlineStr)"')
STYLED_CELL_TEMPLATE = rb' r="(%s)(\d+)"[^>]*? s="(?:%s)"'
FORMULA_TEMPLATE = (
    rb' r="(%s)(\d+)"([^>/]*+)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*+</[^>]*+>)'
    rb"\s*(<(?:\w+:)?(?:v|is)\b[^>]*+>([^<]*+))?"
)


class XlsxFile:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        with path.open("rb") as file:
            self.workbook = CalamineWorkbook.from_filelike(file)
        self._members = members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        root = ElementTree.fromstring(archive.read(members[WORKBOOK_MEMBER]))
        self._requests_calculation = any(
            element.get("fullCalcOnLoad") in ("1", "true") for element in root.iterfind("{*}calcPr")
        )
        targets = {
            element.get("Id"): element.get("Target", "")
            for element in ElementTree.fromstring(archive.read(members[RELATIONSHIPS_MEMBER]))
        }
        self._member_names = {
            element.get("name"): "xl/" + targets.get(value, "").removeprefix("/").removeprefix("xl/")
            for element in root.iterfind("{*}sheets/{*}sheet")
            for attribute, value in element.items()
            if attribute.endswith("}id")
        }

    def load_worksheet(self, name: str) -> Worksheet:
        member_name = self._members[self._member_names[name].lower()]
        positions = {letter.encode() for letter in ascii_uppercase}
        merged_ranges: list[MergedRange] = []
        has_formulas = False
        for block in self._iter_blocks(member_name):
            positions.update(POSITION_PATTERN.findall(block))
            merged_ranges += [
                ((int(top) - 1, _parse_column_index(left)), (int(bottom) - 1, _parse_column_index(right)))
                for left, top, right, bottom in MERGED_RANGE_PATTERN.findall(block)
            ]
            has_formulas = has_formulas or b"</f>" in block or b":f>" in block
        row_indices = [int(position) - 1 for position in positions if position.isdigit()]
        column_indices = [_parse_column_index(position) for position in positions if position.isalpha()]
        compaction = plan_compaction(self._path, name, row_indices, column_indices)
        workbook = self._open_compacted(member_name, compaction) if compaction else self.workbook
        return Worksheet(
            cells=workbook.get_sheet_by_name(name, load_merged_cells=False),
            compaction=compaction or Compaction(),
            merged_ranges=merged_ranges,
            iter_formulas=partial(self._iter_formulas, member_name) if has_formulas else lambda _: (),
            iter_percent_cells=partial(self._iter_percent_cells, member_name),
            requests_calculation=self._requests_calculation,
        )

    def _iter_blocks(self, member_name: str) -> Iterator[bytes]:
        """Yield the member's XML in blocks that end with a row."""
        remainder = b""
        with self._archive.open(member_name) as file:
            while block := file.read(BLOCK_SIZE):
                head, row_end, remainder = (remainder + block).rpartition(b"row>")
                yield head + row_end
        yield remainder

    def _iter_formulas(self, member_name: str, column_indices: Collection[int] | None) -> Iterator[Formula]:
        names = "[A-Z]+" if column_indices is None else "|".join(map(format_column_name, column_indices))
        pattern = re.compile(FORMULA_TEMPLATE % names.encode())
        for block in self._iter_blocks(member_name):
            for column_name, row_number, attributes, result_element, result in pattern.findall(block):
                # Only a text result can be empty.
                is_stored = result or (result_element and TEXT_TYPE_PATTERN.search(attributes))
                kind: FormulaResult = "absent" if not is_stored else "default" if result == b"0" else "other"
                yield Formula(int(row_number) - 1, _parse_column_index(column_name), kind)

    def _iter_percent_cells(self, member_name: str, column_indices: Collection[int]) -> Iterator[tuple[int, int]]:
        if not (style_indices := self._list_percent_styles()):
            return
        names = "|".join(map(format_column_name, column_indices))
        pattern = re.compile(STYLED_CELL_TEMPLATE % (names.encode(), "|".join(map(str, style_indices)).encode()))
        for block in self._iter_blocks(member_name):
            for column_name, row_number in pattern.findall(block):
                yield int(row_number) - 1, _parse_column_index(column_name)

    def _list_percent_styles(self) -> list[int]:
        if STYLES_MEMBER not in self._members:
            return []
        root = ElementTree.fromstring(self._archive.read(self._members[STYLES_MEMBER]))
        formats = root.iterfind("{*}numFmts/{*}numFmt")
        percent_ids = find_percent_format_ids(
            {int(item.attrib["numFmtId"]): item.attrib["formatCode"] for item in formats}
        )
        styles = root.iterfind("{*}cellXfs/{*}xf")
        return [index for index, style in enumerate(styles) if int(style.get("numFmtId", 0)) in percent_ids]

    def _open_compacted(self, member_name: str, compaction: Compaction) -> CalamineWorkbook:
        """Open a copy that has only this worksheet, with its rows and columns renumbered."""
        row_numbers = {index + 1: number for number, index in enumerate(compaction.row_indices or (), 1)}
        column_names = {b"": b""} | {
            format_column_name(index).encode(): format_column_name(new_index).encode()
            for new_index, index in enumerate(compaction.column_indices or ())
        }

        def renumber_reference(match: re.Match[bytes]) -> bytes:
            return b' r="%s%d"' % (column_names[match[1]], row_numbers[int(match[2])])

        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as copy:
            for name in self._archive.namelist():
                if "worksheets/" not in name.lower() and name != member_name:
                    copy.writestr(name, self._archive.read(name))
            with copy.open(member_name, "w") as file:
                for block in self._iter_blocks(member_name):
                    file.write(REFERENCE_PATTERN.sub(renumber_reference, DIMENSION_PATTERN.sub(b"", block)))
        buffer.seek(0)
        return CalamineWorkbook.from_filelike(buffer)


@cache
def _parse_column_index(name: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(name))) - 1
