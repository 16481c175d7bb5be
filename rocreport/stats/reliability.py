"""The internal consistency of a scale, from the covariance matrix of its items."""

import numpy as np
lazy from scipy.special import fdtri

from rocreport.stats.estimate import NO_LIMITS, Array, Limits

TOLERANCE = 1e-12  # for rounding error in a variance or a coefficient


def compute_item_covariance(item_scores: Array, weights: Array) -> Array:
    """Overwrite `item_scores`, which is rows by items, because np.cov would copy it several times."""
    shares = weights / weights.sum()
    item_scores -= shares @ item_scores
    item_scores *= np.sqrt(shares)[:, None]
    covariance: Array = item_scores.T @ item_scores
    return covariance


def compute_cronbach_alpha(covariance: Array) -> float | None:
    """Return None if the total score is constant."""
    item_count, item_variance, total_variance = len(covariance), np.trace(covariance), covariance.sum()
    if total_variance <= TOLERANCE * max(1, item_variance):
        return None
    return min(1.0, float(item_count / (item_count - 1) * (1 - item_variance / total_variance)))


def compute_feldt_limits(alpha: float, participant_count: int, item_count: int, level: float) -> Limits:
    """At an `alpha` of 1 the interval has no width, so it is not estimable."""
    if alpha > 1 - TOLERANCE:
        return NO_LIMITS
    df, tail = participant_count - 1, (1 - level) / 2
    low, high = 1 - (1 - alpha) * fdtri(df, df * (item_count - 1), [1 - tail, tail])
    return float(low), float(high)


def compute_item_rest_correlations(covariance: Array) -> Array:
    """Return each item's correlation with the sum of the other items, or NaN if either is constant."""
    item_variances = np.diag(covariance)
    rest_covariances = covariance.sum(axis=1) - item_variances
    rest_variances = covariance.sum() - 2 * rest_covariances - item_variances
    is_defined = np.minimum(item_variances, rest_variances) > TOLERANCE * max(1, item_variances.sum())
    correlations = rest_covariances / np.sqrt(np.where(is_defined, item_variances * rest_variances, np.nan))
    return np.where(np.abs(correlations) < TOLERANCE, 0, correlations)
