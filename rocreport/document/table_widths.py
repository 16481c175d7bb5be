"""Column widths and a font size with which a table fits the page, for both PDF and Word."""

import unicodedata
from functools import lru_cache

from lxml import etree

from rocreport.common.html_tree import Element

TEXT_WIDTH_POINTS = 450  # of A4, the narrower page, within 1 in. margins

MAX_FONT_SIZE_POINTS = 10.5

PADDING_EMS = 0.9

MAX_UNBROKEN_WORD_EMS = 11  # a longer one may break

MAX_PREFERRED_WIDTH_EMS = 26

MAX_LINE_COUNT = 3  # in a cell, unless it would then be wider than the longest word


def fit_table(table: Element) -> None:
    """Numbers never wrap, so they set the minimum widths. The remaining width goes to text that would wrap."""
    if table.find("colgroup") is not None:
        return
    rows = table.xpath("./*/tr|./tr")
    column_count = max((sum(_get_colspan(cell) for cell in row) for row in rows), default=0)
    min_widths, preferred_widths = [1.0] * column_count, [1.0] * column_count
    for row in rows:
        column_index = 0
        for cell in row:
            span = _get_colspan(cell)
            if span < column_count or column_count == 1:
                lines = _split_lines(cell)
                line_width = max(map(_estimate_width_ems, lines))
                word_width = max(_estimate_width_ems(word) for line in lines for word in line.split(" "))
                word_width = max(word_width, line_width / MAX_LINE_COUNT)
                wraps = cell.tag == "th" or "text" in cell.classes
                for column in range(column_index, column_index + span):
                    min_widths[column] = max(
                        min_widths[column], (min(word_width, MAX_UNBROKEN_WORD_EMS) if wraps else line_width) / span
                    )
                    preferred_widths[column] = max(
                        preferred_widths[column], min_widths[column], min(line_width, MAX_PREFERRED_WIDTH_EMS) / span
                    )
            column_index += span
    min_total = sum(min_widths) + PADDING_EMS * column_count
    font_size = min(MAX_FONT_SIZE_POINTS, int(2 * TEXT_WIDTH_POINTS / max(min_total, 1)) / 2)
    remaining_width, requested_width = (
        TEXT_WIDTH_POINTS / font_size - min_total,
        sum(preferred_widths) - sum(min_widths),
    )
    scale = min(1, remaining_width / requested_width) if requested_width else 0
    widths = [
        low + (high - low) * scale + PADDING_EMS + (remaining_width - requested_width * scale) / column_count
        for low, high in zip(min_widths, preferred_widths, strict=True)
    ]
    group = table.makeelement("colgroup")
    for width in widths:
        etree.SubElement(group, "col", style=f"width:{100 * width / sum(widths):.2f}%")
    table.insert(0, group)
    table.set("style", f"--size:{font_size:g}pt")


def _get_colspan(cell: Element) -> int:
    return int(cell.get("colspan", 1))


def _split_lines(cell: Element) -> list[str]:
    return "".join(part if isinstance(part, str) else "\n" for part in cell.xpath(".//text()|.//br")).split("\n")


@lru_cache(maxsize=4096)
def _estimate_width_ems(text: str) -> float:
    """Return the approximate width in a Times typeface."""

    def get_width(character: str) -> float:
        if character in " \xa0.,:;'ijlft/()[]-":
            return 0.3
        if character in "%—∞MWm" or unicodedata.east_asian_width(character) in "WF":
            return 0.95
        return 0.5 if character.isdigit() or character.islower() else 0.72

    return sum(map(get_width, text))
