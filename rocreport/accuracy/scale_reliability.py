"""The completeness and internal consistency of a cohort's scales."""

from collections.abc import Iterator

import numpy as np

from rocreport.accuracy.scale_result import ItemResult, ScaleResult
from rocreport.cohort.model import Cohort
from rocreport.common.diagnostics import Diagnostic, create_warning
from rocreport.common.messages import format_list, quote_value
from rocreport.preparation.scales import ScaleColumn, ScaleStep
from rocreport.stats.estimate import NO_LIMITS, Estimate, to_optional_float
from rocreport.stats.reliability import (
    compute_cronbach_alpha,
    compute_feldt_limits,
    compute_item_covariance,
    compute_item_rest_correlations,
)


def summarize_scales(cohort: Cohort, level: float) -> tuple[ScaleResult, ...]:
    return tuple(_summarize_scale(cohort, step, level) for step in cohort.preparation if isinstance(step, ScaleStep))


def collect_scale_warnings(scale: ScaleResult, scope: str = "") -> Iterator[Diagnostic]:
    """`scope` names a further sample."""
    if items := [item for item in scale.items if (item.item_rest_correlation or 0) < 0]:
        descriptions = (
            f"{quote_value(item.column)} ({'reversed, ' * item.reversed}r = {item.item_rest_correlation:.2f})"
            for item in items
        )
        yield create_warning(
            "negative-item-correlation",
            f"In the scale {quote_value(scale.column)}{scope}, {format_list(descriptions)} "
            f"{'correlate' if len(items) > 1 else 'correlates'} negatively with the sum of the other items.",
            "Check `reverse` against the scoring manual: an item may be missing from it, or the file may already hold "
            "reversed scores.",
        )
    if scale.alpha.estimate is None:
        reason = "fewer than 2 participants answered every item" if scale.n_alpha < 2 else "its score is constant"
        yield create_warning(
            "not-estimable", f"The scale {quote_value(scale.column)} has no Cronbach's alpha: {reason}."
        )


def _summarize_scale(cohort: Cohort, step: ScaleStep, level: float) -> ScaleResult:
    column, design, items = cohort.sheet.columns[step.column], cohort.design, step.config.items
    assert isinstance(column, ScaleColumn)
    assert column.numbers is not None
    row_count = len(column.numbers)
    counts = design.counts.reshape(-1, row_count).sum(axis=0)  # a table of counts has two entries for each row
    # Verification weights do not apply, because unverified participants also answered the items.
    weights = counts if design.weights is None else counts * design.weights[:row_count]
    is_complete, is_unscored = ~np.isnan(column.item_scores).any(axis=1), np.isnan(column.numbers)
    is_used = is_complete & (weights > 0)
    participant_count = int(counts[is_used].sum())

    alpha, correlations = None, np.full(len(items), np.nan)
    if participant_count > 1:
        covariance = compute_item_covariance(column.item_scores[is_used], weights[is_used])
        alpha, correlations = compute_cronbach_alpha(covariance), compute_item_rest_correlations(covariance)
    limits = NO_LIMITS
    if alpha is not None and design.weights is None and design.clusters is None:
        limits = compute_feldt_limits(alpha, participant_count, len(items), level)
    return ScaleResult(
        column=step.column,
        n_complete=int(counts[is_complete].sum()),
        n_prorated=int(counts[~is_complete & ~is_unscored].sum()),
        n_unscored=int(counts[is_unscored].sum()),
        n_alpha=participant_count,
        alpha=Estimate.from_limits(alpha, limits),
        items=tuple(
            ItemResult(column=item, reversed=step.config.is_reversed(item), item_rest_correlation=to_optional_float(r))
            for item, r in zip(items, correlations, strict=True)
        ),
    )
