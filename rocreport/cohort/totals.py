"""Detection of summary rows and repeated header rows, which would otherwise be counted as participants."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

import numpy as np

from rocreport.cohort.column_checks import format_column_setting, get_column_config
from rocreport.cohort.decimal_marks import detect_count_decimal_mark, get_default_mark
from rocreport.cohort.labels import Labels
from rocreport.cohort.numbers import parse_numbers
from rocreport.common.diagnostics import Diagnostic, raise_diagnostics
from rocreport.common.messages import quote_value
from rocreport.common.text import fold_text, normalize_whitespace
from rocreport.config.data import DataConfig, ReferenceColumnConfig
from rocreport.config.index_test import IndexTestConfig
from rocreport.readers.sheet import CELL_SEPARATOR, Column, Sheet, locate_rows
from rocreport.stats.estimate import Array

SUMMARY_WORD = r"(?:grand |sub-?)?(?:total[se]?|totaal|sum|summe|somme|gesamt|mean|average|median)"
SUMMARY_LABEL_PATTERN = re.compile(rf"{SUMMARY_WORD}\b(.{{0,30}})|(.{{1,30}}) {SUMMARY_WORD}")
SUMMARY_STEMS = ("tota", "sum", "somme", "gesamt", "mean", "average", "median")
# These can also be names or initials, so they are summary labels only in a column of identifiers or numbers.
SHORT_SUMMARY_LABEL_PATTERN = re.compile(r"(all|n|sd|min|max|minimum|maximum|count):?")
# The words that can accompany a summary word. With any other, as in "Total hip replacement", a text is a category.
QUALIFIER_PATTERN = re.compile(
    r"(?:[\W\d]|\b(?:n|sd|iqr|of|for|all|overall|column|count|number|sample|group|cohort|"
    r"(?:case|control|patient|participant|subject|score|value)s?)\b)*"
)
IDENTIFIER_PATTERN = re.compile(r"\s*(?:[^\s\d]*\d\S*|\D+ \d+)\s*")

TRAILING_ROW_COUNT = 20
SAMPLE_ROW_COUNT = 20
MIN_SUMMARIZED_ROW_COUNT = 3
MAX_REPORTED_ROW_COUNT = 5
REMOVAL_HINT = "Delete the row, or list its number under data.skip_rows."

type Finding = tuple[int, str, str]  # a row index, the evidence, and the hint


def reject_total_rows(
    sheet: Sheet,
    reference_labels: Labels | None,
    data: DataConfig,
    reference: ReferenceColumnConfig,
    tests: Sequence[IndexTestConfig],
    declared_levels: Collection[str] = (),
) -> None:
    """`reference_labels` is None for a table with data.case_count and data.control_count."""
    score_column = sheet.columns[tests[0].column]
    _reject_repeated_headers(sheet, score_column, reference_labels.column if reference_labels else None, data)
    if reference_labels:
        has_diagnosis = _find_diagnosed_rows(reference_labels, reference)
    else:
        has_diagnosis = np.zeros(len(sheet.row_numbers), bool)
    counts = _parse_counts(sheet, data)
    if counts is None:
        findings = list(_find_score_totals(sheet, score_column, reference_labels, has_diagnosis))
    else:
        findings = list(_find_count_totals(counts, score_column, reference_labels, has_diagnosis))

    diagnoses = [*reference.positive, *reference.negative, *reference.inconclusive, *reference.exclude]
    declared_values = [*diagnoses, *declared_levels, *(level for test in tests for level in test.levels or ())]
    for column in {
        column.number: column for column in [sheet.first_column, *sheet.columns.values()] if column
    }.values():
        valid_keys = set(map(fold_text, [*declared_values, *get_column_config(sheet, column, data).valid]))
        for index, label in _find_summary_labels(column, has_diagnosis, counts, valid_keys):
            hint = f"{REMOVAL_HINT} If it is data, add {format_column_setting(column, 'valid', label)}."
            findings.append((index, quote_value(label), hint))
    raise_diagnostics(
        Diagnostic(
            code="totals-row",
            message=f"this is probably a totals row or a second heading ({evidence}).",
            hint=hint,
            location=locate_rows(sheet.location, [sheet.row_numbers[index]]),
        )
        for index, evidence, hint in sorted({item[0]: item for item in findings}.values())[:MAX_REPORTED_ROW_COUNT]
    )


def _reject_repeated_headers(
    sheet: Sheet, score_column: Column, reference_column: Column | None, data: DataConfig
) -> None:
    columns = [reference_column or sheet.columns[data.case_count or ""], score_column]
    if all(column.name in column.joined_text for column in columns):
        is_header = np.logical_and.reduce(
            [[normalize_whitespace(text) == column.name for text in column.list_texts()] for column in columns]
        )
        raise_diagnostics(
            Diagnostic(
                code="repeated-header",
                message="the header row occurs again, so two tables were joined or the data were pasted in twice.",
                hint="Delete this row, and the rows below it if they are a copy.",
                location=locate_rows(sheet.location, [row_number]),
            )
            for row_number in sheet.row_numbers[is_header][:MAX_REPORTED_ROW_COUNT]
        )


def _find_diagnosed_rows(labels: Labels, reference: ReferenceColumnConfig) -> Array:
    """Without reference.negative, the most frequent unlisted value counts as a diagnosis if it repeats."""
    is_listed = labels.match_values(
        [*reference.positive, *reference.negative, *reference.inconclusive, *reference.exclude]
    )
    frequencies = np.bincount(labels.text_indices[~is_listed & ~labels.find_missing_rows([])], minlength=1)
    if reference.negative or frequencies.max() < 2:
        return is_listed
    return is_listed | (labels.text_indices == frequencies.argmax())


def _parse_counts(sheet: Sheet, data: DataConfig) -> Array | None:
    """Return an array of shape (rows, count columns) with 0 for an invalid cell, or None without counts."""
    columns = [sheet.columns[name] for name in (data.count, data.case_count, data.control_count) if name]
    arrays = [
        parse_numbers(column, detect_count_decimal_mark(column) or get_default_mark(sheet)).values for column in columns
    ]
    return np.nan_to_num(np.column_stack(arrays)).clip(0, 1e100) if arrays else None


def _find_summary_labels(
    column: Column, has_diagnosis: Array, counts: Array | None, valid_keys: set[str]
) -> Iterator[tuple[int, str]]:
    """Yield the row index and the text of labels such as "Total". `valid_keys` are folded texts that are data."""
    joined_text = column.joined_text
    first_cells = [cell for cell in joined_text[:2000].split(CELL_SEPARATOR)[:SAMPLE_ROW_COUNT] if cell.strip()]
    first_cells = [cell for cell in first_cells if not SUMMARY_LABEL_PATTERN.fullmatch(fold_text(cell))]
    has_numbers = column.numbers is not None and not np.isnan(column.numbers[:SAMPLE_ROW_COUNT]).all()
    # Repeated codes, such as T1 and T2, are categories, unlike identifiers and numbers.
    is_identifying = (
        (bool(first_cells) or has_numbers)
        and all(map(IDENTIFIER_PATTERN.fullmatch, first_cells[:2]))
        and (2 * len(set(first_cells)) >= len(first_cells) or not any(map(str.isalpha, "".join(first_cells[:2]))))
    )
    if is_identifying:
        last_cells = joined_text[-2000:].split(CELL_SEPARATOR)[-TRAILING_ROW_COUNT:]
        for index, cell in enumerate(last_cells, len(has_diagnosis) - len(last_cells)):
            if SHORT_SUMMARY_LABEL_PATTERN.fullmatch(key := fold_text(cell)) and key not in valid_keys:
                yield index, normalize_whitespace(cell)
    # Each stem has an "a" or an "m", and the search for one character is much faster than lower().
    if not any(letter in joined_text for letter in "aAmM") or not any(
        map(joined_text.lower().__contains__, SUMMARY_STEMS)
    ):
        return
    texts, text_indices = column.encode_cells()
    keys = list(map(fold_text, texts))
    group_keys = valid_keys.union(keys)
    frequencies = np.bincount(text_indices)
    diagnosed_frequencies = np.bincount(text_indices, has_diagnosis)
    for text_index, key in enumerate(keys):
        if key in valid_keys or not (match := SUMMARY_LABEL_PATTERN.fullmatch(key)):
            continue
        qualifier = (match[1] or match[2] or "").strip(" :()")
        is_plain = qualifier in group_keys or QUALIFIER_PATTERN.fullmatch(qualifier)
        # A text that also occurs in a participant's row, such as "Total" for a type of gastrectomy, is data.
        is_summary = is_identifying or (is_plain and not diagnosed_frequencies[text_index])
        if counts is not None and is_plain and frequencies[text_index] > 1:
            has_text = text_indices == text_index
            is_summary = is_summary or np.array_equal(counts[has_text].sum(axis=0), counts[~has_text].sum(axis=0))
        if is_summary:
            label = normalize_whitespace(texts[text_index])
            row_indices = np.flatnonzero(text_indices == text_index)[:MAX_REPORTED_ROW_COUNT].tolist()
            yield from ((index, label) for index in row_indices)


def _find_score_totals(
    sheet: Sheet, score_column: Column, reference_labels: Labels | None, has_diagnosis: Array
) -> Iterator[Finding]:
    """Yield the trailing rows without a diagnosis whose score is the sum or the mean of the scores above."""
    if has_diagnosis[-1] or not reference_labels:
        return
    scores = parse_numbers(score_column, get_default_mark(sheet)).values
    is_blank = reference_labels.match_values([""])
    first_column = sheet.first_column
    first_cells = first_column.list_texts() if first_column and first_column.number != score_column.number else []
    is_reference_first = first_column and first_column.number == reference_labels.column.number
    for index in range(len(scores) - 1, max(len(scores) - TRAILING_ROW_COUNT, 0), -1):
        if has_diagnosis[index]:
            break
        score, other_scores = scores[index], scores[:index][~np.isnan(scores[:index])]
        if np.isnan(score) or np.count_nonzero(other_scores) < MIN_SUMMARIZED_ROW_COUNT:
            continue
        decimal_count = max(0, -int(Decimal(f"{score:.12g}").as_tuple().exponent))
        tolerance = 0.5 * 10.0**-decimal_count if decimal_count else 0
        # A participant can have the mean score, so a mean also needs a blank identifier or excess decimals.
        is_unlabeled = bool(first_cells) and not first_cells[index].strip()
        if is_reference_first:
            is_unlabeled = is_unlabeled and decimal_count > 1 and index == len(scores) - 1
        elif is_unlabeled:
            is_unlabeled = all(map(str.strip, first_cells[:index][:SAMPLE_ROW_COUNT]))
        has_excess_decimals = decimal_count > 0 and np.array_equal(other_scores.round(decimal_count - 1), other_scores)
        is_mean = (is_unlabeled or has_excess_decimals) and np.isclose(other_scores.mean(), score, 1e-9, tolerance)
        is_sum = np.isclose(other_scores.sum(), score, atol=0) and not other_scores.min() <= score <= other_scores.max()
        if (is_mean or is_sum) and (is_blank[index] or index == len(scores) - 1):
            hint = f"{REMOVAL_HINT} If it is a participant, move it to the top of the table."
            yield index, "its value is the sum or the mean of other rows", hint


def _find_count_totals(
    counts: Array, score_column: Column, reference_labels: Labels | None, has_diagnosis: Array
) -> Iterator[Finding]:
    """Yield the rows with a blank score whose counts are the sums over the table, or over their diagnosis."""
    is_blank = Labels.from_column(score_column).match_values([""])
    blank_indices = np.flatnonzero(is_blank & counts.any(axis=1))[-TRAILING_ROW_COUNT:].tolist()

    def is_total(index: int, is_in_group: Array, min_row_count: int) -> bool:
        """A total can include or omit the other rows with a blank score."""
        is_other = is_in_group & (np.arange(len(counts)) != index)
        return any(
            np.count_nonzero(counts[is_summed].any(axis=1)) >= min_row_count
            and np.array_equal(counts[is_summed].sum(axis=0), counts[index])
            for is_summed in (is_other, is_other & ~is_blank)
        )

    all_rows = np.ones(len(counts), bool)
    min_row_count = MIN_SUMMARIZED_ROW_COUNT if reference_labels else 2
    indices = [
        index for index in blank_indices if not has_diagnosis[index] and is_total(index, all_rows, min_row_count)
    ]
    if reference_labels and blank_indices:
        _, groups = reference_labels.group_rows(has_diagnosis)
        subtotal_indices = [
            index for index in blank_indices if has_diagnosis[index] and is_total(index, groups == groups[index], 2)
        ]
        # One equal sum can be a coincidence. A table with subtotals has one for each diagnosis with several rows.
        row_counts = np.bincount(groups[has_diagnosis & ~is_blank & counts.any(axis=1)])
        if set(np.flatnonzero(row_counts > 1).tolist()) <= set(groups[subtotal_indices].tolist()):
            indices += subtotal_indices
    hint = f"{REMOVAL_HINT} If it counts participants without a score, write NA as their score."
    yield from ((index, "its count is the sum of other rows", hint) for index in indices)
