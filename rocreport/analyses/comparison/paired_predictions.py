"""Formulas for comparing the predictive values or likelihood ratios of one result, such as positive, on two tests."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from rocreport.stats.intervals import bisect_boundary

# With fewer discordant results in a class, the variance estimates are often far too small.
MIN_DISCORDANT_COUNT = 3


class PairedCounts(NamedTuple):
    """The participants of one class, by the tests on which they have the result."""

    both: float
    only_a: float
    only_b: float

    @property
    def a(self) -> float:
        return self.both + self.only_a

    @property
    def b(self) -> float:
        return self.both + self.only_b

    @property
    def added_count(self) -> float:
        """The discordant results that a variance adds to reach MIN_DISCORDANT_COUNT."""
        return max(0, MIN_DISCORDANT_COUNT - self.only_a - self.only_b)

    @property
    def discordant_count(self) -> float:
        return self.only_a + self.only_b + self.added_count


@dataclass(frozen=True, kw_only=True)
class PairedPredictions:
    """`correct` counts the cases if the result is positive, and the controls if it is negative."""

    correct: PairedCounts
    incorrect: PairedCounts

    @property
    def totals(self) -> tuple[float, float]:
        return self.correct.a + self.incorrect.a, self.correct.b + self.incorrect.b

    @property
    def predictive_values(self) -> tuple[float, float]:
        total_a, total_b = self.totals
        return self.correct.a / total_a, self.correct.b / total_b

    @property
    def difference(self) -> float:
        value_a, value_b = self.predictive_values
        return value_a - value_b

    def compute_difference_variance(self, null_difference: float = 0) -> float:
        """Return the variance of `difference` if its true value is `null_difference`. At 0 it is Kosinski's (2013)."""
        correct, incorrect, (total_a, total_b) = self.correct, self.incorrect, self.totals
        pooled = (correct.a + correct.b) / (total_a + total_b)
        value_a = pooled + null_difference * total_b / (total_a + total_b)
        value_b = value_a - null_difference
        cross_product = correct.both * (1 - value_a) * (1 - value_b) + incorrect.both * value_a * value_b
        added_term = correct.added_count * (1 - pooled) ** 2 + incorrect.added_count * pooled**2
        independent_variance = value_a * (1 - value_a) / total_a + value_b * (1 - value_b) / total_b
        return independent_variance + (added_term - 2 * cross_product) / (total_a * total_b)

    def compute_difference_limits(self, critical_value: float) -> tuple[float, float]:
        """Invert the score test. The variance at 0 is a floor, so 0 is excluded exactly if Kosinski's test rejects."""
        estimate, null_variance = self.difference, self.compute_difference_variance()

        def is_in_interval(difference: float) -> bool:
            variance = max(null_variance, self.compute_difference_variance(difference))
            return (estimate - difference) ** 2 <= critical_value**2 * variance

        return bisect_boundary(is_in_interval, estimate, -1), bisect_boundary(is_in_interval, estimate, 1)

    def compute_log_ratio_se(self) -> float | None:
        """Return the delta-method SE of the log ratio of the likelihood ratios, or None if either is 0 or infinite."""
        classes = (self.correct, self.incorrect)
        if not all(counts.a and counts.b for counts in classes):
            return None
        return math.sqrt(sum(counts.discordant_count / (counts.a * counts.b) for counts in classes))
