"""One-sided tests of the AUC, sensitivity and specificity against the values of `minimum`."""

from dataclasses import replace
from typing import Any

from rocreport.accuracy.cutoff_candidates import CutoffCandidates
from rocreport.accuracy.cutoff_measures import CutoffMeasures
from rocreport.accuracy.resampling import EvaluationContext, ReplicateStatistics
from rocreport.accuracy.result import RATES_BY_AGREEMENT_MEASURE, MinimumTest, TestResult
from rocreport.stats.auc_interval import AucInterval
from rocreport.stats.estimate import Estimate


def evaluate_minimums(
    context: EvaluationContext,
    result: TestResult,
    candidates: CutoffCandidates,
    auc_interval: AucInterval,
    replicates: ReplicateStatistics,
) -> tuple[MinimumTest, ...]:
    def evaluate_minimum(measure: str, minimum: float) -> MinimumTest:
        if measure == "auc":
            observed = Estimate(estimate=result.auc.estimate, low=result.auc.low, high=result.auc.high)
            p = auc_interval.compute_p_above(minimum, context.level)
            return MinimumTest(measure=measure, minimum=minimum, observed=observed, p=p)
        if not (cutoff := result.main_cutoff):
            return MinimumTest(measure=measure, minimum=minimum, observed=Estimate(), p=None)
        point = candidates.find_point(cutoff.score)
        measures = CutoffMeasures(context=context, sample=candidates.sample, point=point, replicates=replicates)
        rate = RATES_BY_AGREEMENT_MEASURE.get(measure, measure)
        return replace(measures.evaluate_minimum(rate, minimum), measure=measure)

    return tuple(evaluate_minimum(measure, minimum) for measure, minimum in result.spec.minimum if minimum is not None)


def attach_minimums(result: TestResult, minimums: tuple[MinimumTest, ...]) -> TestResult:
    """The main cutoff reports the intervals that `minimums` inverted."""
    estimates: dict[str, Any] = {test.measure: test.observed for test in minimums if test.wilson_replaced}
    if result.agreement:
        result = replace(result, agreement=replace(result.agreement, **estimates))
        estimates = {RATES_BY_AGREEMENT_MEASURE[measure]: estimate for measure, estimate in estimates.items()}
    main_cutoff = result.main_cutoff
    cutoffs = tuple(replace(cutoff, **estimates) if cutoff is main_cutoff else cutoff for cutoff in result.cutoffs)
    return replace(result, minimums=minimums, cutoffs=cutoffs)
