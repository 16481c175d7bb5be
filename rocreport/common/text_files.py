"""Access checks and encoding detection for the files that a user supplies."""

import codecs
import contextlib
import re
from pathlib import Path

lazy from chardet import detect

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.common.messages import suggest_match

# Each further Latin code page, such as cp1250, makes the detection of cp1252 less accurate.
DETECTED_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1253", "gb18030", "cp932", "cp949")
# Two non-ASCII bytes that start a word, a kana's lead byte, or a byte that cp1252 does not define.
NON_LATIN_WORD_PATTERN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2}|[\x81-\x83\x8d\x8f\x90\x9d]")


def read_text(path: Path, max_bytes: int) -> str:
    check_file(path, max_bytes)
    try:
        return path.read_text(detect_encoding(path.read_bytes(), path)).removeprefix("\ufeff")
    except UnicodeError:
        raise create_encoding_error(path) from None


def check_file(path: Path, max_bytes: int) -> None:
    """Raise InputError unless `path` is a readable file of at most `max_bytes`."""
    try:
        if path.is_dir():
            raise create_file_error(path, "not-a-file", "this path is a directory.", "Give the path of a file.")
        if not path.is_file():
            sibling_names = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
            message = f"the file does not exist.{suggest_match(path.name, sibling_names)}"
            raise create_file_error(path, "file-not-found", message, "Check the file name and the directory.")
        with path.open("rb"):
            byte_count = path.stat().st_size
    except OSError as error:
        raise create_file_error(
            path,
            "unreadable-file",
            f"the file cannot be read ({error.strerror}).",
            "Close it in other programs, and check its read permission.",
        ) from None
    if byte_count > max_bytes:
        message = f"the file size is {byte_count / 1e6:,.1f} MB; the limit is {max_bytes / 1e6:,.0f} MB."
        raise create_file_error(path, "file-too-large", message, "Use a smaller file.")


def detect_encoding(content: bytes, path: Path) -> str:
    """Return the codec name. Valid UTF-8 needs no detector, whose import and models take about 0.1 s."""
    if b"\0" not in content:  # UTF-16 text has NULs
        with contextlib.suppress(UnicodeError):
            content.decode()
            return "utf-8"
        # In a table, the detector often mistakes a few accents or unit signs for another script.
        if not NON_LATIN_WORD_PATTERN.search(content):
            return "cp1252"
        # The detector's models expect prose, so repeated and ASCII cells reduce its accuracy.
        cells = dict.fromkeys(re.split(rb"[,;\t\r\n]", content))
        content = b" ".join(cell for cell in cells if not cell.isascii())
    result = detect(content, include_encodings=DETECTED_ENCODINGS, compat_names=False)
    if result["encoding"] is None:
        raise create_encoding_error(path)
    return codecs.lookup(result["encoding"]).name


def format_encoding(encoding: str) -> str:
    """Return the IANA or Windows name of a Python codec, which iconv also accepts."""
    name = encoding.upper().replace("_", "-").removesuffix("-SIG")
    name = re.sub(r"^CP(?=125)", "Windows-", name).replace("ISO8859", "ISO-8859")
    return re.sub(r"-(?=[LB]E$)", "", name).replace("MAC-ROMAN", "MACINTOSH")


def create_encoding_error(path: Path, declared_encoding: str | None = None) -> InputError:
    if declared_encoding:
        message = f"the file is not text in {format_encoding(declared_encoding)}."
        return create_file_error(path, "wrong-encoding", message, "Correct data.encoding, or remove it.")
    message = "the file is not text, or its encoding cannot be detected."
    hint = "Save it as plain text in UTF-8. For a data file, you can set data.encoding instead."
    return create_file_error(path, "unsupported-encoding", message, hint)


def create_file_error(path: Path, code: str, message: str, hint: str) -> InputError:
    return InputError(Diagnostic(code=code, message=message, hint=hint, location=SourceLocation(file=str(path))))
