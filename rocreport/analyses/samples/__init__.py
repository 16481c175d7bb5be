"""Validation or comparison in further samples."""

from rocreport.analyses.samples.config import MAX_FURTHER_SAMPLE_COUNT, FurtherSampleConfig, is_enabled
lazy from rocreport.analyses.samples.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.samples.report import build_content
lazy from rocreport.analyses.samples.result import SampleResult
lazy from rocreport.analyses.samples.validation import validate_config

KEY = ("second_sample", "further_samples")
RESULT_KEY = KEY

__all__ = [
    "KEY",
    "MAX_FURTHER_SAMPLE_COUNT",
    "RESULT_KEY",
    "FurtherSampleConfig",
    "SampleResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
