"""Upper bounds on the probability that two independent samples agree as closely as observed."""

import math

import numpy as np

from rocreport.stats.estimate import Array

MAX_LAG = 24
MAX_POOLED_FREQUENCY = 1000  # a more frequent record is little evidence, and its distribution is slow to enumerate
CHERNOFF_PARAMETERS = np.geomspace(0.01, 1000, 60)


def bound_paired_agreement(
    first: Array, second: Array, strata: Array | None = None, population: Array | None = None
) -> float:
    """Bound the probability that `first[i] == second[i]` as often as observed. Both contain integer record codes.

    The chance rate is the frequency of a code within `strata`, which are constant for each code, or else in
    `population`, the codes from which `first` is selected. It is at least the agreement at any short lag, because
    files that are sorted alike or follow one periodic design agree by position without sharing a participant.
    """
    pair_count, match_count = len(first), int(np.count_nonzero(first == second))
    if not match_count:
        return 1.0
    population = first if population is None else population
    code_frequencies = np.bincount(population, minlength=second.max() + 1)
    totals = len(population) if strata is None else np.bincount(strata)[strata]
    chance_rate = float(np.mean(code_frequencies[second] / totals))
    for lag in range(1, min(MAX_LAG, pair_count // 2) + 1):
        lagged_rate = (np.mean(first[lag:] == second[:-lag]) + np.mean(first[:-lag] == second[lag:])) / 2
        chance_rate = max(chance_rate, float(lagged_rate))
    rate = match_count / pair_count
    if rate <= chance_rate:
        return 1.0
    # The Chernoff bound of the binomial tail, which is exact if every pair matches.
    divergence = rate * math.log(rate / chance_rate)
    if rate < 1:
        divergence += (1 - rate) * math.log((1 - rate) / (1 - chance_rate))
    return math.exp(-pair_count * divergence)


def bound_frequency_agreement(first: Array, second: Array, strata: Array) -> float:
    """Bound the probability that equal records lie in different samples, not in the same one, as often as observed.

    Each array has one element per distinct record; `first` and `second` are its frequencies. By chance, the pooled
    frequency of a record splits binomially, however coarse the scale. Shared participants make the split too even.
    """
    totals = first + second
    log_factorials = np.concatenate([[0], np.log(np.arange(1, MAX_POOLED_FREQUENCY + 1)).cumsum()])
    log_bounds = np.zeros(len(CHERNOFF_PARAMETERS))
    for stratum in np.unique(strata):
        is_in_stratum = strata == stratum
        if not (first[is_in_stratum].any() and second[is_in_stratum].any()):
            continue
        proportion = second[is_in_stratum].sum() / totals[is_in_stratum].sum()
        is_used = is_in_stratum & (totals > 1) & (totals <= MAX_POOLED_FREQUENCY)
        log_bounds += CHERNOFF_PARAMETERS * _compute_dispersion(second[is_used], totals[is_used], proportion).sum()
        for total, record_count in zip(*np.unique(totals[is_used], return_counts=True), strict=True):
            counts = np.arange(total + 1)
            log_probabilities = log_factorials[total] - log_factorials[counts] - log_factorials[total - counts]
            log_probabilities += counts * math.log(proportion) + (total - counts) * math.log1p(-proportion)
            exponents = -np.outer(CHERNOFF_PARAMETERS, _compute_dispersion(counts, total, proportion))
            log_bounds += record_count * np.logaddexp.reduce(log_probabilities + exponents, axis=1)
    return math.exp(min(0, log_bounds.min()))


def _compute_dispersion(counts: Array, totals: Array | int, proportion: float) -> Array:
    """Return the scaled sum, over the pairs of a record's rows, of the products of their centered sample indicators.

    Its mean is 0 for samples from one population and positive for samples from two.
    """
    sum_of_squares = counts * (1 - proportion) ** 2 + (totals - counts) * proportion**2
    return ((counts - totals * proportion) ** 2 - sum_of_squares) / (totals * proportion * (1 - proportion))
