"""A pass over the bytes of a text file, which rejects markup and enforces the size limits before any parsing."""

from dataclasses import dataclass
from pathlib import Path

from rocreport.common.diagnostics import SourceLocation
from rocreport.readers.headings import HEADER_SEARCH_ROW_COUNT
from rocreport.readers.size_checks import check_line_length, check_row_count

BLOCK_SIZE = 1 << 20
NON_ASCII_BYTES = bytes(range(0x80, 0x100))


@dataclass(frozen=True, kw_only=True)
class TextScan:
    encoding_sample: bytes  # from the first block that is not ASCII, or else the first block
    has_backslash: bool


def scan_text_file(path: Path) -> TextScan:
    location = SourceLocation(file=str(path))
    sample, sample_offset, line_count, line_length, has_backslash = b"", 0, 0, 0, False
    with path.open("rb") as file:
        while block := file.read(BLOCK_SIZE):
            if not sample or (sample.isascii() and not block.isascii()):
                sample, sample_offset = block, file.tell()
            has_backslash = has_backslash or b"\\" in block
            line_count += block.count(b"\n") or block.count(b"\r")
            check_row_count(location, line_count - HEADER_SEARCH_ROW_COUNT)
            line_ends = [index for index in (block.find(b"\n"), block.find(b"\r")) if index >= 0]
            line_length += min(line_ends, default=len(block))
            check_line_length(location, line_length)
            if line_ends:
                line_length = len(block) - 1 - max(block.rfind(b"\n"), block.rfind(b"\r"))
        if b"\0" not in sample:  # a UTF-16 block has NULs, and is aligned
            # The block can end inside a multibyte character.
            file.seek(sample_offset)
            remainder = file.read(BLOCK_SIZE)
            sample += remainder[: len(remainder) - len(remainder.lstrip(NON_ASCII_BYTES)) + 1]
    return TextScan(encoding_sample=sample, has_backslash=has_backslash)
