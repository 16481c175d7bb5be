"""The sample size that the author's planning values require."""

from rocreport.analyses.sample_size.config import SampleSizeConfig, is_enabled, validate_config
lazy from rocreport.analyses.sample_size.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.sample_size.report import build_content
lazy from rocreport.analyses.sample_size.result import SampleSizeResult

KEY = "sample_size"
RESULT_KEY = "plan"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "SampleSizeConfig",
    "SampleSizeResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
