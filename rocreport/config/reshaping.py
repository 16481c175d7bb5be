"""The sections under `pivot`, `collapse` and a join's `columns`."""

from typing import Literal, Self

from pydantic import model_validator

from rocreport.common.diagnostics import InvalidValueError
from rocreport.config.fields import Keyword, OneOrMany, Section, Text, define_key

CollapseRule = Keyword[Literal["first", "last", "min", "max", "mean", "only"]]


class PivotConfig(Section):
    names: Text = define_key("The column whose values become column names, such as the analyte.")
    values: Text = define_key("The column with the results.")

    @model_validator(mode="after")
    def _check_distinct_columns(self) -> Self:
        if self.names.casefold() == self.values.casefold():
            raise InvalidValueError("`names` and `values` are the same column.", "Name two different columns.")
        return self


class CollapseColumnConfig(Section):
    column: Text = define_key("The column.")
    keep: CollapseRule = define_key("The rule for this column.")


class CollapseConfig(Section):
    shorthand = "keep"
    keep: CollapseRule = define_key(
        "Which of a participant's non-missing values counts, in each column. With `only`, they must be equal."
    )
    order: Text | None = define_key("The column of numbers or dates that defines `first` and `last`.", None)
    columns: OneOrMany[CollapseColumnConfig] = define_key("Other rules for single columns.", ())

    def get_column_rule(self, name: str) -> str | None:
        return next((config.keep for config in self.columns if config.column.casefold() == name.casefold()), None)

    @model_validator(mode="after")
    def _check_rules(self) -> Self:
        if self.order and {"first", "last"}.isdisjoint([self.keep, *(config.keep for config in self.columns)]):
            raise InvalidValueError("`order` applies only to first and last.", "Remove it, or correct `keep`.")
        if len({config.column.casefold() for config in self.columns}) < len(self.columns):
            raise InvalidValueError("`columns` has two entries for one column.", "Remove one of them.")
        return self


class JoinColumnConfig(Section):
    shorthand = "column"
    column: Text = define_key("The column of the joined table.")
    rename: Text | None = define_key("Its name in the rest of the config.", None)

    @property
    def name(self) -> str:
        return self.rename or self.column
