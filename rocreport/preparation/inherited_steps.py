"""The computed columns that a further sample inherits, although its file may lack the inputs of some."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rocreport.cohort.builder import SampleConfig
from rocreport.cohort.reading import ColumnKey
from rocreport.common.text import fold_text
from rocreport.config.derived_columns import list_dependencies
from rocreport.preparation.exclusions import list_rule_columns


def list_required_names(sample: SampleConfig, names: Iterable[str | None]) -> set[str]:
    """Return the fold_text of `names` and of every column from which `sample` computes them."""
    return list_dependencies(filter(None, names), sample.derive, sample.scales)


def drop_unused_definitions(sample: SampleConfig, column_keys: Sequence[ColumnKey]) -> SampleConfig:
    """Keep the computed columns that `column_keys` or an exclusion rule needs."""
    names = list_required_names(sample, (name for name, _ in [*column_keys, *list_rule_columns(sample.exclude)]))

    def select_used[T](definitions: Mapping[str, T]) -> frozendict[str, T]:
        return frozendict({name: item for name, item in definitions.items() if fold_text(name) in names})

    return replace(sample, derive=select_used(sample.derive), scales=select_used(sample.scales))
