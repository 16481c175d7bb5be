"""Accuracy in subgroups or sites, and the effect of case mix on the pooled AUC."""

from rocreport.analyses.subgroups.config import SubgroupConfig, is_enabled, validate_config
lazy from rocreport.analyses.subgroups.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.subgroups.report import build_content
lazy from rocreport.analyses.subgroups.result import SubgroupResult

KEY = "subgroups"
RESULT_KEY = "subgroups"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "SubgroupConfig",
    "SubgroupResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
