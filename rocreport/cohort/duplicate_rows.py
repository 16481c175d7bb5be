"""Detection of a block of rows that was pasted into a file more than once.

Identical rows are normal if the columns have few distinct values, so each test compares them with what chance gives.
"""

import contextlib
import math
import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from rocreport.cohort.model import Cohort
from rocreport.common.diagnostics import Diagnostic, InputError
from rocreport.common.messages import quote_value
from rocreport.readers.sheet import Column, Sheet, locate_rows
from rocreport.stats.estimate import Array

MIN_EVIDENCE = math.log(1e5)  # the negative logarithm of the probability by chance
MIN_DIRECT_EVIDENCE = math.log(1e4)  # for a test that does not search among positions
MAX_COPY_COUNT = 3  # a block that occurs more often is a design, such as a dilution series
MIN_DISTINCT_ROW_COUNT = 6
MIN_TABLE_ROW_COUNT = 4
ANCHOR_COUNT = 20  # a block of two anchor intervals, a tenth of the file, always contains an anchor's window
MIN_WINDOW_LENGTH, MAX_WINDOW_LENGTH = 3, 64
MAX_SMALL_ROW_COUNT, MAX_SMALL_BYTES = 20_000, 2_000_000
NEIGHBOR_OFFSETS = (-4, -3, -2, -1, 2, 3, 4, 5)  # from the first of two tied rows, in score order
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

ID_HEADING_PATTERN = re.compile(
    r"(?i)(.*[\W_]|pat|pt|[ps]|subj|study|case|record|patient|subject|participant|sample)?(id|no|nr|number|code|name)\.?"
    r"|record|patient|subject|participant|mrn"
)


def reject_pasted_rows(cohort: Cohort, read_all_columns: Callable[[], Sheet]) -> None:
    """Raise InputError if rows that are identical in every column are too many or too regular for chance.

    The unused columns are read only if the parsed values suggest a copy, or if the file is small.
    """
    sheet, data = cohort.sheet, cohort.data
    if data.allow_duplicate_rows or (data.id and not data.cluster):  # check_identifiers has accepted the ids
        return
    result_keys = _hash_rows(_iter_results(cohort))
    keys = _hash_rows([result_keys, *_iter_other_values(cohort)])
    frequencies = _count_keys(keys)
    if frequencies.max() == 1 or not (_is_small(cohort) or _has_copy(cohort, keys, frequencies)):
        return
    if sheet.first_column and len(sheet.first_column.encode_cells()[0]) == len(keys):
        return
    columns = list(filter(None, [sheet.first_column, *sheet.columns.values()]))
    with contextlib.suppress(InputError):  # a fault in an unused column does not stop the build
        full_sheet = read_all_columns()
        is_selected = np.isin(full_sheet.row_numbers, sheet.row_numbers)
        if is_selected.sum() == len(keys):
            columns = list((full_sheet if is_selected.all() else full_sheet.select_rows(is_selected)).columns.values())
    columns = list({column.number: column for column in columns}.values())
    keys = _hash_rows(column.encode_cells()[1] for column in columns)
    frequencies = _count_keys(keys)
    id_column = _find_repeated_id_column(cohort, columns, result_keys, frequencies)
    if id_column or _has_copy(cohort, keys, frequencies):
        raise InputError(_create_diagnostic(cohort, keys, id_column))


def _is_small(cohort: Cohort) -> bool:
    """Return whether a second read, of every column, takes negligible time."""
    file = None if cohort.sheet.layout.format == "frame" else cohort.data.file
    return len(cohort.sheet.row_numbers) <= MAX_SMALL_ROW_COUNT and not (file and file.stat().st_size > MAX_SMALL_BYTES)


def _iter_results(cohort: Cohort) -> Iterator[Array]:
    row_count = len(cohort.sheet.row_numbers)
    yield from (cohort.design.is_case[:row_count], cohort.design.is_control[:row_count])
    yield from (scores.values[:row_count] for scores in cohort.scores)


def _iter_other_values(cohort: Cohort) -> Iterator[Array]:
    row_count, design = len(cohort.sheet.row_numbers), cohort.design
    yield from design.counts.reshape(-1, row_count)
    yield from (values[:row_count] for values in (design.weights, design.clusters) if values is not None)


