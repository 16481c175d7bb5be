"""Decision curve analysis: net benefit over a range of threshold probabilities."""

from rocreport.analyses.decision_curve.config import DecisionCurveConfig, is_enabled, validate_config
lazy from rocreport.analyses.decision_curve.compute import collect_diagnostics, compute_result, list_requirements
lazy from rocreport.analyses.decision_curve.report import build_content
lazy from rocreport.analyses.decision_curve.result import DecisionCurveResult

KEY = "decision_curve"
RESULT_KEY = "decision_curve"

__all__ = [
    "KEY",
    "RESULT_KEY",
    "DecisionCurveConfig",
    "DecisionCurveResult",
    "build_content",
    "collect_diagnostics",
    "compute_result",
    "is_enabled",
    "list_requirements",
    "validate_config",
]
