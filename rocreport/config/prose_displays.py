"""Extraction of the tables and images from the author's Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from rocreport.common.checksums import compute_checksum
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import quote_value
from rocreport.config.author_displays import AuthorDisplay, normalize_display_name

NAME_ATTRIBUTE = r"\s*(?:\{#(?P<name>[\w-]+)\})?"
CAPTION = re.compile(rf"Table: (?P<title>.*?){NAME_ATTRIBUTE}")
NOTE = re.compile(r"([*_]*)Notes?(?:[.:]\1|\1[.:]) (?P<note>.+)")
URL = re.compile(r"[a-z][a-z\d+.-]+:|//", re.IGNORECASE)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Accept every scheme, so that an image with a file: or data: URL is reported."""
        return True


def extract_displays(text: str, base_directory: Path, config_directory: Path) -> tuple[AuthorDisplay, ...]:
    """Image paths are relative to `base_directory`, and must resolve to a file under `config_directory`."""
    parser = _Parser("commonmark", {"html": False}).enable("table").disable(["code", "fence", "lheading", "reference"])
    lines = text.split("\n")
    displays = list(_iter_displays(parser.parse(text), lines, base_directory, config_directory))
    return tuple(_attach_captions(displays, lines))


def _iter_displays(
    tokens: Sequence[Token], lines: Sequence[str], base_directory: Path, config_directory: Path
) -> Iterator[AuthorDisplay]:
    for block, token in pairwise(tokens):
        if block.type == "table_open":
            yield _parse_table(block, lines)
        elif token.type == "inline" and any(child.type == "image" for child in token.children or ()):
            yield _parse_image(block, token, base_directory, config_directory)


def _parse_table(block: Token, lines: Sequence[str]) -> AuthorDisplay:
    assert block.map
    start, end = block.map
    if block.level:
        raise InvalidValueError(
            f"the table {quote_value(lines[start].strip())} is inside a list or a quotation.",
            "Put a blank line before it, and do not indent it.",
        )
    # Markdown would read a line of text that directly follows the table as a further row.
    table_lines = [*lines[start : start + 2], *takewhile(lambda line: "|" in line, lines[start + 2 : end])]
    header, _, *rows = map(_split_row, table_lines)
    for row, line in zip(rows, table_lines[2:], strict=True):
        if any(row[len(header) :]):
            raise InvalidValueError(
                f"the table row {quote_value(line.strip())} has {len(row)} cells, but its header has {len(header)}.",
                r"Add the missing heading, or write \| for a vertical bar inside a cell.",
            )
    return AuthorDisplay(
        kind="table",
        name=f"unnamed-{compute_checksum(repr([start, lines]).encode())[:8]}",
        rows=(header, *(row[: len(header)] for row in rows)),
        lines=range(start, start + len(table_lines)),
    )


def _split_row(line: str) -> tuple[str, ...]:
    cells = escapedSplit(line.strip())
    return tuple(cell.strip() for cell in cells[not cells[0] : len(cells) - (not cells[-1])])


def _parse_image(block: Token, inline: Token, base_directory: Path, config_directory: Path) -> AuthorDisplay:
    image, *siblings = inline.children or []
    attribute = re.fullmatch(NAME_ATTRIBUTE, "".join(token.content for token in siblings))
    if block.type != "paragraph_open" or block.level or image.type != "image" or not attribute:
        raise InvalidValueError(
            f"the image in {quote_value(inline.content)} is not a paragraph of its own.",
            "Put a blank line before and after it, outside any list, quotation or table.",
        )
    assert block.map
    path_text = unquote(str(image.attrs["src"])).replace("\\", "/")
    hint = "Copy the image to the config's directory or a subdirectory, and write its relative path."
    if URL.match(path_text):
        raise InvalidValueError(f"the image {quote_value(path_text)} is a URL.", hint)
    if not (path := (base_directory / path_text).resolve()).is_relative_to(config_directory.resolve()):
        raise InvalidValueError(f"the image {quote_value(path_text)} is outside the config's directory.", hint)
    if not (alt := " ".join("".join(token.content or " " for token in image.children or ()).split())):
        raise InvalidValueError(
            f"the image {quote_value(path_text)} has no alt text.",
            'Write ![What the image shows](file.png "The title").',
        )
    return AuthorDisplay(
        kind="figure",
        name=normalize_display_name(attribute["name"] or Path(path_text).stem),
        title=str(image.attrs.get("title") or image.content),
        alt=alt,
        file=path,
        lines=range(*block.map),
    )


def _attach_captions(displays: Sequence[AuthorDisplay], lines: Sequence[str]) -> Iterator[AuthorDisplay]:
    """A table takes the `Table:` paragraph before it, or else the one after it. A `Note:` paragraph comes last."""
    previous_end = 0
    for index, display in enumerate(displays):
        start, end = display.lines.start, display.lines.stop
        next_start = displays[index + 1].lines.start if index + 1 < len(displays) else len(lines)
        if display.kind == "table":
            preceding_lines, preceding_count = _read_paragraph(lines[previous_end:start][::-1])
            following_lines, following_count = _read_paragraph(lines[end:next_start])
            if caption := CAPTION.fullmatch(" ".join(reversed(preceding_lines))):
                start -= preceding_count
            elif caption := CAPTION.fullmatch(" ".join(following_lines)):
                end += following_count
            if caption:
                name = normalize_display_name(caption["name"] or display.name)
                display = replace(display, title=caption["title"], name=name)
        following_lines, following_count = _read_paragraph(lines[end:next_start])
        if note := NOTE.fullmatch(" ".join(following_lines)):
            display, end = replace(display, note=note["note"]), end + following_count
        previous_end = end
        yield replace(display, lines=range(start, end))


def _read_paragraph(lines: Sequence[str]) -> tuple[list[str], int]:
    """Return the first run of non-blank lines, and the number of lines up to its end."""
    blank_count = len(list(takewhile(lambda line: not line.strip(), lines)))
    paragraph = [line.strip() for line in takewhile(str.strip, lines[blank_count:])]
    return paragraph, blank_count + len(paragraph)
