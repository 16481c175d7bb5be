"""The functions that an expression can call."""

import math
import re
from typing import NamedTuple


class Signature(NamedTuple):
    min_argument_count: int
    max_argument_count: float
    example: str


SIGNATURES = frozendict(
    {name: Signature(1, 1, f"{name}(x)") for name in ("log", "log2", "log10", "exp", "sqrt", "abs", "is_missing")}
    | {name: Signature(2, math.inf, f"{name}(a, b, c)") for name in ("min", "max", "sum", "mean", "coalesce")}
    | {name: Signature(2, 2, f"{name}(start, end)") for name in ("days_between", "years_between")}
    | {"round": Signature(1, 2, "round(x, 1)"), "if_else": Signature(3, 3, "if_else(age < 65, 1, 2)")}
)

# The names in Excel, SPSS, Stata and R that have the same meaning.
FUNCTION_ALIASES = frozendict(
    {"ln": "log", "lg10": "log10", "average": "mean", "pmin": "min", "pmax": "max"}
    | dict.fromkeys(["if", "ifelse"], "if_else")
    | dict.fromkeys(["is.na", "isna", "isblank", "ismissing", "missing"], "is_missing")
)
DATE_FUNCTIONS = ("days_between", "years_between")
DATE_PATTERN = re.compile(r"\s*(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})([ T].*)?\s*")
MAX_ROUNDING_DIGIT_COUNT = 12