def _hash_rows(arrays: Iterable[Array]) -> Array:
    """Return a 64-bit key for each row. `arrays` has at least one item."""
    keys = np.zeros(1, np.uint64)
    for values in arrays:
        keys = keys ^ (values.view(np.uint64) if values.itemsize == keys.itemsize else values.astype(np.uint64))
        for _ in range(2):
            keys ^= keys >> 32
            keys *= HASH_MULTIPLIER
    return keys


def _count_keys(keys: Array) -> Array:
    return np.unique(keys, return_counts=True)[1]


def _has_copy(cohort: Cohort, keys: Array, frequencies: Array) -> bool:
    design, distinct_count = cohort.design, len(frequencies)
    if frequencies.max() == 1:
        return False
    if _has_repeated_block(keys):
        return True
    # By chance, a frequency is even with a probability below 1/2, and a multiple of 3 with one below 0.35.
    is_multiple = np.gcd.reduce(frequencies) in range(2, MAX_COPY_COUNT + 1)
    is_whole_copy = is_multiple and distinct_count * math.log(2) >= MIN_EVIDENCE
    if design.clusters is not None:
        # A participant's two eyes can give identical rows, so pairs are evidence only in larger clusters.
        distinct_per_cluster = distinct_count / (design.clusters.max() + 1)
        if distinct_per_cluster <= 2:
            return bool(is_whole_copy and distinct_per_cluster > 1)
    if cohort.data.count or cohort.data.case_count:
        has_varied_counts = len(np.unique(design.counts)) >= MIN_TABLE_ROW_COUNT - 1
        if is_multiple and distinct_count >= MIN_TABLE_ROW_COUNT and has_varied_counts:
            return True
        return bool(is_whole_copy)
    if is_whole_copy or _compute_pair_evidence(frequencies) >= MIN_EVIDENCE:
        return True
    is_continuous = design.clusters is None and 2 * distinct_count > len(keys)
    return is_continuous and _compute_tie_evidence(cohort.scores[0].values, design.is_case, keys) >= MIN_DIRECT_EVIDENCE


def _compute_tie_evidence(scores: Array, is_case: Array, keys: Array) -> float:
    """Return the log likelihood ratio for two rows with a tied score being identical more often than chance allows.

    Independent rows with a tied score differ in diagnosis about as often as rows with adjacent scores do.
    """
    order = np.argsort(scores)
    is_tied = np.r_[False, scores[order[1:]] == scores[order[:-1]], False]
    starts = np.flatnonzero(is_tied[1:-1] & ~is_tied[:-2] & ~is_tied[2:])  # of the ties between exactly two rows
    starts = starts[(starts + min(NEIGHBOR_OFFSETS) >= 0) & (starts + max(NEIGHBOR_OFFSETS) < len(order))]
    is_case, keys = is_case[order], keys[order]
    tie_count = np.count_nonzero(keys[starts] != keys[starts + 1])
    neighbor_count = sum(np.count_nonzero(is_case[starts] != is_case[starts + offset]) for offset in NEIGHBOR_OFFSETS)
    observed = np.array([tie_count, neighbor_count])
    expected = observed.sum() * np.array([1, len(NEIGHBOR_OFFSETS)]) / (1 + len(NEIGHBOR_OFFSETS))
    return _compute_log_likelihood_ratio(observed, expected) if tie_count < expected[0] else 0


def _compute_log_likelihood_ratio(observed: Array, expected: Array) -> float:
    is_observed = observed > 0
    return float(observed[is_observed] @ np.log(observed[is_observed] / expected[is_observed]))


def _compute_pair_evidence(frequencies: Array) -> float:
    """Return the log likelihood ratio for an excess of rows that occur exactly twice, which sorting cannot hide.

    For independent rows from any distribution, the frequencies are a Poisson mixture. The expected numbers of rows that
    occur once, twice and three times then satisfy 2 m2² ≤ 3 m1 m3.
    """
    observed = np.array([np.count_nonzero(frequencies == frequency) for frequency in (1, 2, 3)])
    singles, pairs, triples = observed.tolist()
    if 2 * pairs**2 <= 3 * singles * triples:
        return 0
    # The constrained maximum likelihood is on the boundary, at observed + shift × (1, -2, 1).
    shift = np.roots([5, -8 * pairs - 3 * (singles + triples), 2 * pairs**2 - 3 * singles * triples]).real.min()
    return _compute_log_likelihood_ratio(observed, observed + shift * np.array([1, -2, 1]))


