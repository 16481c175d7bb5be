"""Evaluation of each entry of `outcomes`."""

from collections.abc import Iterable, Sequence

from rocreport.accuracy.context import AnalysisContext, Requirement
from rocreport.accuracy.variant_result import VariantResult
from rocreport.accuracy.variants import collect_variant_warnings, evaluate_variant
from rocreport.analyses.outcomes.config import OutcomeConfig, resolve_variant
from rocreport.common.diagnostics import Diagnostic
from rocreport.config.study import BaseStudy


def list_requirements(config: Sequence[OutcomeConfig], study: BaseStudy) -> Iterable[Requirement]:
    return (resolve_variant(entry, index, study) for index, entry in enumerate(config))


def compute_result(config: Sequence[OutcomeConfig], context: AnalysisContext) -> tuple[VariantResult, ...]:
    return tuple(
        evaluate_variant(context, ("outcomes", index), entry.prespecified) for index, entry in enumerate(config)
    )


def collect_diagnostics(result: Sequence[VariantResult], context: AnalysisContext) -> Iterable[Diagnostic]:
    return (warning for entry in result for warning in collect_variant_warnings(entry, context))
