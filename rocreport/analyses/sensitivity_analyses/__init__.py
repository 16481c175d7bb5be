"""Repetitions of the main analysis with other exclusions or definitions."""

from rocreport.analyses.sensitivity_analyses.config import SensitivityAnalysisConfig, is_enabled, validate_config
lazy from rocreport.accuracy.variant_result import VariantResult
lazy from rocreport.analyses.sensitivity_analyses.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.sensitivity_analyses.report import build_content

KEY = "sensitivity_analyses"
RESULT_KEY = "sensitivity_analyses"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "SensitivityAnalysisConfig",
    "VariantResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
