"""The codes that `tests` and `reference` declare, which also apply where an expression reads their columns."""

from rocreport.cohort.builder import SampleConfig
from rocreport.common.text import fold_text
from rocreport.config.data import ColumnConfig, DataConfig, ReferenceColumnConfig
from rocreport.config.index_test import IndexTestConfig


class DeclaredColumn(ColumnConfig):
    inconclusive: tuple[str, ...] = ()  # missing as a number, and a category as a label
    below_limit: tuple[str, ...] = ()
    above_limit: tuple[str, ...] = ()
    is_percentage: bool = False


def merge_declarations(sample: SampleConfig) -> DataConfig:
    """Return `sample.data` with a DeclaredColumn in `columns` for each test and for the reference."""
    configs = {fold_text(config.column): config for config in sample.data.columns}
    sections: list[ReferenceColumnConfig | IndexTestConfig] = [sample.reference, *sample.tests]
    for section in sections:
        if name := section.column:
            config = configs.get(fold_text(name)) or ColumnConfig(column=name)
            values = dict(config) | {
                "missing": (*config.missing, *section.missing),
                "is_percentage": getattr(section, "unit", None) == "%",
                **{key: getattr(section, key, ()) for key in ("inconclusive", "below_limit", "above_limit")},
            }
            configs[fold_text(name)] = DeclaredColumn.model_construct(None, **values)
    return sample.data.model_copy(update={"columns": tuple(configs.values())})
