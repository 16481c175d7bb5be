"""Further reference standards or target conditions."""

from rocreport.analyses.outcomes.config import OutcomeConfig, is_enabled, validate_config
lazy from rocreport.accuracy.variant_result import VariantResult
lazy from rocreport.analyses.outcomes.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.outcomes.report import build_content

KEY = "outcomes"
RESULT_KEY = "outcomes"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "OutcomeConfig",
    "VariantResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
