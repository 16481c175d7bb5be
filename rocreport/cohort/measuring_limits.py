"""Ranking of the results beyond a measuring limit, in scores and in numeric characteristics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocreport.cohort.labels import NA_MARKERS, normalize_label, resolve_label_key
from rocreport.cohort.numbers import Numbers
from rocreport.cohort.scale import UNSTATED_LIMIT_MAGNITUDE, Limit
from rocreport.common.diagnostics import Diagnostic
from rocreport.common.messages import quote_value
from rocreport.common.text import format_number
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class CensoredRows:
    limit: Limit
    row_mask: Array


def find_censored_rows(
    numbers: Numbers,
    is_excluded: Array,
    participant_counts: Array,
    below_limit: Sequence[str] = (),
    above_limit: Sequence[str] = (),
) -> list[CensoredRows]:
    """Return the innermost lower and upper limit. `below_limit` and `above_limit` are the test's config values."""
    censored_values = {
        text: censored_value
        for text, row_indices in numbers.nonnumeric_rows.items()
        if not is_excluded[row_indices[0]] and (censored_value := numbers.parse_censored_value(text))
    }
    groups = []
    for operators, inward_sign, codes, opposite_codes in (
        ("<≤", 1, below_limit, above_limit),
        (">≥", -1, above_limit, below_limit),
    ):
        # The config overrides a cell's operator: "<20" copies can be above the limit of a Ct.
        is_opposite = numbers.match_values(opposite_codes)
        texts = [
            text
            for text, (operator, _) in censored_values.items()
            if operator in operators and not is_opposite[numbers.nonnumeric_rows[text][0]]
        ]
        has_stated_limit = numbers.match_texts(texts)
        observed_codes = [code for code in codes if (numbers.match_values([code]) & ~has_stated_limit).any()]
        if not texts and not observed_codes:
            continue
        # At equal values, the inclusive operator is the inner one, and it sorts after the strict one.
        _, operator, value = max(
            ((inward_sign * value, operator, value) for operator, value in map(censored_values.__getitem__, texts)),
            default=(0, operators[0], -inward_sign * UNSTATED_LIMIT_MAGNITUDE),
        )
        row_mask = has_stated_limit | numbers.match_values(observed_codes)
        limit = Limit(operator=operator, value=value, participant_count=int(participant_counts[row_mask].sum()))
        if observed_codes:
            limit = _add_codes(limit, numbers, observed_codes)
        groups.append(CensoredRows(limit=limit, row_mask=row_mask))
    return groups


def merge_row_masks(groups: Sequence[CensoredRows], row_count: int) -> Array:
    return np.logical_or.reduce([np.zeros(row_count, bool), *(group.row_mask for group in groups)])


def rank_censored_rows(
    sheet: Sheet, numbers: Numbers, groups: Sequence[CensoredRows], values: Array
) -> list[Diagnostic]:
    """Set each censored row of `values` to its limit's score, in place. Return the conflicts with other values."""
    diagnostics: list[Diagnostic] = []
    for group in groups:
        diagnostics += _diagnose_conflict(sheet, numbers, group, values)
        values[group.row_mask] = group.limit.score
    return diagnostics


def _add_codes(limit: Limit, numbers: Numbers, codes: Sequence[str]) -> Limit:
    """A code such as 0 or N/A does not name the results, because it would be misread in a table."""
    column = numbers.column
    names = tuple(dict.fromkeys(column.value_labels.get(resolve_label_key(code, column), code) for code in codes))
    words = (name for name in names if name.lstrip("<>≤≥= ")[:1].isalpha() and normalize_label(name) not in NA_MARKERS)
    return replace(limit, codes=names, name=next(words, "below limit" if limit.is_lower else "above limit"))


def _diagnose_conflict(sheet: Sheet, numbers: Numbers, group: CensoredRows, values: Array) -> Iterator[Diagnostic]:
    limit = group.limit
    is_conflict = values < limit.value if limit.is_lower else values > limit.value
    if limit.operator in "≤≥":
        is_conflict |= values == limit.value
    if is_conflict.any():
        index = is_conflict.argmax()
        yield Diagnostic(
            code="unrankable-limit",
            message=f"{quote_value(limit.text)} cannot be ranked against the measured value "
            f"{format_number(values[index])} in row {sheet.get_row_numbers(numbers.column)[index]}.",
            hint=f"Write every value beyond this limit as {limit.text}, or give the measured values.",
            location=sheet.locate_cells(numbers.column, group.row_mask),
        )
