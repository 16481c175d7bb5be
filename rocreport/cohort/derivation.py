"""The record of a derived column. rocreport.preparation computes it."""

from dataclasses import dataclass

from rocreport.cohort.model import PreparationStep
from rocreport.common.messages import quote_value
from rocreport.config.derived_columns import DerivedColumnConfig


@dataclass(frozen=True, kw_only=True)
class Substitution:
    """The results beyond a measuring limit that an expression replaced with numbers."""

    column: str
    is_lower: bool
    row_count: int


@dataclass(frozen=True, kw_only=True)
class DerivationStep(PreparationStep):
    column: str
    config: DerivedColumnConfig
    is_numeric: bool
    undefined_codes: tuple[str, ...]  # of the warnings about a result that is missing because it is undefined
    substitutions: tuple[Substitution, ...]

    def format_lines(self) -> list[str]:
        return [
            self.config.expression.text,
            *(
                f"substituted in {quote_value(item.column)}: {item.row_count:,} "
                f"{'below' if item.is_lower else 'above'} the measuring limit"
                for item in self.substitutions
            ),
        ]
