"""Confidence intervals for a binomial proportion."""

import math

lazy from scipy.special import betainc, betaincinv

from rocreport.stats.distributions import compute_critical_value

MAX_ERROR_RATIO = 1.4  # of the actual to the nominal one-sided error rate: 3.5% for 2.5%


def compute_proportion_limits(
    successes: float, total: float, method: str, level: float, df: float | None = None
) -> tuple[float, float]:
    """`method` is wilson, agresti-coull, exact (Clopper-Pearson) or jeffreys. `df` applies to the first two."""
    if method in ("exact", "jeffreys"):
        prior, tail = 0.5 if method == "jeffreys" else 0, (1 - level) / 2
        low = betaincinv(successes + prior, total - successes + 1 - prior, tail) if successes else 0
        high = betaincinv(successes + 1 - prior, total - successes + prior, 1 - tail) if successes < total else 1
        return float(low), float(high)
    z = compute_critical_value(level, df)
    adjusted_total = total + z**2
    center = (successes + z**2 / 2) / adjusted_total
    if method == "agresti-coull":
        half_width = z * math.sqrt(center * (1 - center) / adjusted_total)
    else:
        half_width = z * math.sqrt(successes * (total - successes) / total + z**2 / 4) / adjusted_total
    return (
        max(0.0, center - half_width) if successes else 0.0,
        min(1.0, center + half_width) if successes < total else 1.0,
    )


def is_wilson_test_liberal(total: float, minimum: float, level: float) -> bool:
    """Return whether Wilson's lower limit exceeds a true proportion of `minimum` too often in `total` trials."""
    critical_count = math.floor(
        total * minimum + compute_critical_value(level) * math.sqrt(total * minimum * (1 - minimum))
    )
    if critical_count >= total:
        return False
    return bool(betainc(critical_count + 1, total - critical_count, minimum) > MAX_ERROR_RATIO * (1 - level) / 2)
