"""The rule by which a test is binary."""

import numpy as np

from rocreport.cohort.scale import Scale
from rocreport.common.diagnostics import InvalidValueError
from rocreport.config.index_test import IndexTestConfig
from rocreport.stats.estimate import Array


def find_binary_cutoff(test: IndexTestConfig, scale: Scale, values: Array) -> float | None:
    """Return the cutoff between the two results of a binary test, or None for any other test."""
    cutoffs = test.cutoffs
    declared_texts = [*(cutoff.value for cutoff in cutoffs.prespecified), *cutoffs.tabulated]
    requests_curve = cutoffs.choices or test.bands or test.partial_auc or test.minimum.auc or test.probability
    if requests_curve or len(declared_texts) > 1 or not (pair := _find_result_pair(test, scale, values)):
        return None
    negative_score, positive_score = pair[:: scale.sign]
    default_cutoff = positive_score if scale.inclusive else negative_score
    try:
        cutoff = scale.parse_cutoff(declared_texts[0]) if declared_texts else default_cutoff
    except InvalidValueError:  # select_cutoffs reports it
        return None
    return cutoff if cutoff == default_cutoff or pair[0] < cutoff < pair[1] else None


def _find_result_pair(test: IndexTestConfig, scale: Scale, values: Array) -> tuple[float, float] | None:
    """Return the only two possible scores in ascending order. A unit, a limit or a wider range marks a measurement."""
    if scale.levels:
        return (0.0, 1.0) if len(scale.levels) == 2 else None
    scores = values[np.isfinite(values)]
    if test.unit or scale.limits or not len(scores):
        return None
    low, high = float(scores.min()), float(scores.max())
    pair = (0.0, 1.0) if {low, high} <= {0, 1} else (low, high)
    is_pair = pair[0] < pair[1] and test.range in (None, pair) and ((scores == low) | (scores == high)).all()
    return pair if is_pair else None
