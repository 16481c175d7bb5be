"""The record of an exclusion. rocreport.preparation applies the rules."""

from dataclasses import dataclass

from rocreport.cohort.model import PreparationStep
from rocreport.config.exclusion import ExclusionRuleConfig


@dataclass(frozen=True, kw_only=True)
class ExclusionStep(PreparationStep):
    """One rule of `exclude`, or one value of reference.exclude. Counts are of participants, not of rows."""

    rule: ExclusionRuleConfig | None  # None for a value of reference.exclude
    reason: str  # the rule's reason, or the name of the diagnosis
    excluded_count: int  # not including those whom an earlier step excluded
    undetermined_count: int = 0  # among those whom no step excluded
    source_cluster_count: int | None = None  # before the first exclusion

    def format_lines(self) -> list[str]:
        undetermined = f"; {self.undetermined_count:,} undetermined and retained" if self.undetermined_count else ""
        return [f"{self.excluded_count:,} excluded{undetermined}: {self.reason}"]
