"""Structured errors and warnings about a user's input, and the exceptions that carry them."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from rocreport.common.messages import format_list, quote_value

MAX_SHOWN_DIAGNOSTICS = 25

type KeyPath = tuple[str | int, ...]


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, kw_only=True)
class SourceLocation:
    """A position in a text file (`line`) or in a data file (`sheet`, `rows` and `column`)."""

    file: str
    line: int | None = None
    sheet: str | None = None
    rows: tuple[int, ...] = ()
    omitted_row_count: int = 0  # affected rows that are not in `rows`
    column: str | None = None

    def __str__(self) -> str:
        parts = [self.file]
        if self.line is not None:
            parts.append(f"line {self.line}")
        if self.sheet is not None:
            parts.append(f"sheet {quote_value(self.sheet)}")
        if self.rows:
            omitted = f" and {self.omitted_row_count:,} more" if self.omitted_row_count else ""
            parts.append(f"{'rows' if len(self.rows) > 1 else 'row'} {format_list(self.rows)}{omitted}")
        if self.column is not None:
            parts.append(f"column {quote_value(self.column)}")
        return ", ".join(parts)


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """`message` states the fault and `hint` the fix. Programs use `code`; nothing parses the text."""

    code: str
    message: str
    hint: str = ""
    severity: Severity = Severity.ERROR
    key_path: KeyPath = ()
    location: SourceLocation | None = None

    @property
    def text(self) -> str:
        return f"{self.message} {self.hint}".rstrip()

    def __str__(self) -> str:
        prefix = ", ".join(filter(None, [str(self.location or ""), format_key_path(self.key_path)]))
        return f"{prefix}: {self.text}" if prefix else self.text


def create_warning(code: str, message: str, hint: str = "") -> Diagnostic:
    return Diagnostic(code=code, message=message, hint=hint, severity=Severity.WARNING)


def format_key_path(key_path: KeyPath) -> str:
    """Format as in tests[1].column. List indices are printed from 1."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in key_path).removeprefix(".")


class DiagnosticError(Exception):
    """A failure that is not a bug, so it is reported without a traceback."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*dict.fromkeys(diagnostics))

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self.args

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(map(str, self.diagnostics))

    def __str__(self) -> str:
        lines = list(self.problems[:MAX_SHOWN_DIAGNOSTICS])
        if (omitted_count := len(self.diagnostics) - len(lines)) > 0:
            lines.append(f"... and {omitted_count} more.")
        return "\n".join(lines)


class InputError(DiagnosticError, ValueError):
    """The config, the data or a user's template is invalid."""


class OutputError(DiagnosticError, RuntimeError):
    """The input is valid, but this computer could not produce an output."""


class InvalidValueError(ValueError):
    """Raised by a parser that does not know where its value came from. The caller adds the location."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message} {hint}".rstrip())
        self.message, self.hint = message, hint


def raise_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    """Raise InputError unless `diagnostics` is empty."""
    if collected := list(diagnostics):
        raise InputError(*collected)


@contextlib.contextmanager
def capture_diagnostics(diagnostics: list[Diagnostic]) -> Iterator[None]:
    """Append an InputError's diagnostics and continue, so that one run reports every fault of a stage."""
    try:
        yield
    except InputError as error:
        diagnostics.extend(error.diagnostics)
