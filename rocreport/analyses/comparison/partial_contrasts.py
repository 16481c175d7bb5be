"""The difference between two paired partial AUCs."""

from rocreport.accuracy.result import Contrast
from rocreport.analyses.comparison.complete_cases import CompleteCases
from rocreport.analyses.comparison.replicate_contrasts import build_bootstrap_contrast, build_mover_contrast
from rocreport.stats.distributions import compute_critical_value
from rocreport.stats.estimate import NO_LIMITS, Estimate, Limits
from rocreport.stats.intervals import Interval
from rocreport.stats.small_sample import compute_design_df


def compare_partial_aucs(data: CompleteCases, i: int, j: int) -> Contrast | None:
    """Return None unless both tests have a partial AUC over the same range."""
    config_a, config_b = (data.tests[index].result.spec.partial_auc for index in (i, j))
    if not (config_a and config_b and config_a.span == config_b.span):
        return None
    context, sample, a, b = data.context, data.samples[i], data.partial_aucs[i], data.partial_aucs[j]
    if context.study.comparison_method == "delong" or not sample.can_resample:
        estimate = (a.estimate or 0) - (b.estimate or 0)
        return build_bootstrap_contrast(context, sample, estimate, data.subtract_replicates(i, j, "partial_auc"))
    df = compute_design_df(sample)
    return build_mover_contrast(
        sample,
        _extend_interval(a, context.level, df),
        _extend_interval(b, context.level, df),
        [data.replicates[index].values["partial_auc"] for index in (i, j)],
        context.level,
    )


def _extend_interval(estimate: Estimate, reported_level: float, df: float | None) -> Interval:
    """Scale the limits to other levels by the critical value, since percentiles cannot resolve a small p value."""
    value, reported_critical_value = estimate.estimate or 0, compute_critical_value(reported_level, df)

    def compute_limits(level: float) -> Limits:
        if estimate.low is None or estimate.high is None:
            return NO_LIMITS
        factor = compute_critical_value(level, df) / reported_critical_value
        return value - factor * (value - estimate.low), value + factor * (estimate.high - value)

    return Interval(estimate=value, compute_limits=compute_limits)
