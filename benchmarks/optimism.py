"""The bias of Youden's J at the cutoff that maximizes it, before and after the bootstrap correction.

Usage: python benchmarks/optimism.py [STUDIES_PER_DESIGN]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import norm

import rocreport

STUDY_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
SHIFT = 2**0.5 * norm.ppf(0.8)
CONFIG = {
    "reference": {"column": "dx", "positive": 1},
    "tests": [{"column": "score", "direction": "higher", "cutoffs": {"exploratory": ["youden"]}}],
    "intervals": {"replicates": 500},
}


def simulate_biases(design):
    """Return the mean apparent and corrected J minus the true J of the selected cutoff."""
    score_type, n_cases = design
    rng, errors = np.random.default_rng(n_cases), []
    for _ in range(STUDY_COUNT):
        is_case = np.arange(3 * n_cases) < n_cases
        scores = rng.normal(SHIFT * is_case)
        frame = pd.DataFrame({"dx": is_case, "score": np.floor(4 * scores) / 4 if score_type == "tied" else scores})
        cutoff = rocreport.analyze(CONFIG, frame).tests[0].cutoffs[0]
        true_youden = norm.cdf(cutoff.value) - norm.cdf(cutoff.value - SHIFT)
        errors.append([cutoff.youden - true_youden, cutoff.rules[0].corrected.youden - true_youden])
    return np.mean(errors, axis=0)


if __name__ == "__main__":
    designs = list(product(["continuous", "tied"], [20, 50, 200]))
    print(f"{STUDY_COUNT:,} studies for each design\n| Scores | Cases | Bias before | Bias after | Removed |")
    with ProcessPoolExecutor() as executor:
        for (score_type, n_cases), (apparent_bias, corrected_bias) in zip(
            designs, executor.map(simulate_biases, designs), strict=True
        ):
            reduction = 1 - corrected_bias / apparent_bias
            print(f"| {score_type} | {n_cases} | {apparent_bias:.3f} | {corrected_bias:.3f} | {reduction:.0%} |")
