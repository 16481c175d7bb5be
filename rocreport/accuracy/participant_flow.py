"""Counts of analyzed and excluded participants, and validation of the `flow` key against them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from rocreport.accuracy.result import Exclusion, FlowResult
from rocreport.cohort.exclusions import ExclusionStep
from rocreport.cohort.model import Cohort
from rocreport.cohort.scores import Scores, is_positive
from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.common.text import fold_text
from rocreport.config.manuscript import FlowConfig
from rocreport.config.study import BaseStudy
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample


def count_excluded_participants(
    cohort: Cohort, scores: Scores, sample: Sample, row_mask: Array | None
) -> tuple[int, int, int]:
    """Count the participants of `row_mask` outside `sample` who lack a result, and those with an inconclusive one.

    The third count is the part of the second that is excluded for an inconclusive diagnosis.
    """
    design = cohort.design
    is_excluded = ~sample.row_mask if row_mask is None else ~sample.row_mask & row_mask
    has_index_result = scores.inconclusive | ~np.isnan(scores.values)
    has_reference_result = design.verified | cohort.reference_inconclusive
    is_inconclusive = has_index_result & has_reference_result & (scores.inconclusive | cohort.reference_inconclusive)
    return (
        int(design.counts[is_excluded & ~is_inconclusive].sum()),
        int(design.counts[is_excluded & is_inconclusive].sum()),
        int(design.counts[is_excluded & is_inconclusive & ~design.verified].sum()),
    )


def compute_flow(cohort: Cohort, cutoff: float | None) -> FlowResult:
    """Cross-tabulate the primary test's result at `cutoff` with the diagnosis."""
    scores, design, is_inconclusive = cohort.scores[0], cohort.design, cohort.reference_inconclusive
    is_scored = np.isfinite(scores.values)
    if cutoff is None:
        result_masks = {"scored": is_scored}
    else:
        is_test_positive = is_positive(scores, cutoff)
        result_masks = {"negative": is_scored & ~is_test_positive, "positive": is_scored & is_test_positive}
    result_masks |= {"inconclusive": scores.inconclusive, "missing": ~is_scored & ~scores.inconclusive}
    diagnosis_masks = {
        "present": design.is_case & ~is_inconclusive,
        "absent": design.is_control & ~is_inconclusive,
        "inconclusive": is_inconclusive,
        "missing": ~design.verified & ~is_inconclusive,
    }

    def count_by_diagnosis(row_mask: Array) -> frozendict[str, int]:
        return frozendict({name: int(design.counts[row_mask & mask].sum()) for name, mask in diagnosis_masks.items()})

    return FlowResult(
        total=int(design.counts.sum()),
        cutoff=None if cutoff is None else scores.scale.get_value(cutoff),
        counts=frozendict({name: count_by_diagnosis(mask) for name, mask in result_masks.items()}),
        n_clusters=cohort.cluster_count,
        excluded=_summarize_exclusions(cohort),
        source_cluster_count=_count_source_clusters(cohort),
    )


def _list_exclusion_steps(cohort: Cohort) -> list[ExclusionStep]:
    return [step for step in cohort.preparation if isinstance(step, ExclusionStep)]


def _count_source_clusters(cohort: Cohort) -> int | None:
    return next((step.source_cluster_count for step in _list_exclusion_steps(cohort)), cohort.cluster_count)


def _summarize_exclusions(cohort: Cohort) -> tuple[Exclusion, ...]:
    """Rules with the same reason are merged, so that an author can combine rare reasons."""
    groups: dict[tuple[str, bool], list[ExclusionStep]] = {}
    for step in _list_exclusion_steps(cohort):
        groups.setdefault((fold_text(step.reason), step.rule is None), []).append(step)
    return tuple(
        Exclusion(
            reason=steps[0].reason,
            n=sum(step.excluded_count for step in steps),
            n_undetermined=sum(step.undetermined_count for step in steps),
            is_diagnosis=is_diagnosis,
        )
        for (_, is_diagnosis), steps in groups.items()
    )


def count_eligibility_rules(exclusions: Sequence[Exclusion], screening: FlowConfig | None) -> int | None:
    """Return how many leading `exclusions` precede eligibility: every rule, unless flow.eligible implies fewer.

    Return None if no number of them gives flow.eligible.
    """
    if screening is None or screening.eligible is None:
        return sum(not item.is_diagnosis for item in exclusions)
    eligible_counts = _list_eligible_counts(exclusions, screening)
    return max((index for index, count in enumerate(eligible_counts) if count == screening.eligible), default=None)


def _list_eligible_counts(exclusions: Sequence[Exclusion], screening: FlowConfig) -> list[int]:
    """Return the number that remains after flow.excluded, and then after each of `exclusions`."""
    initial_count = screening.screened - sum(screening.excluded.values())
    return list(accumulate((-item.n for item in exclusions), initial=initial_count))


def check_screening_counts(study: BaseStudy, cohort: Cohort, key_path: KeyPath = ()) -> Iterator[Diagnostic]:
    """`key_path` is the parent of `flow`."""
    if not (flow := study.flow):
        return
    exclusions, cluster_count = _summarize_exclusions(cohort), _count_source_clusters(cohort)
    excluded_count, untested_count = sum(flow.excluded.values()), sum(flow.not_tested.values())
    rule_excluded_count = sum(item.n for item in exclusions)
    participant_count = int(cohort.design.counts.sum()) + rule_excluded_count
    screens_clusters = participant_count != flow.included_count == cluster_count
    # The rules count rows, which cannot be subtracted from clusters.
    eligible_counts = _list_eligible_counts(() if screens_clusters else exclusions, flow)
    prefix = f"the counts are inconsistent: {flow.screened:,} screened - {excluded_count:,} excluded"
    if flow.eligible not in (None, *eligible_counts):
        remainder = f" ({eligible_counts[-1]:,} after the exclusion rules)" if len(set(eligible_counts)) > 1 else ""
        yield study.create_diagnostic(
            "inconsistent-flow",
            (*key_path, "flow", "eligible"),
            f"{prefix} = {eligible_counts[0]:,}{remainder}, but `eligible` is {flow.eligible:,}.",
            "Correct `screened`, `excluded` or `eligible`.",
        )
    elif flow.included_count not in (participant_count, cluster_count):
        actual_text = f"the participant count in the data file is {participant_count:,}"
        if cluster_count:
            actual_text = f"the data file has {participant_count:,} observations in {cluster_count:,} clusters"
        hint = (
            "Correct the counts. Do not count a participant who is in the data file, even without results, "
            "under `excluded` or `not_tested`."
        )
        if rule_excluded_count:
            hint += f" The {rule_excluded_count:,} whom the exclusion rules remove are added to the diagram for you."
        message = f"{prefix} - {untested_count:,} not tested = {flow.included_count:,}, but {actual_text}."
        yield study.create_diagnostic("inconsistent-flow", (*key_path, "flow"), message, hint)
