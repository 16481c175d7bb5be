"""The records of `select`, `pivot`, `collapse` and `join`, which `check`, the Method and verify.R read."""

from collections.abc import Mapping
from dataclasses import dataclass

from rocreport.cohort.model import PreparationStep
from rocreport.common.diagnostics import SourceLocation
from rocreport.common.messages import format_list
from rocreport.config.data import DataConfig
from rocreport.config.expressions.tree import Expression
from rocreport.readers.sheet import Layout, Sheet
from rocreport.stats.estimate import Array

RULE_NAMES = frozendict(first="first", last="last", min="lowest", max="highest", mean="mean")


@dataclass(frozen=True, kw_only=True)
class ReadStep(PreparationStep):
    location: SourceLocation
    layout: Layout


@dataclass(frozen=True, kw_only=True)
class SelectStep(PreparationStep):
    condition: Expression
    omitted_row_count: int
    undetermined_rows: Array  # row numbers

    def format_lines(self) -> list[str]:
        lines = [f"not selected: {self.omitted_row_count:,}"]
        if len(self.undetermined_rows):
            lines.append(_format_rows("of these, because of a missing value", self.undetermined_rows))
        return lines


@dataclass(frozen=True, kw_only=True)
class ReshapeStep(PreparationStep):
    order_name: str | None
    rules: Mapping[str, str]  # by column name, for the columns in which some participant's values differ

    def format_lines(self) -> list[str]:
        return [f"{name}: the {RULE_NAMES[rule]} of a participant's values" for name, rule in self.rules.items()]


@dataclass(frozen=True, kw_only=True)
class JoinStep(PreparationStep):
    """The steps of the joined table precede this one. Their key paths start with its key path."""

    joined_sheet: Sheet
    data: DataConfig  # how the joined table was read
    checksum: str | None  # None for a DataFrame
    is_same_file: bool
    by_names: tuple[str, ...]  # in the main table
    id_names: tuple[str, ...]  # in the joined table
    source_names: Mapping[str, str]  # each added column's name in the joined table
    unmatched_rows: Array  # row numbers in the main table
    unused_rows: Array  # row numbers in the joined table
    unselected_row_count: int  # further joined rows, which match only rows that data.select omits

    def format_lines(self) -> list[str]:
        lines = [
            _format_rows("without a match in the joined table, retained with missing values", self.unmatched_rows),
            _format_rows("only in the joined table, so not in the study", self.unused_rows),
        ]
        if self.unselected_row_count:
            lines.append(f"matching only rows that were not selected: {self.unselected_row_count:,}")
        return lines


def _format_rows(description: str, row_numbers: Array) -> str:
    rows = f" ({'rows' if len(row_numbers) > 1 else 'row'} {format_list(row_numbers.tolist())})"
    return f"{description}: {len(row_numbers):,}{rows if len(row_numbers) else ''}"
