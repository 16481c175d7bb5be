"""Confidence limits for the measures of a 2 x 2 table whose rows are weighted or clustered."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.effective_size import Cells, CellWeights
from rocreport.stats.estimate import NO_LIMITS, Array, Limits, divide_silently
from rocreport.stats.intervals import Interval
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.proportion import compute_proportion_limits
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import EffectiveSize, build_mover_interval, compute_estimate_correlation
from rocreport.stats.two_by_two import compute_odds_ratio_limits

CASE_CELLS, CONTROL_CELLS, ERROR_CELLS = (0, 2), (1, 3), frozenset({1, 2})


@dataclass(frozen=True, kw_only=True)
class DesignProportion:
    estimate: float
    effective_size: EffectiveSize
    replicates: Array
    error_share: float  # an unsampled false result's weight over the denominator; 0 unless the failures are errors
    method: str

    def compute_adjusted_size(self, level: float) -> float:
        """Return the effective size, reduced so that a normal critical value has the effect of Student's t."""
        critical_ratio = compute_critical_value(level) / compute_critical_value(level, self.effective_size.df)
        return self.effective_size.size * critical_ratio**2

    def compute_limits(self, level: float) -> tuple[float, float]:
        """Return the limits of `method`, or Wilson's if too few clusters contribute to estimate a variance."""
        if self.method == "effective-wilson" or self.effective_size.df is None:
            return self.compute_wilson_limits(level)
        size = self.compute_adjusted_size(level)
        # The exact lower limit adds one effective failure, which can weigh less than one more false result would.
        extra_failure_count = max(0, self.error_share * size - 1)
        low, _ = compute_proportion_limits(self.estimate * size, size + extra_failure_count, "exact", level)
        _, high = compute_proportion_limits(self.estimate * size, size, "exact", level)
        return low, high

    def compute_wilson_limits(self, level: float) -> tuple[float, float]:
        size = self.effective_size.size
        return compute_proportion_limits(self.estimate * size, size, "wilson", level, self.effective_size.df)


