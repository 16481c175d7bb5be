"""Random pseudo-observations that let bootstrap replicates contain scores more extreme than any observed one."""

from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from rocreport.stats.bootstrap import ReplicateBlock
from rocreport.stats.curve import RocCurves
from rocreport.stats.design_variance import compute_cluster_design_effects
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample

GAMMA_SHAPE = 1 / 3  # the mean count of one pseudo-observation
TAIL_FRACTION = 0.1  # of the total weight; the rows in it determine the weight at one end of the scale


@dataclass(frozen=True, kw_only=True, eq=False)
class PseudoObservations:
    """One case and one control above the highest score, and one of each below the lowest."""

    weights: Array  # axis 0: case, control; axis 1: highest score, lowest score

    @classmethod
    def from_sample(cls, sample: Sample) -> Self:
        weights = _estimate_tail_weights(sample) if sample.design.weighted else np.ones((2, 2))
        # Calibrated by simulation: an exponent of 0 undercovers with few large clusters, and 1 covers above 99%.
        return cls(weights=weights * np.sqrt(compute_cluster_design_effects(sample))[:, None])

    def augment_block(self, block: ReplicateBlock) -> RocCurves:
        """Return the curves of `block` with a new first and last segment. A replicate that lacks a class gives NaN."""
        if self not in block.cache:
            counts = np.random.default_rng(block.seed).gamma(GAMMA_SHAPE, size=(len(block.cases), 2, 2)) * self.weights
            counts[~((block.n_cases > 0) & (block.n_controls > 0))] = np.nan
            block.cache[self] = RocCurves(
                sensitivity=_compute_augmented_rates(block.tp, counts[:, 0]),
                false_positive_rate=_compute_augmented_rates(block.fp, counts[:, 1]),
            )
        return cast("RocCurves", block.cache[self])


def _compute_augmented_rates(cumulative_counts: Array, pseudo_counts: Array) -> Array:
    rates = np.empty((len(cumulative_counts), cumulative_counts.shape[1] + 2))
    np.add(cumulative_counts, pseudo_counts[:, :1], out=rates[:, 1:-1])
    rates[:, 0], rates[:, -1] = 0, rates[:, -2] + pseudo_counts[:, 1]
    rates /= rates[:, -1:].copy()
    return rates


def _estimate_tail_weights(sample: Sample) -> Array:
    """Return the weight that a row of each class would have at each end of the scale, where it may be unobserved.

    The model is a class factor times a function of the score, which covers sampling by diagnosis and by test result.
    """
    totals, counts = (np.column_stack([t.cases, t.controls]) for t in (sample.table, sample.unweighted_table))
    score_indices, class_indices = np.nonzero(totals)
    log_weights = np.log(totals[score_indices, class_indices] / counts[score_indices, class_indices])
    # A case and a control that are adjacent in score differ only by the class factor.
    class_changes = np.diff(class_indices)
    class_factors = np.exp([0, np.median((np.diff(log_weights) * class_changes)[class_changes != 0])])
    score_totals, score_counts = (totals / class_factors).sum(axis=1), counts.sum(axis=1)

    def compute_tail_mean(order: slice) -> float:
        cumulative_totals = score_totals[order].cumsum()
        index = np.searchsorted(cumulative_totals / cumulative_totals[-1], TAIL_FRACTION - 1e-9)
        return float(cumulative_totals[index] / score_counts[order][: index + 1].sum())

    return np.outer(class_factors, [compute_tail_mean(slice(None, None, step)) for step in (1, -1)])
