"""The `second_sample` and `further_samples` keys."""

from typing import Literal

from rocreport.common import limits
from rocreport.config.data import DataConfig, ReferenceColumnConfig
from rocreport.config.derived_columns import DerivedColumnConfig
from rocreport.config.exclusion import MAX_RULE_COUNT, ReportedExclusionRuleConfig
from rocreport.config.fields import (
    Keyword,
    Label,
    Number,
    OneOrMany,
    Prose,
    Range,
    Section,
    Text,
    ValueCode,
    define_key,
)
from rocreport.config.manuscript import FlowConfig
from rocreport.config.scales import ScaleConfig
from rocreport.config.study import BaseStudy

# The default names. The first belongs to `second_sample`, if it is set.
ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MAX_FURTHER_SAMPLE_COUNT = len(ORDINALS) - 1


class SampleTestConfig(Section):
    shorthand = "column"
    column: Text = define_key("The column in this sample's file.")
    same_as: Text | None = define_key("The main sample's column for the same test, if its name differs.", None)
    direction: Keyword[Literal["higher", "lower"]] | None = define_key(
        "For a different test: which scores indicate the condition.", None
    )
    name: Text | None = define_key("For a different test: its name.", None)
    unit: Text | None = define_key("For a different test: its unit.", None)
    range: Range[Number] | None = define_key("As for the main sample's tests.", None)
    levels: OneOrMany[Label] | None = define_key("As for the main sample's tests.", None, min_length=2)
    missing: OneOrMany[ValueCode] = define_key("As for the main sample's tests.", ())
    inconclusive: OneOrMany[ValueCode] = define_key("As for the main sample's tests.", ())
    below_limit: OneOrMany[ValueCode] = define_key("As for the main sample's tests.", ())
    above_limit: OneOrMany[ValueCode] = define_key("As for the main sample's tests.", ())


class SampleDesignConfig(Section):
    shorthand = "type"
    type: Keyword[Literal["cohort", "case-control"]] = define_key(
        "`cohort` gives predictive values at this sample's own prevalence."
    )


class FurtherSampleConfig(Section):
    data: DataConfig = define_key(
        "Its data, with the same keys as `data`. Without `file`: the main file and its keys, except `select`."
    )
    name: Text | None = define_key("Its name in a sentence. Default: the second sample, the third, and so on.", None)
    reference: ReferenceColumnConfig = define_key(
        "Its diagnosis column and values, where they differ.", ReferenceColumnConfig
    )
    tests: OneOrMany[SampleTestConfig] = define_key("Its tests. Default: the main sample's, in the same columns.", ())
    derive: frozendict[Text, DerivedColumnConfig] = define_key(
        "Its derived columns, in place of the main sample's. `{}` for none.",
        frozendict(),
        max_length=limits.MAX_DERIVED_COLUMN_COUNT,
    )
    scales: frozendict[Text, ScaleConfig] = define_key(
        "Its scales, in place of the main sample's. `{}` for none.", frozendict(), max_length=limits.MAX_SCALE_COUNT
    )
    exclude: OneOrMany[ReportedExclusionRuleConfig] = define_key(
        "Its exclusion rules, in place of the main sample's. `[]` for none.", (), max_length=MAX_RULE_COUNT
    )
    design: SampleDesignConfig | None = define_key("Its design, if it differs from the main sample's.", None)
    flow: FlowConfig | None = define_key("Its own screening counts, for its flow diagram.", None)
    description: Prose | None = define_key("Who its participants were and how they were recruited.", None)
    disjoint: bool = define_key("States that it shares no participant with another sample, although rows agree.", False)


type SampleConfigs = tuple[FurtherSampleConfig | None, tuple[FurtherSampleConfig, ...]]  # the values of the two keys


def is_enabled(config: SampleConfigs, study: BaseStudy) -> bool:
    return any(config)
