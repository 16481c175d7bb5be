"""The keys whose validity depends on whether a test is binary, which only its data show."""

from collections.abc import Iterator, Sequence

from rocreport.cohort.scores import Scores
from rocreport.common.diagnostics import Diagnostic
from rocreport.common.messages import quote_value
from rocreport.config.consistency import create_conflict
from rocreport.config.study import BaseStudy


def check_binary_keys(study: BaseStudy, test_scores: Sequence[Scores]) -> Iterator[Diagnostic]:
    for index, scores in enumerate(test_scores):
        if not scores.is_binary:
            yield from _check_scored_test(study, scores, index)
    if study.precision_recall and all(scores.is_binary for scores in test_scores):
        yield create_conflict(study, ("precision_recall",), "a binary test has no curve.", "Remove this key.")


def _check_scored_test(study: BaseStudy, scores: Scores, index: int) -> Iterator[Diagnostic]:
    test = scores.test
    if study.has_comparator:
        yield create_conflict(
            study,
            ("tests", index),
            f"reference.type is comparator, which requires a binary test, and {quote_value(test.column)} is not one.",
            "Give a column with two results and no `cutoffs`. To apply a cutoff, add a column under `derive`, "
            "as in `positive: score >= 10`.",
        )
    elif (test.minimum.sensitivity or test.minimum.specificity) and not test.cutoffs.prespecified:
        yield study.create_diagnostic(
            "invalid-value",
            ("tests", index),
            "minimum.sensitivity and minimum.specificity require a prespecified cutoff, unless the test is binary.",
            "Add one under cutoffs.prespecified.",
        )
    if test.definition:
        yield create_conflict(
            study,
            ("tests", index, "definition"),
            f"this key is for a binary test, and {quote_value(test.column)} is not one.",
            "Move the text to the `rationale` of a prespecified cutoff.",
        )
