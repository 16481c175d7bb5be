"""Detection of the row names that R's write.table writes without a heading."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.readers.data_cells import DataCellMatcher
from rocreport.readers.options import ReadOptions
from rocreport.readers.sheet import RequestedColumns, Row

IDENTIFIER_HEADING_PATTERN = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z](ID|Id)")
MAX_UNDECLARED_LABEL_COUNT = 2  # the controls' label and a missing-value marker


def detect_row_names(
    location: SourceLocation,
    headings: Sequence[str],
    rows: Sequence[Row],
    text: str,
    delimiter: str,
    requested_columns: RequestedColumns,
    options: ReadOptions,
) -> bool:
    """Return whether `rows` start with a row name. `text` is their source, including the header row.

    A surplus field can also be a trailing delimiter, a column without a heading or an unquoted decimal comma.
    """
    long_rows = [row for row in rows if len(row) == len(headings) + 1 and row[0]]
    names = [str(row[0]) for row in long_rows]
    if len(long_rows) <= sum(len(row) == len(headings) for row in rows) or not _are_distinct(long_rows, 0):
        return False
    is_quoted = len(re.findall(r'(?:^|[\r\n])"', text)) > len(long_rows)
    is_counter = all(re.fullmatch(r"\d{1,9}", name) for name in names) and all(
        int(first) < int(second) for first, second in pairwise(names)
    )
    if not (is_quoted or is_counter):
        return False

    unshifted = DataCellMatcher(headings, long_rows, requested_columns, options)
    shifted = DataCellMatcher(headings, [row[1:] for row in long_rows], requested_columns, options)
    fits_unshifted, fits_shifted = _has_declared_labels(unshifted, options), _has_declared_labels(shifted, options)
    if IDENTIFIER_HEADING_PATTERN.fullmatch(headings[0]) and not _are_distinct(long_rows, 1):
        fits_shifted = False
    if shifted.list_sample_cells(len(headings) - 1):
        if is_quoted:
            return fits_shifted or not fits_unshifted
        return delimiter != "," and fits_shifted and not (fits_unshifted and options.declared_labels)

    # The last field is always empty, so both alignments have the right number of fields.
    if not fits_shifted or (requested_columns and len(headings) - 1 in shifted.used_indices):
        return False
    has_unquoted_numbers = re.search(rf"{re.escape(delimiter)}-?\d", text)
    if not fits_unshifted or (is_quoted and is_counter and has_unquoted_numbers):
        return True
    if not options.declared_labels or _count_undeclared_labels(shifted, options) > MAX_UNDECLARED_LABEL_COUNT:
        return False
    raise InputError(
        Diagnostic(
            code="wrong-field-count",
            message="each row has one more field than the header row: either a row name, or an empty last field.",
            hint="If the first field is a row name, as R writes it, add a heading at the start of the header row. "
            "Otherwise add one at the end.",
            location=location,
        )
    )


def _are_distinct(rows: Sequence[Row], index: int) -> bool:
    return len({row[index] for row in rows}) == len(rows)


def _list_label_keys(matcher: DataCellMatcher, options: ReadOptions) -> list[tuple[set[str], set[str]]]:
    """Return the observed and the declared keys of each column that has declared labels."""
    normalize_label = options.normalize_label
    return [
        (set(map(normalize_label, set(matcher.list_sample_cells(index)))), set(map(normalize_label, labels)))
        for index in matcher.used_indices
        if (labels := matcher.get_declared_labels(index))
    ]


def _has_declared_labels(matcher: DataCellMatcher, options: ReadOptions) -> bool:
    return all(observed & declared for observed, declared in _list_label_keys(matcher, options))


def _count_undeclared_labels(matcher: DataCellMatcher, options: ReadOptions) -> int:
    codes = set(map(options.normalize_label, options.declared_codes))
    return sum(len(observed - declared - codes) for observed, declared in _list_label_keys(matcher, options))
