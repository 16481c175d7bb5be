"""The coverage of the AUC's 95% confidence interval, for `auto` and for `delong`.

Usage: python benchmarks/coverage.py [STUDIES_PER_DESIGN]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from scipy.stats import norm

import rocreport

STUDY_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
# Each test type discretizes a normal latent score at these boundaries, if it has any.
BOUNDARIES = {"continuous": None, "rating": [0, 0.7, 1.4, 2.1], "yes/no": [1.0]}
DESIGNS = list(product(BOUNDARIES, [10, 20, 50, 100, 200], [1, 4], [0.6, 0.7, 0.8, 0.9, 0.95, 0.98]))


def simulate_coverage(design_index):
    test_type, n_cases, controls_per_case, latent_auc = DESIGNS[design_index]
    rng, shift, boundaries = np.random.default_rng(design_index), 2**0.5 * norm.ppf(latent_auc), BOUNDARIES[test_type]
    true_auc = latent_auc
    if boundaries:
        case_probabilities, control_probabilities = (
            np.diff(norm.cdf([-np.inf, *boundaries, np.inf], mean)) for mean in (shift, 0)
        )
        true_auc = case_probabilities @ (np.cumsum(control_probabilities) - control_probabilities / 2)
    covered_counts = np.zeros(2)
    for _ in range(STUDY_COUNT):
        groups = rng.normal(shift, size=n_cases), rng.normal(size=n_cases * controls_per_case)
        groups = [np.digitize(group, boundaries) for group in groups] if boundaries else groups
        # An interval that cannot be estimated counts as not covering.
        aucs = [rocreport.auc(*groups, method=method) for method in ("auto", "delong")]
        covered_counts += [auc.low is not None and auc.low <= true_auc <= auc.high for auc in aucs]
    return covered_counts / STUDY_COUNT


if __name__ == "__main__":
    with ProcessPoolExecutor() as executor:
        coverages = np.array(list(executor.map(simulate_coverage, range(len(DESIGNS)))))
    print(
        f"{len(DESIGNS)} designs, {STUDY_COUNT:,} studies each; simulation SE {(0.92 * 0.08 / STUDY_COUNT) ** 0.5:.1%}"
    )
    print("| Test | Cases | auto, lowest | auto, mean | delong, lowest | delong, mean |")
    for test_type, case_counts in product(BOUNDARIES, [(10, 20), (50, 100, 200)]):
        selected_coverages = coverages[[design[0] == test_type and design[1] in case_counts for design in DESIGNS]]
        cells = " | ".join(
            f"{aggregate(column):.1%}" for column in selected_coverages.T for aggregate in (np.min, np.mean)
        )
        print(f"| {test_type} | {case_counts[0]} to {case_counts[-1]} | {cells} |")
