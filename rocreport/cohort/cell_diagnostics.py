"""Diagnostics for invalid cells and columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, raise_diagnostics
from rocreport.common.messages import quote_value
from rocreport.common.text import normalize_whitespace
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array

MAX_QUOTED_VALUE_COUNT = 5


@dataclass(frozen=True, kw_only=True)
class CellFault:
    code: str
    predicate: str  # the message after the quoted cell value, such as "is not a number."
    hint: str
    key_path: KeyPath = ()


def diagnose_cells(
    sheet: Sheet, column: Column, row_mask: Array, classify_cell: Callable[[str], CellFault]
) -> list[Diagnostic]:
    """Return a diagnostic for each of the first distinct values in `row_mask`, and one that counts the others."""
    if not row_mask.any():
        return []
    texts, text_indices = column.encode_cells()
    invalid_indices = list(dict.fromkeys(text_indices[row_mask].tolist()))
    quoted_indices, omitted_indices = invalid_indices[:MAX_QUOTED_VALUE_COUNT], invalid_indices[MAX_QUOTED_VALUE_COUNT:]
    diagnostics = []
    for index in quoted_indices:
        text = normalize_whitespace(texts[index])
        fault = classify_cell(text)
        diagnostics.append(
            Diagnostic(
                code=fault.code,
                message=f"{quote_value(text)} {fault.predicate}",
                hint=fault.hint,
                key_path=fault.key_path,
                location=sheet.locate_cells(column, row_mask & (text_indices == index)),
            )
        )
    if omitted_indices:
        fault = classify_cell(normalize_whitespace(texts[omitted_indices[0]]))
        subject = "1 more value is" if len(omitted_indices) == 1 else f"{len(omitted_indices):,} more values are"
        diagnostics.append(
            Diagnostic(
                code=fault.code,
                message=f"{subject} invalid.",
                key_path=fault.key_path,
                location=sheet.locate_cells(column, row_mask & ~np.isin(text_indices, quoted_indices)),
            )
        )
    return diagnostics


def reject_cells(sheet: Sheet, column: Column, row_mask: Array, fault: CellFault) -> None:
    """Raise InputError if `row_mask` selects any row."""
    raise_diagnostics(diagnose_cells(sheet, column, row_mask, lambda _: fault))


def create_column_error(column: Column, code: str, message: str, hint: str, key_path: KeyPath = ()) -> InputError:
    return InputError(Diagnostic(code=code, message=message, hint=hint, key_path=key_path, location=column.location))
