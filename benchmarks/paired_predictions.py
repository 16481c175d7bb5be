"""How often the 95% intervals that compare two tests' predictive values and likelihood ratios miss the true value.

Usage: python benchmarks/paired_predictions.py [STUDIES_PER_DESIGN]
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import norm

from rocreport.analyses.comparison.predictive_contrasts import ResultComparison
from rocreport.stats.sample import Design, Sample

STUDY_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
# The expected numbers of cases and controls, and the number of clusters.
SIZES = {
    "Independent rows": [(15, 15, None), (15, 60, None), (15, 300, None), (100, 100, None)],
    "Clusters": [(48, 112, 8), (24, 96, 15), (36, 84, 40)],
}
# Each test's positive rate in controls and in cases. The first pair is equal in all measures, and the second in NPV.
POSITIVE_RATES = [((0.15, 0.8), (0.15, 0.8)), ((0.2, 0.8), (0.4, 0.85)), ((0.25, 0.9), (0.1, 0.7))]
CORRELATIONS = (0.3, 0.7)  # of the two tests' latent scores
INTRACLASS_CORRELATION = 0.3


def simulate_miss_rates(size, rates, correlation, rng):
    """Return the rates for the PPV, LR+, NPV and LR-, among the studies that have an interval."""
    n_cases, n_controls, cluster_count = size
    row_count, rates, misses = n_cases + n_controls, np.array(rates), []
    cluster_variance = INTRACLASS_CORRELATION if cluster_count else 0
    for _ in range(STUDY_COUNT):
        is_case, clusters = (
            rng.random(row_count) < n_cases / row_count,
            rng.integers(cluster_count or 1, size=row_count),
        )
        classes = is_case.astype(int)
        latent_scores = (
            correlation**0.5 * rng.normal(size=row_count)
            + cluster_variance**0.5 * rng.normal(size=(2, cluster_count or 1, 2))[:, clusters, classes]
            + max(0, 1 - correlation - cluster_variance) ** 0.5 * rng.normal(size=(2, row_count))
        )
        is_positive = latent_scores < norm.ppf(rates)[:, classes]
        design = Design(
            is_case=is_case, is_control=~is_case, counts=np.ones(row_count), clusters=cluster_count and clusters
        )
        sample = Sample.from_scores(design, np.zeros(row_count))
        for result in (True, False):
            result_a, result_b = is_positive[:, sample.rows] == result
            comparison = ResultComparison(
                sample=sample, is_positive=result, has_result_a=result_a, has_result_b=result_b, level=0.95
            )
            expected_counts = (rates if result else 1 - rates) * [n_controls, n_cases]
            predictive_values = expected_counts[:, int(result)] / expected_counts.sum(axis=1)
            odds = expected_counts[:, 1] / expected_counts[:, 0]
            for estimate, true_value in (
                (comparison.compare_predictive_values().difference, predictive_values[0] - predictive_values[1]),
                (comparison.compare_likelihood_ratios().ratio, odds[0] / odds[1]),
            ):
                misses.append(np.nan if estimate.low is None else not estimate.low <= true_value <= estimate.high)
    return np.nanmean(np.reshape(misses, (-1, 4)), axis=0)


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    print("| Design | PPV | LR+ | NPV | LR− |\n|---|---|---|---|---|")
    for name, sizes in SIZES.items():
        designs = product(sizes, POSITIVE_RATES, CORRELATIONS)
        miss_rates = 100 * np.array([simulate_miss_rates(*design, generator) for design in designs])
        print(f"| {name} |", *(f"{column.max():.1f} ({column.mean():.1f}) |" for column in miss_rates.T))
