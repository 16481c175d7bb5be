"""Construction of a Sheet from a source that stores typed columns and has no header row."""

import numpy as np

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.readers.sheet import Column, Layout, Sheet


def build_typed_sheet(location: SourceLocation, format_name: str, columns: dict[str, Column]) -> Sheet:
    row_count = max((len(column.numbers) for column in columns.values() if column.numbers is not None), default=0)
    if not row_count:
        message = "there are no data rows."
        raise InputError(Diagnostic(code="no-rows", message=message, hint="Add the data.", location=location))
    row_numbers = np.arange(1, row_count + 1)
    return Sheet(location=location, layout=Layout(format=format_name), columns=columns, row_numbers=row_numbers)
