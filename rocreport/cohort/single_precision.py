"""Recovery of the decimal values that a program stored in single precision."""

import numpy as np

from rocreport.stats.estimate import Array

MAX_MAGNITUDE = 1e30  # within the range of float32
SAMPLE_SIZE = 500


def undo_single_precision(values: Array) -> Array:
    """Convert 0.699999988 to 0.7, in place, if every value fits single precision. Ties and order are preserved."""
    is_finite = np.isfinite(values)
    finite_values = values[is_finite]
    if not len(finite_values) or np.abs(finite_values).max() > MAX_MAGNITUDE:
        return values
    # Two fast tests exclude most columns before the sort.
    if _recover_decimals(np.unique(finite_values[:SAMPLE_SIZE])) is None:
        return values
    if np.array_equal(finite_values, np.round(finite_values, 4)):
        return values
    distinct_values, indices = np.unique(finite_values, return_inverse=True)
    if (decimals := _recover_decimals(distinct_values)) is not None:
        values[is_finite] = decimals[indices]
    return values


def _recover_decimals(distinct_values: Array) -> Array | None:
    """Return the shortest decimal of each float32, or None if the sorted `distinct_values` were not float32."""
    singles = distinct_values.astype(np.float32)
    widened_values = singles.astype(float)
    if not np.allclose(distinct_values, widened_values, rtol=1e-7, atol=0):
        return None
    decimals = singles.astype(str).astype(float)
    if np.array_equal(decimals, distinct_values):
        return decimals
    are_exact = np.isclose(distinct_values, widened_values, rtol=1e-14, atol=0)
    arguments = [array.tolist() for array in (distinct_values, decimals, widened_values, are_exact)]
    if not all(map(_is_exported_single, *arguments, strict=True)):
        return None
    are_integers = np.array_equal(distinct_values, np.round(distinct_values))
    return decimals if np.all(np.diff(decimals) > 0) and not are_integers else None


def _is_exported_single(value: float, decimal: float, widened_value: float, is_exact: bool) -> bool:
    """Programs export a float32 as its shortest decimal, in full, or rounded to 8 to 15 significant digits."""
    if value == decimal or (is_exact and len(repr(value)) > 12):
        return True
    is_short_decimal = float(f"{decimal:.6g}") == decimal
    return is_short_decimal and any(value == float(f"{widened_value:.{digit_count}g}") for digit_count in range(8, 16))
