"""The `subgroups` key."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from rocreport.common import limits
from rocreport.common.diagnostics import Diagnostic, InvalidValueError
from rocreport.config.consistency import check_distinct_columns, check_has_rows
from rocreport.config.fields import (
    ClosedProportion,
    Label,
    Number,
    OneOrMany,
    Section,
    Text,
    define_key,
)
from rocreport.config.parsers import normalize_list
from rocreport.config.study import BaseStudy

MAX_MIX_ROUNDING_ERROR = 0.011  # accepts thirds written as 0.33
POSITION_PREFIX = "position "


class MixConfig(Section):
    cases: frozendict[Label, ClosedProportion] = define_key(
        "The proportion of cases from each level, as `level: proportion`."
    )
    controls: frozendict[Label, ClosedProportion] = define_key("The proportion of controls from each level.")

    @model_validator(mode="after")
    def _check_totals(self) -> Self:
        for key, proportions in (("cases", self.cases), ("controls", self.controls)):
            if abs((total := sum(proportions.values())) - 1) > MAX_MIX_ROUNDING_ERROR:
                raise InvalidValueError(f"the proportions of {key} sum to {total:g}.", "Make them sum to 1.")
        return self


def _index_labels(value: object) -> object:
    """Convert a list of labels to a mapping from each position, which is unambiguous for `breaks` only."""
    if isinstance(value, Mapping):
        return value
    labels = normalize_list(value)
    assert isinstance(labels, tuple)
    return {f"{POSITION_PREFIX}{index + 1}": label for index, label in enumerate(labels)}


class SubgroupConfig(Section):
    shorthand = "column"
    column: Text = define_key("The column that contains the groups or sites.")
    name: Text | None = define_key("The grouping's name in a sentence, such as `sex`. Default: the column.", None)
    prespecified: bool = define_key("Whether this analysis was planned. If not, it is reported as exploratory.", False)
    levels: OneOrMany[Label] = define_key("The levels, in display order. Default: sorted.", ())
    breaks: OneOrMany[Number] = define_key(
        "Ascending values that divide a numeric column. `[65]` gives under 65, and 65 or more.",
        (),
        max_length=limits.MAX_SUBGROUP_LEVEL_COUNT - 1,
    )
    unit: Text | None = define_key("The unit of `breaks`, such as `years`.", None)
    labels: Annotated[
        frozendict[Label, Text], BeforeValidator(_index_labels, json_schema_input_type=dict[str, str] | list[str])
    ] = define_key(
        'Wording to follow "in", as `level: wording`, such as `M: men`. With `breaks`, a list from the lowest group.',
        frozendict(),
    )
    mix: MixConfig | None = define_key(
        "Another mix of cases and controls, under which to compute the expected AUC.", None
    )

    @property
    def has_label_list(self) -> bool:
        return f"{POSITION_PREFIX}1" in self.labels

    @model_validator(mode="after")
    def _check_breaks(self) -> Self:
        if self.breaks and self.levels:
            raise InvalidValueError("breaks cannot be combined with levels.", "To name the groups, use `labels`.")
        if self.unit and not self.breaks:
            raise InvalidValueError("unit applies only with breaks.", "Add `breaks`, or remove `unit`.")
        if any(low >= high for low, high in pairwise(self.breaks)):
            raise InvalidValueError("breaks are not in ascending order.", "List each once, from the lowest.")
        if self.has_label_list and not self.breaks:
            raise InvalidValueError(
                "labels does not say which level each label is for.",
                "Write `level: wording`, as in {M: men, F: women}.",
            )
        if self.has_label_list and len(self.labels) != len(self.breaks) + 1:
            raise InvalidValueError(
                f"breaks gives {len(self.breaks) + 1} groups, but labels has {len(self.labels)}.",
                "Give one label for each group, from the lowest values to the highest.",
            )
        return self


def is_enabled(config: Sequence[SubgroupConfig], study: BaseStudy) -> bool:
    return bool(config)


def validate_config(config: Sequence[SubgroupConfig], study: BaseStudy) -> Iterable[Diagnostic]:
    if config:
        yield from check_has_rows(study, "subgroups")
    yield from check_distinct_columns(study, "subgroups", [grouping.column for grouping in config])
