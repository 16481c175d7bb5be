"""Detection of files whose content is not a format that can be read, whatever their suffix says."""

import codecs
import re
from pathlib import Path

from rocreport.common.text_files import create_file_error

SAMPLE_SIZE = 4096
WORKBOOK_SUFFIXES = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")

RESAVE_HINT = "Open it in Excel or LibreOffice, and save it as .xlsx or CSV. If it has no table, download it again."
# In order of precedence: a pattern for the start of the file, the name of the format, and the hint.
FORMATS = (
    (r"(mime-version|from|content-type):.*multipart/related", "a web archive (MHTML)", RESAVE_HINT),
    (r"<.*<(\w+:)?workbook\s", "an XML Spreadsheet 2003 document", RESAVE_HINT),
    (r"(<[?!].*)?<(!doctype html|html|head|meta|body|style|table|div)[\s>]", "a web page (HTML)", RESAVE_HINT),
    (r"<[?!][-\w]|<[a-z][^<>]*>\s*<\w", "an XML document", RESAVE_HINT),
    (r"%pdf-", "a PDF document", "Export the data as .xlsx or CSV."),
)


def reject_disguised_file(path: Path) -> None:
    """Call this for a file without a workbook's signature, before it is read as delimited text."""
    with path.open("rb") as file:
        sample = file.read(SAMPLE_SIZE)
    is_utf16 = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = sample.decode("utf_16" if is_utf16 else "utf_8_sig", "replace").lstrip()
    for pattern, format_name, hint in FORMATS:
        if re.match(pattern, text, re.IGNORECASE | re.DOTALL):
            message = f"the file is {format_name}, not a workbook or delimited text."
            raise create_file_error(path, "invalid-file-format", message, hint)
    # In UTF-16 without a byte order mark, a NUL byte is half of a character.
    if path.suffix.lower() in WORKBOOK_SUFFIXES and "\0\0\0" in text:
        message = "the file is neither a workbook nor text, so it is probably damaged."
        raise create_file_error(path, "invalid-file-format", message, "Download, copy or export it again.")
