"""The accuracy measures at one cutoff, with confidence intervals for the sampling design."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics
from rocreport.accuracy.result import AtPrevalence, MinimumTest
from rocreport.stats.design_table import DesignTable
from rocreport.stats.estimate import Estimate, Limits, to_optional_float
from rocreport.stats.intervals import invert_interval
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.proportion import compute_proportion_limits, is_wilson_test_liberal
from rocreport.stats.sample import Sample
from rocreport.stats.small_sample import EffectiveSize
from rocreport.stats.two_by_two import (
    PROPORTION_CELLS,
    compute_errors_per_1000,
    compute_likelihood_ratio_limits,
    compute_measures,
    compute_odds_ratio_limits,
    compute_predictive_value_limits,
    compute_predictive_values,
)

PREVALENCE_DEPENDENT_MEASURES = ("ppv", "npv", "accuracy")


@dataclass(frozen=True, kw_only=True)
class CutoffMeasures:
    context: EvaluationContext
    sample: Sample
    point: int
    replicates: ReplicateStatistics  # used only if the rows are weighted or clustered
    is_exact: bool = False  # overrides `intervals.proportion`

    @cached_property
    def counts(self) -> tuple[int, int, int, int]:
        """The unweighted tp, fp, fn and tn."""
        tp, fp, fn, tn = self.sample.unweighted_table.get_counts(self.point).astype(int).tolist()
        return tp, fp, fn, tn

    @cached_property
    def point_estimates(self) -> dict[str, float | None]:
        measures = compute_measures(self.sample.table.get_counts(self.point))
        return {measure: to_optional_float(value) for measure, value in measures.items()}

    @cached_property
    def _design_table(self) -> DesignTable | None:
        """None if the rows are independent."""
        if select_default_methods(self.sample).proportion == "configured":
            return None
        return DesignTable(
            sample=self.sample,
            is_positive=self.sample.score_indices < self.point,
            replicate_counts=self.replicates.get_counts(self.point),
        )

    def estimate_measure(self, measure: str) -> Estimate:
        estimate = self.point_estimates[measure]
        if estimate is None or (measure in PREVALENCE_DEPENDENT_MEASURES and self.context.is_case_control):
            return Estimate()
        return Estimate.from_limits(estimate, self.compute_limits(measure, self.context.level))

    def compute_effective_size(self, measure: str) -> EffectiveSize:
        """`measure` is a defined proportion. For independent rows, the size is its denominator."""
        numerator_cells, denominator_cells = PROPORTION_CELLS[measure]
        if table := self._design_table:
            return table.estimate_proportion(numerator_cells, denominator_cells).effective_size
        return EffectiveSize(size=sum(self.counts[cell] for cell in denominator_cells), df=None)

    def compute_limits(self, measure: str, level: float) -> Limits:
        if (table := self._design_table) is None:
            return self._compute_analytic_limits(measure, level)
        if measure in PROPORTION_CELLS:
            return table.estimate_proportion(*PROPORTION_CELLS[measure]).compute_limits(level)
        if measure == "dor":
            return table.compute_odds_ratio_limits(level)
        return table.compute_likelihood_ratio_limits(measure == "lr_positive", level)

    def evaluate_minimum(self, measure: str, minimum: float) -> MinimumTest:
        """Test `measure` by inverting its interval, which is exact where Wilson's would reject too often."""
        is_exact = (
            self._design_table is None
            and self.context.study.intervals.proportion == "wilson"
            and is_wilson_test_liberal(self.compute_effective_size(measure).size, minimum, self.context.level)
        )
        measures = replace(self, is_exact=is_exact)
        return MinimumTest(
            measure=measure,
            minimum=minimum,
            observed=measures.estimate_measure(measure),
            p=invert_interval(minimum, partial(measures.compute_limits, measure)),
            wilson_replaced=is_exact,
        )

    def evaluate_at_prevalence(self, prevalence: float) -> AtPrevalence:
        sensitivity, specificity = self.point_estimates["sensitivity"], self.point_estimates["specificity"]
        ppv, npv = Estimate(), Estimate()
        miss_count = false_alarm_count = cost = None
        if sensitivity is not None and specificity is not None:
            ppv, npv = self._estimate_predictive_values(sensitivity, specificity, prevalence)
            miss_count, false_alarm_count = compute_errors_per_1000(sensitivity, specificity, prevalence)
            if costs := self.context.study.costs:
                cost = miss_count * costs.miss + false_alarm_count * costs.false_alarm
        return AtPrevalence(
            prevalence=prevalence,
            ppv=ppv,
            npv=npv,
            missed_per_1000=miss_count,
            false_alarms_per_1000=false_alarm_count,
            cost_per_1000=cost,
        )

    def _compute_analytic_limits(self, measure: str, level: float) -> Limits:
        if measure in PROPORTION_CELLS:
            successes, total = (sum(self.counts[cell] for cell in cells) for cells in PROPORTION_CELLS[measure])
            method = "exact" if self.is_exact else self.context.study.intervals.proportion
            return compute_proportion_limits(successes, total, method, level)
        tp, fp, fn, tn = self.counts
        if measure == "dor":
            return compute_odds_ratio_limits(tp, fp, fn, tn, level)
        case_count, control_count = (tp, fp) if measure == "lr_positive" else (fn, tn)
        return compute_likelihood_ratio_limits(case_count, tp + fn, control_count, fp + tn, level)

    def _estimate_predictive_values(
        self, sensitivity: float, specificity: float, prevalence: float
    ) -> tuple[Estimate, Estimate]:
        ppv, npv = map(to_optional_float, compute_predictive_values(sensitivity, specificity, prevalence))
        ppv_limits, npv_limits = compute_predictive_value_limits(
            self.compute_limits("lr_positive", self.context.level),
            self.compute_limits("lr_negative", self.context.level),
            prevalence,
        )
        return Estimate.from_limits(ppv, ppv_limits), Estimate.from_limits(npv, npv_limits)
