"""The printed name of each level of a grouping."""

import re
from collections.abc import Sequence

from rocreport.analyses.subgroups.config import SubgroupConfig
from rocreport.cohort.labels import normalize_label
from rocreport.common.diagnostics import InputError, KeyPath
from rocreport.common.messages import format_list, quote_value
from rocreport.config.study import BaseStudy
from rocreport.readers.sheet import Column


def resolve_labels(
    study: BaseStudy, config: SubgroupConfig, key_path: KeyPath, level_names: Sequence[str], column: Column
) -> dict[str, str]:
    """Return the author's labels by level name."""

    def create_error(code: str, message: str, hint: str) -> InputError:
        return InputError(study.create_diagnostic(code, key_path, message, hint))

    labels: dict[str, str] = {}
    keys = level_names if config.has_label_list else config.labels
    for key, label in zip(keys, config.labels.values(), strict=True):
        name = find_level(key, level_names) or find_level(column.value_labels.get(key, ""), level_names)
        if name is None:
            hint = f"Use one of {format_list(map(quote_value, level_names))}."
            raise create_error("unknown-level", f"{quote_value(key)} is not a level of this grouping.", hint)
        if name in labels:
            raise create_error("duplicate-level", f"the level {quote_value(name)} has two labels.", "Remove one.")
        labels[name] = label
    printed_labels = [labels.get(name, name) for name in level_names]
    for label in labels.values():
        if printed_labels.count(label) > 1:
            hint = "Give each level its own label. To merge levels, recode the column."
            raise create_error("duplicate-level", f"two levels would be printed as {quote_value(label)}.", hint)
    return labels


def find_level(key: str, level_names: Sequence[str]) -> str | None:
    """An exact match comes first, because levels such as AA and Aa can differ in letter case only."""
    if key in level_names:
        return key
    matches = [name for name in level_names if normalize_label(name) == normalize_label(key.replace(">=", "≥"))]
    return matches[0] if len(matches) == 1 else None


def format_default_label(level_name: str, config: SubgroupConfig) -> str:
    """Typeset an interval such as "<65" as "< 65 years". A category keeps its name."""
    if not config.breaks:
        return level_name
    unit = config.unit or ""
    separator = "" if unit in ("", "%") else " "
    return re.sub("(?<=[<≥])", "\N{NO-BREAK SPACE}", re.sub(r"(?<!e)-", "−", level_name)) + separator + unit
