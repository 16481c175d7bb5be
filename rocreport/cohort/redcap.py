"""REDCap exports, in which one record has a row for each event and for each repeat of an instrument."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, create_column_error, reject_cells
from rocreport.common.text import fold_text
from rocreport.config.data import DataConfig, ReferenceColumnConfig
from rocreport.config.index_test import IndexTestConfig
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array

# Keys in Sheet.columns. A name in a config cannot contain NUL.
RECORD, EVENT, INSTRUMENT, INSTANCE = REDCAP_KEYS = ("\0record", "\0event", "\0instrument", "\0instance")

# Matches a raw name or a label, also with the dots that R substitutes for spaces.
HEADING_PATTERN = re.compile(r"(?:redcap_)?(?:(event)[ ._]name|repeat[ ._](instrument|instance))")
MAX_EVENT_COLUMN_INDEX = 2  # after the record id and R's row names
BLANK_TEXTS = frozenset({"", "na", "nan", "<na>", "."})


def find_redcap_columns(headings: Sequence[str]) -> dict[str, int]:
    """Return the indices of REDCap's structural columns. The record id is the column before them."""
    indices: dict[str, int] = {}
    for index, heading in enumerate(map(fold_text, headings)):
        # "Event Name" alone is also an ordinary heading, so it counts only at REDCap's position.
        if (match := HEADING_PATTERN.fullmatch(heading)) and (
            match[2]
            or heading.startswith("redcap_")
            or (heading == "event name" and 0 < index <= MAX_EVENT_COLUMN_INDEX)
        ):
            indices.setdefault(f"\0{match[1] or match[2]}", index)
    if (first_index := min(indices.values(), default=0)) and headings[first_index - 1]:
        indices[RECORD] = first_index - 1
    return indices


def select_participant_rows(
    sheet: Sheet, data: DataConfig, reference: ReferenceColumnConfig, tests: Sequence[IndexTestConfig]
) -> Sheet:
    """Remove the columns of `find_redcap_columns`, and each record's further rows that have no result."""
    structure = {key: sheet.columns[key] for key in REDCAP_KEYS if key in sheet.columns}
    if not structure:
        return sheet
    sheet = replace(sheet, columns={name: column for name, column in sheet.columns.items() if name not in structure})
    if data.count or data.case_count or not reference.column:
        return sheet
    results = [
        (sheet.columns[reference.column], [*reference.positive, *reference.negative, *reference.inconclusive]),
        *(
            (
                sheet.columns[test.column],
                [*(test.levels or ()), *test.inconclusive, *test.below_limit, *test.above_limit],
            )
            for test in tests
        ),
    ]
    has_result = np.logical_or.reduce([_find_filled_rows(column, values) for column, values in results])
    is_repeat = np.zeros_like(has_result)
    for key in (INSTRUMENT, INSTANCE):
        if key in structure:
            is_repeat |= _find_filled_rows(structure[key])

    record_column = sheet.columns[data.id] if data.id else structure.get(RECORD)
    if record_column and record_column.number not in {column.number for column, _ in results}:
        is_kept = _select_record_rows(sheet, record_column, has_result, is_repeat, data)
    else:
        _reject_unidentified_repeats(sheet, structure, has_result, data)
        is_kept = has_result | ~is_repeat
    if is_kept.all() or not is_kept.any():
        return sheet
    _reject_discarded_columns(sheet, is_kept)
    layout = replace(sheet.layout, redcap_rows=tuple(sheet.row_numbers[~is_kept].tolist()))
    return replace(sheet.select_rows(is_kept), layout=layout)


def _find_filled_rows(column: Column, declared_values: Iterable[str] = ()) -> Array:
    blank_texts = BLANK_TEXTS - set(filter(None, map(fold_text, declared_values)))
    texts, text_indices = column.encode_cells()
    return np.array([text.strip().lower() not in blank_texts for text in texts])[text_indices]


def _select_record_rows(sheet: Sheet, column: Column, has_result: Array, is_repeat: Array, data: DataConfig) -> Array:
    """Return the mask of the rows with a result, and of one row for each record without any result."""
    record_indices = column.encode_cells()[1]
    has_record = _find_filled_rows(column)
    result_counts = np.bincount(record_indices, has_result & has_record)[record_indices]
    if not data.cluster:
        fault = CellFault(
            code="repeated-record",
            predicate="is a REDCap record with a score or a diagnosis in several rows, which are not independent.",
            hint=f"Under `data`, set `id: {column.name}` and `collapse: only` to combine each record's rows, or "
            "`collapse: {keep: first, order: COLUMN}` if a value is repeated. To use one event, set `select`; `join` "
            f"adds columns from another event. To analyze every event or repeat, set `cluster: {column.name}`.",
        )
        reject_cells(sheet, column, has_result & (result_counts > 1), fault)
    order = np.argsort(is_repeat, kind="stable")
    is_main_row = np.zeros_like(has_result)
    is_main_row[order[np.unique(record_indices[order], return_index=True)[1]]] = True
    return has_result | np.where(has_record, is_main_row & (result_counts == 0), ~is_repeat)


def _reject_unidentified_repeats(
    sheet: Sheet, structure: dict[str, Column], has_result: Array, data: DataConfig
) -> None:
    """Without a record id, results from several events or repeats may belong to one participant."""
    for column in structure.values() if not data.cluster else ():
        if column is not structure.get(RECORD) and len(np.unique(column.encode_cells()[1][has_result])) > 1:
            message = "rows of several REDCap events or repeats have results, so a participant may have several rows."
            hint = "Keep the record id in the file, and name that column in data.id."
            raise create_column_error(column, "repeated-record", message, hint)


def _reject_discarded_columns(sheet: Sheet, is_kept: Array) -> None:
    for column in sheet.columns.values():
        is_filled = _find_filled_rows(column)
        if is_filled.any() and not is_filled[is_kept].any():
            message = "this column has values only in REDCap rows that have neither a score nor a diagnosis."
            hint = "Under `data`, set `id` to the record id and `collapse: only`, which combines each record's rows."
            raise create_column_error(column, "split-record", message, hint)
