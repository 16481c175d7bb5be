"""The worst-case and best-case sensitivity and specificity when some results are missing or inconclusive."""

import numpy as np

from rocreport.accuracy.result import Bounds
from rocreport.cohort.model import Cohort
from rocreport.cohort.scores import Scores, is_positive
from rocreport.stats.estimate import Array


def compute_bounds(cohort: Cohort, scores: Scores, cutoff: float) -> Bounds | None:
    """Return None if a participant has no weight. Verification weights are ignored, as they assume a model."""
    design = cohort.design
    counts = design.counts if design.weights is None else design.weighted_counts
    if (design.counts[counts == 0] > 0).any():
        return None
    is_unscored, is_test_positive = np.isnan(scores.values), is_positive(scores, cutoff)

    def compute_range(is_in_class: Array, is_correct: Array) -> tuple[float, float]:
        is_observed, may_be_in_class = is_in_class & ~is_unscored, is_in_class | ~design.verified
        min_correct, min_incorrect = ((counts * (is_observed & mask)).sum() for mask in (is_correct, ~is_correct))
        max_correct, max_incorrect = (
            (counts * (may_be_in_class & (is_unscored | mask))).sum() for mask in (is_correct, ~is_correct)
        )
        return float(min_correct / (min_correct + max_incorrect)), float(max_correct / (max_correct + min_incorrect))

    return Bounds(
        sensitivity=compute_range(design.is_case, is_test_positive),
        specificity=compute_range(design.is_control, ~is_test_positive),
    )
