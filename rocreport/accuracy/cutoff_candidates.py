"""The mapping between a test's cutoffs and the points of its ROC curve."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rocreport.accuracy.result import Condition
from rocreport.cohort.scale import Scale
from rocreport.common.text import format_number
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample


@dataclass(frozen=True, kw_only=True)
class CutoffCandidates:
    """Every observed score is a candidate cutoff."""

    sample: Sample
    scale: Scale

    @property
    def points(self) -> range:
        """The points of the curve that correspond to a candidate."""
        signed_scores = self.sample.scores
        first_index, last_index = 0, len(signed_scores) - 1
        if signed_scores[first_index] == np.inf:
            first_index += 1
        if signed_scores[last_index] == -np.inf:
            last_index -= 1
        # At a detection limit, no threshold expresses "all positive" or "all negative".
        is_positive_limit = {
            limit.score * self.scale.sign: limit.is_lower == (self.scale.sign < 0) for limit in self.scale.limits
        }
        if self.scale.inclusive:
            ends_at_limit = is_positive_limit.get(signed_scores[last_index]) is False
            return range(first_index + 1, last_index + 1 if ends_at_limit else last_index + 2)
        starts_at_limit = is_positive_limit.get(signed_scores[min(first_index, last_index)]) is True
        return range(first_index + 1 if starts_at_limit else first_index, last_index + 1)

    def get_scores(self, points: Array | int) -> Array:
        return self.sample.scores[points - 1 if self.scale.inclusive else points] * self.scale.sign

    def find_point(self, score: float) -> int:
        return self.sample.find_point(score * self.scale.sign, self.scale.inclusive)

    def build_condition(self, score: float) -> Condition:
        """Return the condition for a positive result at the cutoff `score`."""
        operator, threshold = self.scale.get_condition(score)
        return Condition(operator=operator, threshold=threshold)

    def select_spaced_scores(self, max_count: int) -> list[float]:
        """Return up to `max_count` cutoffs at about equal distances along the curve."""
        finite_indices = np.flatnonzero(np.isfinite(self.sample.scores))
        allowed_points = self.points
        points = np.arange(
            max(allowed_points.start, int(finite_indices[0]) + 1), min(allowed_points.stop, int(finite_indices[-1]) + 1)
        )
        points = self._select_spaced_points(points, max_count)
        return self.get_scores(points if len(points) else np.array(allowed_points[:1], int)).tolist()

    def select_spaced_thresholds(self, thresholds: Iterable[float], max_count: int) -> list[float]:
        """Return up to `max_count` of `thresholds`, each of which has scores on both sides."""
        thresholds_by_point = {self.find_point(threshold): threshold for threshold in thresholds}
        points = self._select_spaced_points(np.array(sorted(thresholds_by_point), int), max_count)
        return [thresholds_by_point[point] for point in points.tolist()]

    def _select_spaced_points(self, points: Array, max_count: int) -> Array:
        if len(points) <= max_count:
            return points
        sensitivity, false_positive_rate = self.sample.table.compute_rates(np.r_[points[0] - 1, points, points[-1] + 1])
        distances = sensitivity[1:-1] + false_positive_rate[1:-1]
        # Points after full sensitivity or before the first false positive are dominated by an adjacent point.
        is_informative = (sensitivity[:-2] < 0.99) & (false_positive_rate[2:] > 0.01) & (distances > 0.2)
        if is_informative.sum() >= max_count:
            points, distances = points[is_informative], distances[is_informative]
        targets = np.linspace(distances[0], distances[-1], max_count)
        return np.unique(points[[np.abs(distances - target).argmin() for target in targets]])


def format_score(scale: Scale, score: float) -> str:
    """Format `score` as it is written in a config: a grade name or a number."""
    value = scale.get_value(score)
    return value if isinstance(value, str) else format_number(value)
