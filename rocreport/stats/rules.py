"""Rules that select a cutoff, and the optimism that the selection causes."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from rocreport.stats.estimate import Array
from rocreport.stats.score_table import ScoreTable

TIE_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str  # youden, closest, min_sensitivity, min_specificity or cost
    target: float = 0  # the minimum sensitivity or specificity
    miss_weight: Fraction = Fraction(1, 2)  # for cost: the weight of sensitivity; specificity has the complement

    @property
    def has_target(self) -> bool:
        return self.name in ("min_sensitivity", "min_specificity")

    def compute_objective(self, sensitivity: Array, false_positive_rate: Array) -> Array:
        """Return the value to maximize, or -inf where `target` is not met. Arrays of Fraction give exact values."""
        match self.name:
            case "youden":
                return sensitivity - false_positive_rate
            case "closest":
                return -((1 - sensitivity) ** 2) - false_positive_rate**2
            case "min_sensitivity":
                return np.where(sensitivity >= self.target - TIE_TOLERANCE, -false_positive_rate, -np.inf)
            case "min_specificity":
                return np.where(false_positive_rate <= 1 - self.target + TIE_TOLERANCE, sensitivity, -np.inf)
        weight = np.array(self.miss_weight, sensitivity.dtype)
        return weight * sensitivity - (1 - weight) * false_positive_rate


def find_optimal_points(rule: Rule, table: ScoreTable, allowed_points: range, has_integer_counts: bool) -> list[int]:
    """Return every optimal point, starting with the selected one: the most sensitive, then the most specific.

    The list is empty if none of `allowed_points` satisfies `rule`.
    """
    objective = _evaluate_points(rule, table, allowed_points)
    if not len(objective) or objective.max() == -np.inf:
        return []
    points = allowed_points.start + np.flatnonzero(objective >= objective.max() - TIE_TOLERANCE)
    if has_integer_counts and len(points) > 1 and not rule.has_target:
        sensitivity, false_positive_rate = (
            np.array([Fraction(int(count), int(cumulative_counts[-1])) for count in cumulative_counts[points]])
            for cumulative_counts in (table.tp, table.fp)
        )
        exact_objective = rule.compute_objective(sensitivity, false_positive_rate)
        points = points[exact_objective == exact_objective.max()]
    return points[np.lexsort((table.fp[points], -table.tp[points]))].tolist()


def apply_rule_to_replicates(rule: Rule, tables: ScoreTable, allowed_points: range) -> Array:
    """Return a row per replicate: the selected point, its sensitivity and its false-positive rate, or three NaN."""
    objective = _evaluate_points(rule, tables, allowed_points)
    maxima = objective.max(axis=1, keepdims=True)
    replicate_indices = np.arange(len(objective))
    most_sensitive_points = allowed_points.stop - 1 - (objective >= maxima - TIE_TOLERANCE)[:, ::-1].argmax(axis=1)
    max_tp = tables.tp[replicate_indices, most_sensitive_points][:, None]
    points = allowed_points.start + (tables.tp[:, allowed_points.start : allowed_points.stop] >= max_tp).argmax(axis=1)
    selections = np.column_stack(
        [points, tables.sensitivity[replicate_indices, points], tables.false_positive_rate[replicate_indices, points]]
    )
    return np.where(np.isfinite(maxima) & ~np.isnan(selections).any(axis=1, keepdims=True), selections, np.nan)


def estimate_optimism(table: ScoreTable, selections: Array) -> tuple[float, float]:
    """Return the mean excess of sensitivity and specificity in `selections` over the same points of `table`."""
    points = selections[:, 0].astype(int)
    return (
        float((selections[:, 1] - table.sensitivity[points]).mean()),
        float((table.false_positive_rate[points] - selections[:, 2]).mean()),
    )


def _evaluate_points(rule: Rule, table: ScoreTable, points: range) -> Array:
    point_slice = slice(points.start, points.stop)
    return rule.compute_objective(table.sensitivity[..., point_slice], table.false_positive_rate[..., point_slice])
