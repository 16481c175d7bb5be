"""The one table from which a sample's design selects each default interval and test."""

from dataclasses import dataclass
from typing import Literal

from rocreport.stats.sample import Sample


@dataclass(frozen=True, kw_only=True)
class DefaultMethods:
    """docs/methods.md gives the reasons, and docs/measurements.md the error rates."""

    auc: Literal["delong", "conservative"]

    proportion: Literal["configured", "effective-wilson", "korn-graubard"]

    paired_aucs: Literal["delong", "mover"]
    paired_proportions: Literal["tango", "mover"]
    paired_predictions: Literal["analytic", "none"]  # predictive values and likelihood ratios


INDEPENDENT = DefaultMethods(
    auc="delong",
    proportion="configured",
    paired_aucs="delong",
    paired_proportions="tango",
    paired_predictions="analytic",
)
WEIGHTED = DefaultMethods(
    auc="conservative",
    proportion="korn-graubard",
    paired_aucs="mover",
    paired_proportions="mover",
    paired_predictions="none",
)
CLUSTERED = DefaultMethods(
    auc="conservative",
    proportion="effective-wilson",
    paired_aucs="mover",
    paired_proportions="tango",
    paired_predictions="analytic",
)


def select_default_methods(sample: Sample) -> DefaultMethods:
    if sample.design.independent:
        return INDEPENDENT
    return WEIGHTED if sample.design.weighted else CLUSTERED
