"""The score table. Every statistic of one test is a function of its cumulative sums."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocreport.stats.estimate import Array, divide_silently


@dataclass(frozen=True, kw_only=True)
class ScoreTable:
    """The counts of cases and controls at each distinct score, in descending order of the signed score.

    A leading axis, if any, indexes bootstrap replicates. Point j of the ROC curve classifies the first j scores as
    positive.
    """

    cases: Array
    controls: Array

    @cached_property
    def tp(self) -> Array:
        return _accumulate_counts(self.cases)

    @cached_property
    def fp(self) -> Array:
        return _accumulate_counts(self.controls)

    @property
    def n_cases(self) -> Array:
        return self.tp[..., -1]

    @property
    def n_controls(self) -> Array:
        return self.fp[..., -1]

    @cached_property
    def sensitivity(self) -> Array:
        return divide_silently(self.tp, self.tp[..., -1:])

    @cached_property
    def false_positive_rate(self) -> Array:
        return divide_silently(self.fp, self.fp[..., -1:])

    def compute_rates(self, points: Array | list[int] | int | slice) -> tuple[Array, Array]:
        """Return sensitivity and false-positive rate at `points`, without allocating them for every point."""
        return divide_silently(self.tp[points], self.n_cases), divide_silently(self.fp[points], self.n_controls)

    def get_counts(self, points: Array | int) -> Array:
        """Return tp, fp, fn and tn at `points`, on the last axis."""
        tp, fp = self.tp[..., points], self.fp[..., points]
        last_point = np.full_like(points, -1)
        return np.stack([tp, fp, self.tp[..., last_point] - tp, self.fp[..., last_point] - fp], axis=-1)

    def merge_scores(self, points: Array) -> ScoreTable:
        """Return the table whose curve has only `points`, which are ascending and include both endpoints."""
        return ScoreTable(
            cases=np.add.reduceat(self.cases, points[:-1], axis=-1),
            controls=np.add.reduceat(self.controls, points[:-1], axis=-1),
        )

    def find_corner_points(self) -> Array:
        """Return the points that remain if each run of scores without a case is merged. The curve is unchanged."""
        has_case = self.cases > 0
        return np.flatnonzero(np.concatenate([[True], has_case[:-1] | has_case[1:], [True]]))

    def select_spaced_points(self, segment_count: int) -> Array:
        """Return about evenly spaced points along the curve, including both endpoints."""
        distances = self.tp / self.n_cases + self.fp / self.n_controls
        if len(distances) <= segment_count + 1:
            return np.arange(len(distances))
        interior_points = np.searchsorted(distances, np.linspace(0, distances[-1], segment_count + 1)[1:-1])
        return np.unique(np.concatenate([[0, len(distances) - 1], interior_points]))


def sum_by_bin(bin_indices: Array, bin_count: int, values: Array) -> Array:
    """Sum `values` by `bin_indices`, separately for each replicate on the leading axis of `values`."""
    if values.ndim == 1:
        return np.bincount(bin_indices, values, bin_count)
    replicate_count = len(values)
    offsets = np.arange(replicate_count)[:, None] * bin_count
    sums = np.bincount((bin_indices + offsets).ravel(), values.ravel(), replicate_count * bin_count)
    return sums.reshape(replicate_count, bin_count)


def _accumulate_counts(counts: Array) -> Array:
    cumulative_counts = np.empty((*counts.shape[:-1], counts.shape[-1] + 1), counts.dtype)
    cumulative_counts[..., 0] = 0
    np.cumsum(counts, axis=-1, out=cumulative_counts[..., 1:])
    return cumulative_counts
