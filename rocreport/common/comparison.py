"""The comparison of a result with a decision boundary, shared by the verdicts and the number formatter."""

COMPARISON_DECIMALS = 10  # an AUC of exactly .70 can be computed as 0.6999999999999999, and 1 - 0.95 exceeds 0.05


def compare_values(value: float, boundary: float) -> int:
    """Return the sign of `value` - `boundary`, or 0 if they differ only by floating-point error."""
    difference = round(float(value - boundary), COMPARISON_DECIMALS)
    return (difference > 0) - (difference < 0)
