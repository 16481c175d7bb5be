"""The comparisons of two tests at their main cutoffs, as table rows and as findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rocreport.accuracy.result import Contrast, Pair, RatioContrast
from rocreport.content.context import ReportContext
from rocreport.stats.estimate import Estimate

RATE_MEASURES = ("sensitivity", "specificity")
PREDICTIVE_MEASURES = ("ppv", "npv", "lr_positive", "lr_negative")

type Outcome = Literal["higher", "lower", "nonsignificant", "untested"]


@dataclass(frozen=True, kw_only=True)
class MeasureComparison:
    name: str  # the field of Pair
    contrast: Contrast | RatioContrast
    estimate: Estimate  # the difference or the ratio
    outcome: Outcome  # for the first test, by the adjusted p value

    @property
    def is_significant(self) -> bool:
        return self.outcome in ("higher", "lower")


def list_measure_comparisons(pair: Pair, names: Sequence[str], context: ReportContext) -> list[MeasureComparison]:
    return [_assess_measure(name, contrast, context) for name in names if (contrast := getattr(pair, name))]


def _assess_measure(name: str, contrast: Contrast | RatioContrast, context: ReportContext) -> MeasureComparison:
    estimate, null_value = (contrast.ratio, 1) if isinstance(contrast, RatioContrast) else (contrast.difference, 0)
    outcome: Outcome = "untested" if contrast.p is None else "nonsignificant"
    if context.is_significant(contrast.p_adjusted):
        outcome = "higher" if (estimate.estimate or 0) > null_value else "lower"
    return MeasureComparison(name=name, contrast=contrast, estimate=estimate, outcome=outcome)
