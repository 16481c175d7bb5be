"""Evaluation of every test on the main sample."""

from rocreport.accuracy.binary_checks import check_binary_keys
from rocreport.accuracy.cutoff_selection import CutoffSelection, select_cutoffs
from rocreport.accuracy.evaluation import Evaluation, evaluate_test
from rocreport.accuracy.participant_flow import check_screening_counts
from rocreport.accuracy.resampling import EvaluationContext
from rocreport.cohort.model import Cohort
from rocreport.common.diagnostics import Diagnostic, capture_diagnostics, raise_diagnostics
from rocreport.common.messages import quote_value
from rocreport.config.study import BaseStudy
from rocreport.stats.sample import Sample


def evaluate_tests(context: EvaluationContext, cohort: Cohort, with_band: bool) -> tuple[Evaluation, ...]:
    """`with_band` adds the confidence band of the first ROC curve, which only the figure needs."""
    samples = [Sample.from_scores(cohort.design, scores.signed) for scores in cohort.scores]
    selections = _select_all_cutoffs(context.study, cohort, samples)
    banded_scores = next((scores for scores in cohort.scores if with_band and not scores.is_binary), None)
    return tuple(
        evaluate_test(context, cohort, scores, sample, selection, with_band=scores is banded_scores)
        for scores, sample, selection in zip(cohort.scores, samples, selections, strict=True)
    )


def _select_all_cutoffs(study: BaseStudy, cohort: Cohort, samples: list[Sample]) -> list[CutoffSelection]:
    """Raises one InputError with the faults of every test and of `flow`."""
    selections = []
    diagnostics: list[Diagnostic] = list(check_binary_keys(study, cohort.scores))
    for index, (scores, sample) in enumerate(zip(cohort.scores, samples, strict=True)):
        if not sample.has_both_classes:
            diagnostics.append(
                study.create_diagnostic(
                    "empty-class",
                    ("tests", index),
                    f"no {'control' if sample.n_cases else 'case'} has scores for both "
                    f"{quote_value(scores.test.column)} and the primary test.",
                    "Add the missing scores, or remove this test.",
                )
            )
            continue
        with capture_diagnostics(diagnostics):
            default_count = _get_default_cutoff_count(index, len(samples))
            selections.append(select_cutoffs(study, scores, sample, ("tests", index), default_count))
    raise_diagnostics([*diagnostics, *check_screening_counts(study, cohort)])
    return selections


def _get_default_cutoff_count(test_index: int, test_count: int) -> int:
    """Secondary tests get fewer cutoffs, which limits the row count of the cutoff table."""
    if test_index == 0:
        return 8
    return 5 if test_count <= 4 else 3
