import numpy as np
from pytest import approx
from scipy.stats import binom

from rocreport.stats.agreement import bound_frequency_agreement, bound_paired_agreement


def test_complete_agreement_of_distinct_records_has_the_exact_probability():
    assert bound_paired_agreement(np.arange(5), np.arange(5)) == approx(5**-5)


def test_partial_agreement_is_bounded_by_at_least_the_binomial_tail():
    first = np.arange(100)
    bound = bound_paired_agreement(first, np.where(first < 10, first, first + 1000))
    tail = binom.sf(9, 100, 0.001)  # ten records have the chance 1/100 of a match, and the others have none
    assert tail <= bound < 20 * tail


def test_periodic_agreement_is_no_evidence():
    assert bound_paired_agreement(np.arange(90) % 3, np.arange(90) % 3) == 1


def test_each_pair_split_between_equal_samples_halves_the_probability():
    frequencies = np.ones(30, int)
    assert bound_frequency_agreement(frequencies, frequencies, np.zeros(30, int)) == approx(0.5**30)
