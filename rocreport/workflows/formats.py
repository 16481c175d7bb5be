"""The formats that a build can write."""

from collections.abc import Iterable

from rocreport.common.diagnostics import Diagnostic, raise_diagnostics
from rocreport.common.messages import quote_value, suggest_match

DOCUMENT_FORMATS = ("html", "pdf", "docx")


def parse_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    """Return the document formats among `formats`. "json" adds nothing, since results.json is always written."""
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    raise_diagnostics(_create_format_error(name) for name in names if name not in (*DOCUMENT_FORMATS, "json"))
    return tuple(name for name in DOCUMENT_FORMATS if name in names)


def _create_format_error(name: str) -> Diagnostic:
    suggestion = suggest_match("docx" if name == "word" else name, DOCUMENT_FORMATS)
    return Diagnostic(
        code="unknown-format",
        message=f"{quote_value(name)} is not a format.{suggestion}",
        hint="Use html, pdf, docx or json, separated by commas.",
    )
