"""The categories of participants that a display counts. The review page names the small ones."""

from dataclasses import dataclass
from enum import StrEnum

from rocreport.accuracy.result import Condition
from rocreport.common.privacy import MIN_CATEGORY_SIZE


class CategoryHint(StrEnum):
    """Selects the advice in review/categories.html."""

    MERGE_VALUES = "merge-values"
    MERGE_REASONS = "merge-reasons"
    WIDEN_BANDS = "widen-bands"
    SEPARATE_CUTOFFS = "separate-cutoffs"
    OMIT_SUMMARIES = "omit-summaries"


@dataclass(frozen=True, kw_only=True)
class Category:
    """A count is None if the display does not print it."""

    variable: str = ""  # what is categorized, such as a characteristic or a test
    label: str = ""
    conditions: tuple[Condition, ...] = ()  # the limits of a score interval
    case_count: int | None = None
    control_count: int | None = None
    total_count: int | None = None
    hint: CategoryHint = CategoryHint.MERGE_VALUES
    is_result: bool = True  # whether results.json has it too

    @property
    def small_counts(self) -> dict[str, int]:
        """The counts under MIN_CATEGORY_SIZE, except 0, which identifies no one."""
        counts = {"cases": self.case_count, "controls": self.control_count, "total": self.total_count}
        return {group: count for group, count in counts.items() if count and count < MIN_CATEGORY_SIZE}
