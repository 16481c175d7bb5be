"""Differences in predictive values and ratios of likelihood ratios between two tests at their main cutoffs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocreport.accuracy.result import Contrast, Pair, RatioContrast
from rocreport.analyses.comparison.complete_cases import CompleteCases
from rocreport.analyses.comparison.paired_predictions import PairedCounts, PairedPredictions
from rocreport.analyses.comparison.paired_proportions import estimate_design_effect
from rocreport.stats.differences import Difference
from rocreport.stats.distributions import compute_critical_value, compute_upper_tail
from rocreport.stats.estimate import Array, Estimate, divide_silently, to_optional_float
from rocreport.stats.method_selection import select_default_methods
from rocreport.stats.sample import Sample


@dataclass(frozen=True, kw_only=True)
class ResultComparison:
    """Two tests on one result, positive or negative. Each array has one element for each row of `sample`."""

    sample: Sample
    is_positive: bool
    has_result_a: Array
    has_result_b: Array
    level: float

    @cached_property
    def is_correct(self) -> Array:
        return self.sample.is_case == self.is_positive

    @cached_property
    def predictions(self) -> PairedPredictions:
        cells = 4 * self.is_correct + 2 * self.has_result_a + self.has_result_b
        counts = np.bincount(cells, self.sample.design.weighted_counts[self.sample.rows], 8).reshape(2, 4).tolist()
        incorrect, correct = (PairedCounts(both, only_a, only_b) for _, only_b, only_a, both in counts)
        return PairedPredictions(correct=correct, incorrect=incorrect)

    @property
    def supports_inference(self) -> bool:
        return select_default_methods(self.sample).paired_predictions != "none" and not self.sample.has_few_clusters

    @property
    def df(self) -> int | None:
        return None if self.sample.design.clusters is None else int(min(self.sample.class_unit_counts)) - 1

    @property
    def has_variance_floor(self) -> bool:
        return bool(self.predictions.correct.added_count or self.predictions.incorrect.added_count)

    def compare_predictive_values(self) -> Contrast:
        predictions = self.predictions
        estimate = predictions.difference if all(predictions.totals) else None
        if estimate is None or not self.supports_inference:
            return Contrast(difference=Difference(estimate=estimate), z=None, p=None, p_adjusted=None)
        (value_a, value_b), (total_a, total_b) = predictions.predictive_values, predictions.totals
        se_factor = self._estimate_se_factor(
            self.has_result_a * (self.is_correct - value_a) / total_a
            - self.has_result_b * (self.is_correct - value_b) / total_b
        )
        low, high = predictions.compute_difference_limits(se_factor * compute_critical_value(self.level, self.df))
        z = estimate / (se_factor * math.sqrt(predictions.compute_difference_variance()))
        return Contrast(
            difference=Difference(estimate=estimate, low=low, high=high, df=self.df),
            z=z,
            p=2 * compute_upper_tail(abs(z), self.df),
            p_adjusted=None,
            method="kosinski",
        )

    def compare_likelihood_ratios(self) -> RatioContrast:
        correct, incorrect = self.predictions.correct, self.predictions.incorrect
        cases, controls = (correct, incorrect) if self.is_positive else (incorrect, correct)
        estimate = to_optional_float(divide_silently(cases.a * controls.b, cases.b * controls.a))
        log_se = self.predictions.compute_log_ratio_se()
        if estimate is None or log_se is None or not self.supports_inference:
            return RatioContrast(ratio=Estimate(estimate=estimate))
        log_se *= self._estimate_se_factor(
            self.has_result_a / np.where(self.is_correct, correct.a, -incorrect.a)
            - self.has_result_b / np.where(self.is_correct, correct.b, -incorrect.b)
        )
        factor, z = math.exp(compute_critical_value(self.level, self.df) * log_se), math.log(estimate) / log_se
        return RatioContrast(
            ratio=Estimate(estimate=estimate, low=estimate / factor, high=estimate * factor),
            z=z,
            df=self.df,
            p=2 * compute_upper_tail(abs(z), self.df),
            method="delta",
        )

    def _estimate_se_factor(self, influences: Array) -> float:
        """Return the square root of the design effect of a statistic with the rows' `influences`."""
        design, rows = self.sample.design, self.sample.rows
        if design.clusters is None:
            return 1.0
        # The scaling makes the tolerance of estimate_design_effect independent of the sample size.
        return math.sqrt(estimate_design_effect(influences * len(rows), design.counts[rows], design.clusters[rows]))


def add_predictive_contrasts(pair: Pair, data: CompleteCases, i: int, j: int) -> Pair:
    """Return `pair` unchanged against a comparator, or unless both main cutoffs are not exploratory."""
    study = data.context.study
    if study.has_comparator or i not in data.cutoff_points or j not in data.cutoff_points:
        return pair
    is_positive_a, is_positive_b = (data.samples[index].score_indices < data.cutoff_points[index] for index in (i, j))
    positive, negative = (
        ResultComparison(
            sample=data.samples[i],
            is_positive=is_positive,
            has_result_a=is_positive_a == is_positive,
            has_result_b=is_positive_b == is_positive,
            level=data.context.level,
        )
        for is_positive in (True, False)
    )
    is_cohort = study.design.type == "cohort"
    return replace(
        pair,
        ppv=positive.compare_predictive_values() if is_cohort else None,
        npv=negative.compare_predictive_values() if is_cohort else None,
        lr_positive=positive.compare_likelihood_ratios(),
        lr_negative=negative.compare_likelihood_ratios(),
        has_variance_floor=positive.has_variance_floor,  # both results have the same discordant counts
    )
