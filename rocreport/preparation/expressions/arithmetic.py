"""Floating-point operations whose results equal those of decimal arithmetic. NaN is a missing value."""

import numpy as np

from rocreport.stats.estimate import Array

SIGNIFICANT_DIGIT_COUNT = 12
RELIABLE_DIGIT_COUNT = 15  # of a float
POWERS_OF_TEN = np.array([float(f"1e{exponent}") for exponent in range(301)])
UNIX_EPOCH_ORDINAL = 719_163


def round_significant(values: Array) -> Array:
    """Round so that 0.7 / 0.1 is 7. The digits before the decimal point are retained, as in a long identifier."""
    return _round_relative(values, np.abs(values), SIGNIFICANT_DIGIT_COUNT)


def add_values(left: Array, right: Array) -> Array:
    """Discard the representation error that cancellation exposes, so that 1000.3 - 1000.2 is 0.1."""
    return _round_relative(left + right, np.maximum(np.abs(left), np.abs(right)), RELIABLE_DIGIT_COUNT)


def round_half_away(values: Array, decimal_count: int) -> Array:
    scale = POWERS_OF_TEN[abs(decimal_count)]
    scaled = round_significant(values * scale if decimal_count >= 0 else values / scale)
    rounded: Array = np.copysign(np.floor(np.abs(scaled) + 0.5), scaled)
    return rounded / scale if decimal_count >= 0 else rounded * scale


def count_completed_years(start_ordinals: Array, end_ordinals: Array) -> Array:
    """Count as an age is counted. The anniversary of February 29 is March 1 in a common year."""
    difference = _encode_dates(end_ordinals) - _encode_dates(start_ordinals)
    return np.where(np.isnan(end_ordinals - start_ordinals), np.nan, np.trunc(difference / 10_000))


def _encode_dates(ordinals: Array) -> Array:
    """Return integers whose decimal digits are the year, the month and the day, each from an arbitrary origin."""
    days = (np.nan_to_num(ordinals).astype(np.int64) - UNIX_EPOCH_ORDINAL).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    years, month_indices = np.divmod(months.astype(np.int64), 12)
    encoded: Array = 10_000 * years + 100 * month_indices + (days - months).astype(np.int64)
    return encoded


def _round_relative(values: Array, magnitudes: Array, digit_count: int) -> Array:
    with np.errstate(divide="ignore"):
        decimal_counts = np.nan_to_num(digit_count - 1 - np.floor(np.log10(magnitudes)))
    scales = POWERS_OF_TEN[np.clip(decimal_counts, 0, len(POWERS_OF_TEN) - 1).astype(np.intp)]
    rounded: Array = np.rint(values * scales) / scales + 0.0
    return rounded
