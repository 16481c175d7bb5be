"""Grouping columns that contain numbers: division at `breaks`, and rejection of an undivided measurement."""

import re
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rocreport.cohort.cell_diagnostics import create_column_error
from rocreport.cohort.column_checks import diagnose_number_codes, list_missing_codes
from rocreport.cohort.labels import Labels
from rocreport.cohort.missing_code_detection import STRONG_CODES, find_undeclared_codes
from rocreport.cohort.model import Variable
from rocreport.cohort.numbers import read_numbers
from rocreport.cohort.requests import ColumnRequest
from rocreport.cohort.scores import Scores, read_scores
from rocreport.cohort.variables import MAX_INFERRED_CATEGORY_COUNT
from rocreport.common.diagnostics import Diagnostic, InputError, InvalidValueError, raise_diagnostics
from rocreport.common.text import fold_text, format_number
from rocreport.config.data import DataConfig
from rocreport.config.index_test import IndexTestConfig
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array

SITE_NAME_PATTERN = re.compile(
    r"\b(study ?)?(site|cent(er|re|ro)|zentrum|clinic|hospital|practice|ward|lab(oratory)?|school|region|country|"
    r"reader|rater)s?( ?(id|no|nr|num(ber)?|code))?$"
)
AGE_NAME_PATTERN = re.compile(r"\b(age|âge|alter|edad|idade|leeftijd|years|yrs|months|weeks|days)\b(?! (gr|band|cat))")
UNBOUNDED_RANGE = (-sys.float_info.max, sys.float_info.max)
MIN_NUMBERING_DENSITY = 0.75  # the proportion of 1..max that occurs, which allows for sites without participants


def reject_measurement(sheet: Sheet, request: ColumnRequest, data: DataConfig) -> None:
    """Raise InputError if each value of a measurement, such as each year of age, would become a group."""
    column = sheet.columns[request.column]
    names = [" ".join(re.findall(r"[^\W\d_]+", fold_text(name))) for name in (column.name, request.name or "")]
    is_age = any(map(AGE_NAME_PATTERN.search, names))
    is_site = request.column == data.cluster or (not is_age and any(map(SITE_NAME_PATTERN.search, names)))
    if request.levels or is_site:
        return
    labels = Labels.from_column(column)
    text_indices = np.unique(labels.text_indices[~labels.find_missing_rows(data.missing)])
    keys = {labels.keys[index] for index in text_indices.tolist()} - column.value_labels.keys()
    values = np.array(sorted(float(key) for key in keys if re.fullmatch(r"-?\d+(\.\d+)?", key)))
    values = values[~find_undeclared_codes(values, codes=STRONG_CODES)]
    if len(values) <= MAX_INFERRED_CATEGORY_COUNT or (_is_numbering(values) and not is_age):
        return
    raise create_column_error(
        column,
        "continuous-subgroup",
        f"the column has {len(values):,} different numbers, from {format_number(values[0])} to "
        f"{format_number(values[-1])}, and each would become a group.",
        f"Divide it with `breaks`, chosen without regard to the results: `{{column: {request.column}, breaks: [X]}}` "
        "compares values under X with X or more. If the numbers are codes of groups, list them under `levels`.",
        request.key_path,
    )


def _is_numbering(values: Array) -> bool:
    return bool(values[0] in (0, 1) and not (values % 1).any() and len(values) >= MIN_NUMBERING_DENSITY * values[-1])


def read_intervals(sheet: Sheet, request: ColumnRequest, data: DataConfig) -> Variable:
    """Return each row's interval. A value that equals a break belongs to the interval above it."""
    column, key_path = sheet.columns[request.column], (*request.key_path, "breaks")
    scores = _read_measurement(sheet, request, data)
    if scores.scale.levels:
        message = "the column contains categories, not numbers."
        raise create_column_error(column, "invalid-break", message, "Remove `breaks`.", key_path)
    texts = [format_number(value) for value in request.breaks]
    for text in texts:
        try:
            scores.scale.parse_cutoff(text)
        except InvalidValueError:
            limits = " or ".join(limit.text for limit in scores.scale.limits)
            message = f"values given as {limits} could lie on either side of the break {text}."
            hint = "Use a break inside the recorded range, or give the exact values."
            raise create_column_error(column, "invalid-break", message, hint, key_path) from None
    level_indices = np.where(np.isnan(scores.values), -1, np.searchsorted(request.breaks, scores.values, "right"))
    levels = [f"<{texts[0]}", *(f"{low} to <{high}" for low, high in pairwise(texts)), f"≥{texts[-1]}"]
    for index, level in enumerate(levels):
        if index not in level_indices:
            hint = "Check `breaks` against the values of the column and their unit."
            raise create_column_error(column, "level-not-found", f"no row has a value {level}.", hint, key_path)
    return Variable(values=level_indices, levels=levels)


def _read_measurement(sheet: Sheet, request: ColumnRequest, data: DataConfig) -> Scores:
    """Read the column as a score, except that data.columns declares its missing-value codes and valid values."""
    column = sheet.columns[request.column]
    data = data.model_copy(update={"missing": tuple(list_missing_codes(sheet, column, data))})
    numbers = read_numbers(sheet, column, data.decimal, allow_percent=request.unit == "%")
    raise_diagnostics(diagnose_number_codes(sheet, numbers, ~numbers.find_missing_rows(data.missing), data))
    # With a range, read_scores does not repeat that check.
    test = IndexTestConfig(column=request.column, direction="higher", unit=request.unit, range=UNBOUNDED_RANGE)
    try:
        return read_scores(sheet, test, request.key_path, data, np.ones(len(sheet.row_numbers)))
    except InputError as error:
        raise InputError(*map(_replace_hint, error.diagnostics)) from None


def _replace_hint(diagnostic: Diagnostic) -> Diagnostic:
    """The hints of read_scores name the keys of a test."""
    if diagnostic.hint and diagnostic.code in ("invalid-number", "infinite-score", "unspecified-limit"):
        hint = (
            "`breaks` needs a number, or a limit such as <0.5 or >=90. If the value is unknown, add it to this "
            "column's `missing` in data.columns."
        )
        return replace(diagnostic, hint=hint)
    return replace(diagnostic, hint=diagnostic.hint.replace("this test", "this subgroup"))
