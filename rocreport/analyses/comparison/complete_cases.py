"""The estimates of several tests, and their covariance, on the rows that have a score for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from rocreport.accuracy.contrasts import estimate_auc_covariance
from rocreport.accuracy.curve_estimates import evaluate_partial_auc
from rocreport.accuracy.cutoff_candidates import CutoffCandidates
from rocreport.accuracy.cutoff_measures import CutoffMeasures
from rocreport.accuracy.evaluation import Evaluation
from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics, resample_test
from rocreport.analyses.comparison.formulas import compute_binormal_auc_correlation, compute_correlation
from rocreport.stats.auc import compute_auc, compute_hanley_mcneil_se
from rocreport.stats.auc_interval import build_comparison_interval
from rocreport.stats.estimate import Array, Estimate
from rocreport.stats.intervals import Interval
from rocreport.stats.sample import Sample


@dataclass(frozen=True, kw_only=True)
class CompleteCases:
    context: EvaluationContext
    tests: Sequence[Evaluation]
    method: str
    configured_correlation: float | None

    @cached_property
    def samples(self) -> list[Sample]:
        row_mask = np.logical_and.reduce([test.sample.row_mask for test in self.tests])
        return [test.sample.select_rows(row_mask) for test in self.tests]

    @cached_property
    def replicates(self) -> list[ReplicateStatistics]:
        return [
            test.replicates
            if sample is test.sample
            else resample_test(self.context, test.scores, [sample], test.selection.to_fixed_cutoffs())[0]
            for test, sample in zip(self.tests, self.samples, strict=True)
        ]

    @cached_property
    def aucs(self) -> Array:
        return np.array([compute_auc(sample.table) for sample in self.samples])

    @cached_property
    def covariance(self) -> Array:
        if self.method == "bootstrap":
            return estimate_auc_covariance(self.samples, [replicates.values["auc"] for replicates in self.replicates])
        if self.method == "delong":
            return estimate_auc_covariance(self.samples, None)
        correlations = np.eye(len(self.tests))
        for i, j in combinations(range(len(self.tests)), 2):
            correlations[i, j] = correlations[j, i] = self.compute_auc_correlation(i, j)
        standard_errors = [compute_hanley_mcneil_se(sample.table) for sample in self.samples]
        return correlations * np.outer(standard_errors, standard_errors)

    @cached_property
    def auc_intervals(self) -> list[Interval]:
        """The intervals that MOVER combines under weights or clusters."""
        return [
            build_comparison_interval(sample, self.replicates[index].values["auc"] if sample.design.weighted else None)
            for index, sample in enumerate(self.samples)
        ]

    @cached_property
    def partial_aucs(self) -> dict[int, Estimate]:
        """The raw partial AUC, by the index of each test that has one."""
        return {
            index: evaluate_partial_auc(self.context, self.samples[index], self.replicates[index], *config.span).raw
            for index, test in enumerate(self.tests)
            if (config := test.result.spec.partial_auc)
        }

    @cached_property
    def cutoff_points(self) -> dict[int, int]:
        """The point of the curve at the main cutoff, by the index of each test whose cutoff is not exploratory."""
        return {
            index: CutoffCandidates(sample=self.samples[index], scale=test.scores.scale).find_point(cutoff.score)
            for index, test in enumerate(self.tests)
            if (cutoff := test.result.main_cutoff) and cutoff.status != "exploratory"
        }

    @cached_property
    def proportion_intervals(self) -> dict[str, dict[int, Interval]]:
        """The intervals that MOVER combines at `cutoff_points`, by measure and test index."""
        return {
            measure: {index: self._build_proportion_interval(index, measure) for index in self.cutoff_points}
            for measure in ("sensitivity", "specificity")
        }

    def _build_proportion_interval(self, index: int, measure: str) -> Interval:
        measures = CutoffMeasures(
            context=self.context,
            sample=self.samples[index],
            point=self.cutoff_points[index],
            replicates=self.replicates[index],
        )
        estimate = measures.point_estimates[measure] or 0.0
        return Interval(estimate=estimate, compute_limits=partial(measures.compute_limits, measure))

    def subtract_replicates(self, i: int, j: int, statistic: str) -> Array:
        return self.replicates[i].values[statistic] - self.replicates[j].values[statistic]

    def compute_auc_correlation(self, i: int, j: int) -> float:
        """Return the correlation that the Hanley-McNeil method uses for `tests[i]` and `tests[j]`."""
        if self.configured_correlation is not None:
            return self.configured_correlation
        sample_a, sample_b = self.samples[i], self.samples[j]
        if np.array_equal(sample_a.score_indices, sample_b.score_indices):
            return 1.0
        x, y = sample_a.scores[sample_a.score_indices], sample_b.scores[sample_b.score_indices]
        counts, is_finite = sample_a.design.counts[sample_a.rows], np.isfinite(x) & np.isfinite(y)
        case_correlation, control_correlation = (
            compute_correlation(x[mask], y[mask], counts[mask])
            for mask in (is_finite & sample_a.is_case, is_finite & ~sample_a.is_case)
        )
        return compute_binormal_auc_correlation(
            (case_correlation + control_correlation) / 2, (self.aucs[i] + self.aucs[j]) / 2
        )