def _has_repeated_block(keys: Array) -> bool:
    """Return whether a tenth of the rows or more occur again in the same order."""
    # One token for each run of identical rows, because sorting makes such runs.
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    tokens = keys if len(starts) == len(keys) else _hash_rows([keys[starts], np.diff(starts, append=len(keys))])
    token_count, step = len(tokens), max(1, len(tokens) // ANCHOR_COUNT)
    window_length = min(max(step, MIN_WINDOW_LENGTH), MAX_WINDOW_LENGTH)
    for anchor in range(0, token_count - window_length, step):
        matches = np.flatnonzero(tokens[: token_count - window_length + 1] == tokens[anchor])
        for offset in range(1, window_length):
            matches = matches[tokens[matches + offset] == tokens[anchor + offset]]
        for lag in (matches[matches > anchor] - anchor).tolist() if len(matches) <= MAX_COPY_COUNT else ():
            mismatches = np.r_[-1, np.flatnonzero(tokens[lag:] != tokens[:-lag]), token_count - lag]
            index = np.searchsorted(mismatches, anchor)
            start, end = mismatches[index - 1] + 1, mismatches[index]
            if _is_improbable_block(tokens, tokens[start : min(end, start + lag)], end - start + lag):
                return True
    return False


def _is_improbable_block(tokens: Array, block: Array, span: int) -> bool:
    """`span` is the distance from the start of `block` to the end of its last copy."""
    if len(block) < 2 * len(tokens) // ANCHOR_COUNT or len(_count_keys(block)) < MIN_DISTINCT_ROW_COUNT:
        return False
    distinct_tokens, frequencies = np.unique(tokens, return_counts=True)
    evidence = -np.log(frequencies[np.searchsorted(distinct_tokens, block)] / len(tokens)).sum()
    if span == len(tokens) and span % len(block) == 0 and np.array_equal(tokens[len(block) :], tokens[: -len(block)]):
        return bool(evidence >= MIN_DIRECT_EVIDENCE)
    # In a sorted file, adjacent rows are similar, so the frequencies overstate the evidence.
    return bool(evidence / 2 >= MIN_EVIDENCE + 2 * math.log(len(tokens)))


def _find_repeated_id_column(
    cohort: Cohort, columns: Iterable[Column], result_keys: Array, frequencies: Array
) -> Column | None:
    """Return a column of identifiers whose every repeat is an identical row, if chance cannot explain that."""
    data, clusters = cohort.data, cohort.design.clusters
    if data.count or data.case_count or frequencies.max() > MAX_COPY_COUNT:
        return None
    if clusters is not None and len(frequencies) <= clusters.max() + 1:
        return None
    result_frequencies = _count_keys(result_keys)
    match_probability = np.square(result_frequencies / len(result_keys)).sum()
    if -math.log(match_probability) * (len(result_keys) - len(frequencies)) < MIN_DIRECT_EVIDENCE:
        return None
    candidates = (column for column in columns if ID_HEADING_PATTERN.fullmatch(column.name))
    return next((column for column in candidates if len(column.encode_cells()[0]) == len(frequencies)), None)


def _create_diagnostic(cohort: Cohort, keys: Array, id_column: Column | None) -> Diagnostic:
    sheet = cohort.sheet
    _, first_indices, key_indices = np.unique(keys, return_index=True, return_inverse=True)
    original_indices = first_indices[key_indices]
    copy_indices = np.flatnonzero(original_indices != np.arange(len(keys)))
    index = copy_indices[0]
    example = f"row {sheet.row_numbers[index]} is identical to row {sheet.row_numbers[original_indices[index]]}"
    if id_column:
        example += f", with {quote_value(id_column.list_texts()[index])} in the column {quote_value(id_column.name)}"
    return Diagnostic(
        code="duplicate-rows",
        message=f"data were probably pasted in twice: {len(copy_indices):,} of {len(keys):,} rows repeat an earlier "
        f"row in every column, in a pattern that chance does not explain ({example}).",
        hint="Delete the copy; data.id lists each repeated participant. If a participant has several rows, set "
        "data.cluster. If the identical rows are real, set `allow_duplicate_rows: true` under `data`.",
        location=locate_rows(sheet.location, sheet.row_numbers[copy_indices]),
    )
