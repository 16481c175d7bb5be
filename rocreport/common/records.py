"""Field declarations for result records, and the records' conversion to JSON."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from enum import StrEnum
from typing import Any

type JsonValue = bool | int | float | str | list[JsonValue] | dict[str, JsonValue] | None


class NumberFormat(StrEnum):
    """How a result is printed, in generated text and in an author's placeholder alike."""

    COUNT = "count"
    PROPORTION = "prop"  # an AUC, a Youden index, or a difference of these
    RATE = "rate"  # sensitivity, specificity or a predictive value
    RATE_DIFFERENCE = "gap"
    RATIO = "ratio"
    PERCENT = "percent"
    SCORE = "score"  # a summary on a test's own scale
    EXACT = "exact"  # a cutoff or a setting, unrounded
    STATISTIC = "statistic"
    STANDARD_ERROR = "se"
    P_VALUE = "p"


type FormatDeclaration = NumberFormat | Callable[[Any], NumberFormat]

_PUBLIC_FIELDS: dict[type, dict[str, FormatDeclaration | None]] = {}  # a cache


def define_number(number_format: FormatDeclaration, default: Any = MISSING) -> Any:
    """Declare a field's number format, which the records nested in the field inherit.

    A callable `number_format` receives the record. An `int` field without a declaration is a count.
    """
    return field(default=default, metadata={"number_format": number_format})


def define_internal(default: Any = MISSING) -> Any:
    """Declare a field that is excluded from results.json, placeholders, `repr` and `==`."""
    return field(default=default, repr=False, compare=False, metadata={"internal": True})


def list_public_fields(record_type: type) -> dict[str, FormatDeclaration | None]:
    """Return the name and the declared format of each field that is not internal."""
    if record_type not in _PUBLIC_FIELDS:
        public_fields = [item for item in fields(record_type) if "internal" not in item.metadata]
        _PUBLIC_FIELDS[record_type] = {item.name: item.metadata.get("number_format") for item in public_fields}
    return _PUBLIC_FIELDS[record_type]


def to_json_value(value: Any) -> JsonValue:
    """Convert a result to strict JSON: NaN becomes null, and infinity the text "inf"."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if value is None or isinstance(value, int | str):
        return value
    if is_dataclass(value):
        return {name: to_json_value(getattr(value, name)) for name in list_public_fields(type(value))}
    if isinstance(value, Mapping):
        return {key: to_json_value(item) for key, item in value.items()}
    return [to_json_value(item) for item in value]