@dataclass(frozen=True, kw_only=True)
class DesignTable:
    sample: Sample
    is_positive: Array  # aligned with `sample.rows`
    replicate_counts: Array  # the weighted tp, fp, fn and tn of each replicate
    _proportions: dict[tuple[Cells, Cells], DesignProportion] = field(default_factory=dict, init=False, repr=False)

    def estimate_proportion(self, numerator_cells: Cells, denominator_cells: Cells) -> DesignProportion:
        """`denominator_cells` include `numerator_cells`, and at least one of them is not empty."""
        key = tuple(numerator_cells), tuple(denominator_cells)
        if key not in self._proportions:
            self._proportions[key] = self._compute_proportion(list(numerator_cells), list(denominator_cells))
        return self._proportions[key]

    def _compute_proportion(self, numerator_cells: Cells, denominator_cells: Cells) -> DesignProportion:
        failure_cells = [cell for cell in denominator_cells if cell not in numerator_cells]

        def compute_proportion(counts: Array) -> Array:
            successes = counts[..., numerator_cells].sum(axis=-1)
            return divide_silently(successes, successes + counts[..., failure_cells].sum(axis=-1))

        replicates = compute_proportion(self._valid_replicate_counts)
        total = self._cell_weights.totals[list(denominator_cells)].sum()
        error_weight = self._cell_weights.get_unsampled_weight(failure_cells) * ERROR_CELLS.issuperset(failure_cells)
        return DesignProportion(
            estimate=float(compute_proportion(self._cell_weights.totals)),
            effective_size=self._cell_weights.compute_effective_size(numerator_cells, failure_cells, replicates),
            replicates=replicates,
            error_share=float(error_weight / total),
            method=select_default_methods(self.sample).proportion,
        )

    def compute_likelihood_ratio_limits(self, is_positive: bool, level: float) -> Limits:
        """Return the MOVER limits of the ratio for the positive or the negative result."""
        if not self.sample.can_resample:
            return NO_LIMITS
        case, control = self._estimate_result_rates(is_positive)
        if case.estimate == control.estimate and case.estimate in (0, 1):
            return NO_LIMITS
        correlation = _compute_correlation(case, control)
        low = _compute_lower_ratio_limit(case, control, correlation, level)
        inverse_high = _compute_lower_ratio_limit(control, case, correlation, level)
        return low, 1 / inverse_high if inverse_high else math.inf

    def compute_odds_ratio_limits(self, level: float) -> Limits:
        """Return the MOVER limits of the difference in logits, or the exact conditional limits if a cell is empty."""
        if not self.sample.can_resample:
            return NO_LIMITS
        case, control = self._estimate_result_rates(is_positive=True)
        if not (0 < case.estimate < 1 and 0 < control.estimate < 1):
            case_size, control_size = case.compute_adjusted_size(level), control.compute_adjusted_size(level)
            tp, fp = case.estimate * case_size, control.estimate * control_size
            return compute_odds_ratio_limits(tp, fp, case_size - tp, control_size - fp, level)
        interval = build_mover_interval(
            _build_logit_interval(case), _build_logit_interval(control), _compute_correlation(case, control)
        )
        low, high = (None if limit is None else math.exp(limit) for limit in interval.compute_limits(level))
        return low, high

    @cached_property
    def _cell_weights(self) -> CellWeights:
        return CellWeights(sample=self.sample, is_positive=self.is_positive)

    @cached_property
    def _valid_replicate_counts(self) -> Array:
        """The replicates whose weights are defined and that have every class that the sample has."""
        class_sizes = self.replicate_counts[:, :2] + self.replicate_counts[:, 2:]
        is_class_observed = [self.sample.n_cases > 0, self.sample.n_controls > 0]
        return self.replicate_counts[(class_sizes[:, is_class_observed] > 0).all(axis=1)]

    def _estimate_result_rates(self, is_positive: bool) -> tuple[DesignProportion, DesignProportion]:
        """Return the proportions of cases and of controls with the positive or the negative result."""
        case_cells, control_cells = ([0], [1]) if is_positive else ([2], [3])
        return self.estimate_proportion(case_cells, CASE_CELLS), self.estimate_proportion(control_cells, CONTROL_CELLS)


def _compute_correlation(a: DesignProportion, b: DesignProportion) -> float:
    return compute_estimate_correlation(np.cov(a.replicates, b.replicates)) if len(a.replicates) > 1 else 0.0


def _compute_lower_ratio_limit(a: DesignProportion, b: DesignProportion, correlation: float, level: float) -> float:
    """Return the ratio R at which MOVER's lower limit of `a` - R * `b` is 0, which is the root of a quadratic."""
    low_a, high_b = a.compute_wilson_limits(level)[0], b.compute_wilson_limits(level)[1]
    if not low_a:
        return 0.0
    quadratic, constant = high_b * (2 * b.estimate - high_b), low_a * (2 * a.estimate - low_a)
    linear = a.estimate * b.estimate - correlation * (a.estimate - low_a) * (high_b - b.estimate)
    root = math.sqrt(max(0, linear**2 - quadratic * constant))
    # Each form avoids cancellation for its sign of `linear`.
    return constant / (linear + root) if linear >= 0 else (linear - root) / quadratic


def _build_logit_interval(proportion: DesignProportion) -> Interval:
    """Wilson's limits are symmetric on the logit scale, and this form of them is finite for any estimate in (0, 1)."""
    estimate = proportion.estimate
    logit = math.log(estimate / (1 - estimate))

    def compute_limits(level: float) -> Limits:
        count_variance = proportion.compute_adjusted_size(level) * estimate * (1 - estimate)
        half_width = 2 * math.asinh(compute_critical_value(level) / (2 * math.sqrt(count_variance)))
        return logit - half_width, logit + half_width

    return Interval(estimate=logit, compute_limits=compute_limits)
