"""Parsers of single config values. Each raises InvalidValueError, to which validation adds the location."""

import codecs
import contextlib
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import format_alternatives, quote_value
from rocreport.common.text import CONTROL_CHARACTERS
from rocreport.config.source import resolve_config_path

PYTHON_SPECIFIC_CODECS = ("charmap", "idna", "mbcs", "oem", "punycode", "raw-unicode-escape", "unicode-escape")


def parse_label(value: object) -> str:
    if value is None or isinstance(value, Mapping | list | tuple | set):
        raise InvalidValueError(
            "expected a single value.", "If the text contains a colon, a comma or a bracket, put it in quotes."
        )
    return " ".join(CONTROL_CHARACTERS.sub(" ", str(value)).split())


def parse_code(value: object) -> str:
    """Reject several numeric codes in one string, which would silently match no cell."""
    if re.fullmatch(r"-?[\d.]+(([,;] ?| )-?[\d.]+)+", text := parse_label(value)):
        raise InvalidValueError(
            f"{quote_value(text)} is not a single code.", "Write a list as [9, 99], and a decimal with a point."
        )
    return text


def parse_text(value: object) -> str:
    if not (text := parse_label(value)):
        raise InvalidValueError("the value is empty.", "Enter a value or remove the key.")
    return text


def parse_path(value: object) -> Path:
    parse_text(value)  # validates only: whitespace in a path is significant
    return resolve_config_path(value)


def parse_encoding(value: object) -> str:
    """Return the canonical name of a character encoding."""
    text = parse_text(value)
    with contextlib.suppress(LookupError, UnicodeError):
        "".encode(text)  # rejects binary codecs, such as base64
        if (name := codecs.lookup(text).name) not in PYTHON_SPECIFIC_CODECS:
            return name.removesuffix("-sig")
    raise InvalidValueError(
        f"{quote_value(text)} is not a known encoding.",
        "Use a name such as utf-8, cp1252 (Western European), cp1250 (Central European) or cp1254 (Turkish).",
    )


def parse_number(value: object) -> float:
    text = parse_label(value).replace("−", "-")
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) and math.isfinite(float(text)):
        return float(text)
    if range_match := re.fullmatch(r"([\d.]+) ?(?:-|–|to) ?([\d.]+)", text):
        hint = f"Write a range as [{range_match[1]}, {range_match[2]}]."
    elif re.fullmatch(r"-?[\d.,]+(, ?-?[\d.]+)+", text):
        hint = "Use a decimal point and no commas. Write a list as [5, 10]."
    else:
        hint = "Write only the number, such as 10 or 0.5."
    raise InvalidValueError(f"{quote_value(text)} is not a number.", hint)


def parse_proportion(value: object, quantity: str, minimum: float = 0, is_closed: bool = False) -> float:
    """Parse a decimal or a percentage between `minimum` and 1. `is_closed` also accepts the two bounds."""

    def is_in_range(number: float) -> bool:
        return minimum <= number <= 1 if is_closed else minimum < number < 1

    text = parse_label(value)
    proportion = round(parse_number(text[:-1]) / 100, 14) if text.endswith("%") else parse_number(text)
    if is_in_range(proportion):
        return proportion
    # The usual mistakes are a percentage without its sign, and alpha instead of 1 - alpha.
    suggestion = proportion / 100 if proportion > 1 else 1 - proportion
    raise InvalidValueError(
        f"{text} is out of range: {quantity} must be between {minimum:g} and 1{'' if is_closed else ', exclusive'}.",
        f"Did you mean {suggestion:g}?" if is_in_range(suggestion) else "Write a decimal in that range.",
    )


def parse_cost(value: object) -> float:
    if (cost := parse_number(value)) <= 0:
        hint = f"Did you mean {-cost:g}?" if cost else "For a minor harm, use a small number such as 0.1."
        raise InvalidValueError(f"{cost:g} is out of range: a cost must be greater than 0.", hint)
    return cost


def parse_substitute(value: object, rules: Iterable[str]) -> str | float:
    """Return one of `rules`, or a number."""
    if (text := parse_label(value).lower()) in rules:
        return text
    with contextlib.suppress(InvalidValueError):
        return parse_number(text)
    hint = f"Write {format_alternatives([*rules, 'a number such as 0.025'])}."
    raise InvalidValueError(f"{quote_value(value)} is not a valid substitute.", hint)


def check_range(bounds: tuple[float, ...]) -> tuple[float, ...]:
    if len(bounds) != 2:
        raise InvalidValueError(
            f"a range needs 2 numbers, but this has {len(bounds)}.",
            "Write the lower bound first and use decimal points, as in [0.8, 1].",
        )
    low, high = bounds
    if low > high:
        raise InvalidValueError("the lower bound exceeds the upper bound.", f"Did you mean [{high:g}, {low:g}]?")
    if low == high:
        raise InvalidValueError(f"the range is empty: both bounds are {low:g}.", "Give two different bounds.")
    return bounds


def normalize_list(value: object) -> object:
    """Wrap a single value in a tuple. `ndim` identifies a numpy array or a pandas Series without importing either."""
    is_sequence = isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0
    return tuple(value) if is_sequence and isinstance(value, Iterable) else (value,)


def normalize_keyword(value: object) -> object:
    return value.strip().lower().replace(" ", "-").replace("–", "-") if isinstance(value, str) else value


def normalize_switch(value: object) -> object:
    """Convert true to a section with default values, and false to None."""
    match str(value).lower():
        case "true" | "yes":
            return {}
        case "false" | "no":
            return None
    return value
