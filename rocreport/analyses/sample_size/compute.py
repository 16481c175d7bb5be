"""The sample sizes required by the planning values of `sample_size`."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from rocreport.accuracy.context import AnalysisContext, Requirement
from rocreport.analyses.sample_size.config import SampleSizeConfig
from rocreport.analyses.sample_size.formulas import (
    compute_auc_half_width,
    compute_proportion_half_width,
    count_cases_for_auc,
    count_cases_for_auc_difference,
    count_participants_for_proportion,
    find_min_count,
)
from rocreport.analyses.sample_size.result import SampleSizeResult, SampleSizeTarget
from rocreport.common.diagnostics import Diagnostic
from rocreport.config.study import BaseStudy, IntervalsConfig

HALF_WIDTH_TOLERANCE = 0.01  # relative; within it, the count from the published formula is kept


def list_requirements(config: SampleSizeConfig, study: BaseStudy) -> Iterable[Requirement]:
    return ()


def compute_result(config: SampleSizeConfig, context: AnalysisContext) -> SampleSizeResult | None:
    return compute_plan(config, context.study.intervals)


def collect_diagnostics(result: SampleSizeResult | None, context: AnalysisContext) -> Iterable[Diagnostic]:
    return ()


def compute_plan(config: SampleSizeConfig, intervals: IntervalsConfig) -> SampleSizeResult | None:
    """Return None if `config` has only a rationale."""
    if (prevalence := config.prevalence) is None:
        return None
    level, half_width = intervals.level, config.half_width or 0

    def build_target(measure: str, count: int, interval: str | None = None) -> SampleSizeTarget:
        """`count` is of controls for specificity, and of cases otherwise."""
        counts_controls = measure == "specificity"
        total = math.floor(count / (1 - prevalence if counts_controls else prevalence) + 0.5)
        cases = total - count if counts_controls else count
        return SampleSizeTarget(measure=measure, cases=cases, controls=total - cases, total=total, interval=interval)

    def build_precision_target(
        measure: str, formula_count: int, method: str, compute_half_width: Callable[[int], float]
    ) -> SampleSizeTarget:
        """Increase `formula_count` if the interval of `method` would be too wide."""
        if compute_half_width(formula_count) <= half_width * (1 + HALF_WIDTH_TOLERANCE):
            return build_target(measure, formula_count)
        count = find_min_count(lambda count: compute_half_width(count) <= half_width, formula_count)
        return build_target(measure, count, method)

    targets = []
    if config.auc and half_width:
        count = count_cases_for_auc(config.auc, half_width, prevalence, level)
        compute_half_width = partial(compute_auc_half_width, config.auc, prevalence, intervals.auc, level)
        targets.append(build_precision_target("auc", count, intervals.auc, compute_half_width))
    for measure, proportion in (("sensitivity", config.sensitivity), ("specificity", config.specificity)):
        if proportion and half_width:
            count = count_participants_for_proportion(proportion, half_width, level)
            compute_half_width = partial(compute_proportion_half_width, proportion, intervals.proportion, level)
            targets.append(build_precision_target(measure, count, intervals.proportion, compute_half_width))
    if config.auc and config.other_auc:
        n_cases = count_cases_for_auc_difference(
            config.auc, config.other_auc, config.correlation, prevalence, config.power, level
        )
        targets.append(build_target("difference", n_cases))
    return SampleSizeResult(targets=tuple(targets), deciding=max(targets, key=lambda target: target.total))
