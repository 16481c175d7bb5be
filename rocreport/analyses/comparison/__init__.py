"""Comparison of several tests on the same participants."""

from rocreport.analyses.comparison.config import ComparisonConfig, is_enabled, validate_config
lazy from rocreport.analyses.comparison.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.comparison.report import build_content
lazy from rocreport.analyses.comparison.result import ComparisonResult

KEY = "comparison"
RESULT_KEY = "comparison"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "ComparisonConfig",
    "ComparisonResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
