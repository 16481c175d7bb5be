"""R source code. A plain `str` is always text, and only `Code` is emitted unquoted."""

import math
import re
import textwrap
from collections.abc import Iterable
from itertools import accumulate, groupby

MAX_LINE_LENGTH = 120
MAX_NESTING_DEPTH = 45  # R's parser accepts 50 open brackets
STRING_PATTERN = re.compile(r'"[^"]*"')  # to_r_literal escapes every quotation mark


class Code(str):
    """R source code, in which every text from the config or the data is a string literal."""

    __slots__ = ()

    def is_atomic(self) -> bool:
        """Return whether the code is a name, an unsigned literal or a call, which is an operand without parentheses."""
        code, substitution_count = STRING_PATTERN.sub("text", self), 1
        while substitution_count:
            code, substitution_count = re.subn(r"\([^()]*\)", "", code)
        return bool(re.fullmatch(r"[\w.]*", code))

    def check_nesting_depth(self) -> None:
        brackets = re.findall(r"[()]", STRING_PATTERN.sub("", self))
        if max(accumulate(1 if bracket == "(" else -1 for bracket in brackets), default=0) > MAX_NESTING_DEPTH:
            raise UnrepeatableError("an expression is nested too deeply for R")


type RValue = str | float | tuple[RValue, ...] | list[RValue] | None


class UnrepeatableError(Exception):
    """The script cannot repeat a step of one sample. The message is the reason that the script prints."""


def to_r_literal(value: RValue) -> Code:
    """Return ASCII source code. Escaping keeps any text inside its string literal."""
    match value:
        case Code():
            return value
        case tuple():
            return format_call("c", *value)
        case list():
            return format_call("list", *value)
        case str():
            return Code(f'"{"".join(map(_escape_character, value))}"')
        case bool():
            return Code("TRUE" if value else "FALSE")
    if value is None or math.isnan(value):
        return Code("NA")
    return Code(repr(float(value)).removesuffix(".0").replace("inf", "Inf"))


def format_call(function_name: str, /, *arguments: RValue, **named_arguments: RValue) -> Code:
    named = (f"{name} = {to_r_literal(value)}" for name, value in named_arguments.items())
    return Code(f"{function_name}({', '.join([*map(to_r_literal, arguments), *named])})")


def format_indices(indices: Iterable[int]) -> Code:
    """Return a vector of the ascending `indices`, with each run of consecutive ones as a range."""
    runs = ([int(index) for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]))
    return to_r_literal(tuple(Code(f"{run[0]}:{run[-1]}" if run[1:] else run[0]) for run in runs))


def format_assignment(target: str, value: RValue) -> Code:
    return Code(f"{target} <- {to_r_literal(value)}")


def wrap_statement(statement: str) -> str:
    """Break `statement` only after a comma or an operator outside a string, where R continues on the next line."""
    if statement.startswith("#") or len(statement) <= MAX_LINE_LENGTH:
        return statement
    protected = STRING_PATTERN.sub(lambda match: match[0].replace(" ", "\0"), statement)
    protected = re.sub(r"(?<![,&|+]) ", "\0", protected)
    indent = " " * (len(statement) - len(statement.lstrip()) + 2)
    lines = textwrap.wrap(
        protected, MAX_LINE_LENGTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


def _escape_character(character: str) -> str:
    return character if " " <= character <= "~" and character not in '"\\' else f"\\U{{{ord(character):x}}}"
