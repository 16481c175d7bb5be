"""Classification of rows as cases and controls, from the reference standard's column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, create_column_error, reject_cells
from rocreport.cohort.control_inference import can_infer_controls, may_mean_no_result
from rocreport.cohort.file_declarations import check_unlabeled_tags
from rocreport.cohort.labels import NA_MARKERS, Labels, normalize_label, normalize_labels
from rocreport.common.diagnostics import KeyPath, format_key_path
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.config.data import DataConfig, ReferenceColumnConfig
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array

MAX_INSPECTED_VALUE_COUNT = 100


@dataclass(frozen=True, kw_only=True)
class Diagnoses:
    is_case: Array
    is_control: Array
    is_inconclusive: Array


def read_diagnoses(
    sheet: Sheet,
    labels: Labels,
    reference: ReferenceColumnConfig,
    key_path: KeyPath,
    data: DataConfig,
    inconclusive_as: str,
) -> Diagnoses:
    """`key_path` locates `reference` in the config. Without `negative`, see `can_infer_controls`."""
    column = labels.column
    check_unlabeled_tags(sheet, column, reference.inconclusive, [*data.missing, *reference.missing], key_path)
    is_case, is_control = labels.match_values(reference.positive), labels.match_values(reference.negative)
    is_inconclusive = labels.match_values(reference.inconclusive)
    is_missing = find_missing_diagnoses(labels, reference, data)
    conflict_fault = CellFault(
        code="conflicting-reference-value",
        predicate="is listed under more than one of `positive`, `negative` and `inconclusive`.",
        hint="List it under only one.",
        key_path=key_path,
    )
    reject_cells(sheet, column, is_case.astype(int) + is_control + is_inconclusive > 1, conflict_fault)
    is_case, is_control = is_case & ~is_missing, is_control & ~is_missing
    observed_names, _ = labels.group_rows(~is_missing)
    check_values_occur(column, (*key_path, "positive"), reference.positive, is_case, observed_names)
    check_values_occur(column, (*key_path, "negative"), reference.negative, is_control, observed_names)

    is_unlisted = ~(is_case | is_control | is_inconclusive | is_missing)
    if not reference.negative:
        are_blanks_declared = "" in (*reference.positive, *reference.inconclusive, *reference.missing, *data.missing)
        blank_row_count = 0 if are_blanks_declared else int(labels.match_values([""]).sum())
        is_control = _infer_control_rows(labels, key_path, is_case, is_unlisted, blank_row_count)
    unlisted_fault = CellFault(
        code="unknown-reference-value",
        predicate=f"is a third diagnosis; the values are {format_list(map(quote_value, observed_names))}.",
        hint=f"Correct it, or list each value under {format_key_path((*key_path, 'positive'))}, negative, "
        "inconclusive, missing or exclude.",
    )
    reject_cells(sheet, column, is_unlisted & ~is_control, unlisted_fault)
    if inconclusive_as == "positive":
        is_case |= is_inconclusive
    elif inconclusive_as == "negative":
        is_control |= is_inconclusive
    return Diagnoses(is_case=is_case, is_control=is_control, is_inconclusive=is_inconclusive)


def declare_blanks_missing(reference: ReferenceColumnConfig) -> ReferenceColumnConfig:
    """Under partial verification, blank cells are the unverified participants, and often the majority."""
    return reference.model_copy(update={"missing": (*reference.missing, "")})


def find_missing_diagnoses(labels: Labels, reference: ReferenceColumnConfig, data: DataConfig) -> Array:
    """A value that `reference` lists as a result is not a missing-value code."""
    result_keys = normalize_labels([*reference.positive, *reference.negative, *reference.inconclusive])
    missing_codes = [*(() if labels.column.is_computed else data.missing), *reference.missing, *NA_MARKERS]
    is_missing = labels.find_missing_rows(
        [code for code in missing_codes if normalize_label(code) not in result_keys], result_keys
    )
    if "" in reference.negative:  # only the cases are marked, and the controls are blank
        is_missing &= ~labels.match_values([""])
    return is_missing


def check_values_occur(
    column: Column, key_path: KeyPath, values: Sequence[str], row_mask: Array, observed_names: Sequence[str]
) -> None:
    if values and not row_mask.any():
        message = f"no row has the value {format_list(map(quote_value, values))}."
        if observed_names:
            message += suggest_match(values[0], observed_names)
            hint = f"Use one of {format_list(map(quote_value, observed_names))}."
        else:
            hint = "The column is empty. Check the column name and the data."
        raise create_column_error(column, "reference-value-not-found", message, hint, key_path)


def _infer_control_rows(
    labels: Labels, key_path: KeyPath, is_case: Array, is_unlisted: Array, blank_row_count: int
) -> Array:
    """Return the mask of the unlisted value that marks the controls. The caller rejects any other unlisted value."""
    negative_key, missing_key = (format_key_path((*key_path, key)) for key in ("negative", "missing"))
    positive_names, _ = labels.group_rows(is_case)
    unlisted_names, group_indices = labels.group_rows(is_unlisted)
    blank_hint = f' If the blank cells mark the controls, set {negative_key} to "".' if blank_row_count else ""
    if not unlisted_names:
        message = f"every participant with a result is positive ({format_list(map(quote_value, positive_names))})."
        hint = f"Add participants without the condition.{blank_hint}"
        raise create_column_error(labels.column, "no-controls", message, hint)
    row_counts = np.bincount(group_indices[is_unlisted])
    indices = np.argsort(-row_counts, kind="stable")[:MAX_INSPECTED_VALUE_COUNT].tolist()
    for index in indices:
        if can_infer_controls(unlisted_names[index], positive_names, int(row_counts[index]), blank_row_count):
            return group_indices == index
    name = unlisted_names[indices[0]]
    if may_mean_no_result(name, positive_names):
        code, reason = "undeclared-missing-code", "it may mean that there is no diagnosis"
    else:
        code, reason = "ambiguous-controls", f"the blank cells ({blank_row_count:,}) could also be the controls"
    raise create_column_error(
        labels.column,
        code,
        f"{quote_value(name)} is not assumed to mark the controls, because {reason}.",
        f"If it means that the condition is absent, list it under {negative_key}. Otherwise list it under "
        f"{missing_key} (not assessed) or inconclusive (assessed without a result).{blank_hint}",
    )
