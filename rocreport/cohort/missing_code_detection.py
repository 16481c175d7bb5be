"""Detection of numbers that are probably undeclared missing-value codes."""

import re
from collections.abc import Sequence

import numpy as np

from rocreport.readers.sheet import Column
from rocreport.stats.estimate import Array

_REPEATED_DIGIT_CODES = tuple(int(str(digit) * length) for digit in range(5, 10) for length in range(3, 10))
_LONG_CODES = (*_REPEATED_DIGIT_CODES, 995, 996, 997, 998, 9997, 9998, 999.9, 999.99, 9999.9, 9999.99)

# The three sets are in descending order of specificity. Strong codes are rarely real values of any variable.
STRONG_CODES = (*_LONG_CODES, *(-code for code in (*_LONG_CODES, 9, 66, 77, 88, 97, 98, 99, 99.9, 99.99)))
MODERATE_CODES = (99, 99.9)
WEAK_CODES = (8, 9, 55, 66, 77, 88, 96, 97, 98, *range(-8, 0))
ALL_CODES = (*STRONG_CODES, *MODERATE_CODES, *WEAK_CODES)

# Clusters are numbered arbitrarily and weights vary widely, so a weak code is a plausible value of either.
DESIGN_CODES = (*STRONG_CODES, *MODERATE_CODES)
# In a table with few cells, any count can be an outlier.
COUNT_CODES = tuple(10**length - 1 for length in range(3, 10))

MIN_LARGE_SAMPLE_SIZE = 20  # weak codes are tested only in a sample of this size

MISSING_LABEL_PATTERN = re.compile(
    r"(?i)\b(missing|refus\w+|unknown|(don.?t|do not) know|no (answer|response|data)|not "
    r"(appl|done|asked|ans|avail|meas|rec))"
)


def find_undeclared_codes(
    values: Array, participant_counts: Array | None = None, codes: Sequence[float] = ALL_CODES
) -> Array:
    """Return the mask of the rows whose value is both a conventional code and an outlier."""
    is_observed = ~np.isnan(values)
    counts = np.ones(is_observed.sum()) if participant_counts is None else participant_counts[is_observed]
    is_large_sample = bool(counts.sum() >= MIN_LARGE_SAMPLE_SIZE)
    codes = [code for code in codes if is_large_sample or code not in WEAK_CODES]
    if not any(code in values for code in codes):  # np.isin would sort the whole column
        return np.zeros(len(values), bool)
    distinct_values, indices = np.unique(values[is_observed], return_inverse=True)
    frequencies, is_code = np.bincount(indices, counts), np.isin(distinct_values, codes)
    is_detected = np.zeros(len(distinct_values), bool)
    # Removing one code narrows the range of the other values, which can make another code an outlier.
    while outlier_indices := [
        index
        for index in np.flatnonzero(is_code & ~is_detected).tolist()
        if _is_outlier(index, distinct_values, np.where(is_detected, 0, frequencies), is_code, is_large_sample)
    ]:
        is_detected[outlier_indices] = True
    return np.isin(values, distinct_values[is_detected])


def find_category_codes(values: Array, frequencies: Array, names: Sequence[str], codes: Sequence[float]) -> Array:
    """Like `find_undeclared_codes`, for a column's distinct cells. `names` are the categories that are not numbers."""
    values = np.where(frequencies > 0, values, np.nan)
    # The second test finds a code that most rows have.
    is_code = find_undeclared_codes(values, frequencies, codes) | find_undeclared_codes(values, codes=codes)
    if names:  # in a column of names, a code needs no numeric neighbors to be an outlier
        has_digits = any(re.search(r"\d", name) for name in names)
        is_candidate = np.isin(values, [code for code in codes if not has_digits or code not in WEAK_CODES])
        if np.array_equal(is_candidate, ~np.isnan(values)):
            is_code |= is_candidate
    return is_code


def find_labeled_missing(values: Array, column: Column) -> Array:
    """Return the mask of the rows whose value label, such as "Refused", describes a missing value."""
    codes = [code for code, label in column.value_labels.items() if MISSING_LABEL_PATTERN.search(label)]
    return np.isin(values, [float(code) for code in codes if re.fullmatch(r"-?\d+(\.\d+)?", code)])


def _is_outlier(index: int, distinct_values: Array, frequencies: Array, is_code: Array, is_large_sample: bool) -> bool:
    code, code_frequency = distinct_values[index], frequencies[index]
    if (
        abs(code) >= 999
        and code_frequency >= 5
        and code_frequency > 3 * frequencies[~is_code].max(initial=0)
        and (~is_code).sum() >= MIN_LARGE_SAMPLE_SIZE
    ):
        return True  # a frequency spike among values that seldom repeat

    # An inlier is on the zero side of the code. Values within 10% of it, such as 96 beside 99, may be codes too.
    outward_offsets = np.sign(code) * (distinct_values - code)
    is_inlier = (outward_offsets < -abs(code) / 10) & (frequencies > 0) & ~np.isin(distinct_values, STRONG_CODES)
    extreme_value_count = np.count_nonzero(~is_inlier & ~is_code & (frequencies > 0))
    if 3 * frequencies[is_inlier].sum() < frequencies.sum() or extreme_value_count > (2 if code_frequency > 2 else 0):
        return False

    inliers = distinct_values[is_inlier]
    low, high = inliers[0], inliers[-1]
    gap, spread = -outward_offsets[is_inlier].max(), max(high - low, 1)
    mean_step = np.diff(inliers[-10:] if code > 0 else inliers[:10]).mean() if len(inliers) > 1 else spread
    if -9 < code < 0:
        return bool(low >= 0 and code_frequency > 1 and gap > 2.5 * mean_step)
    if 0 < code < 10:
        return bool(high <= 5 and gap > spread / 2 and gap > 2 * mean_step and not extreme_value_count)
    is_distant = gap > spread * (0.5 if is_large_sample else 1)
    is_isolated = is_large_sample and code_frequency > 2 and gap > 5 * mean_step and not extreme_value_count
    has_opposite_sign = code < 0 <= inliers[~is_code[is_inlier]].min(initial=high)
    return bool(is_distant or is_isolated or has_opposite_sign)
