"""Tokenization of an expression, which also normalizes the spellings of other programs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rocreport.common import limits
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import quote_value
from rocreport.common.text import normalize_whitespace
from rocreport.config.expressions.tree import format_position

BACKTICK_HINT = "Put a column name that has spaces or symbols in backticks, as in `Age (years)`."
MISSING_HINT = "To test for a missing value, write is_missing(x) or not is_missing(x)."
DECIMAL_HINT = "Write a number with a decimal point and without commas, as in 0.5 or 1000."
DEPTH_MESSAGE = f"the nesting depth exceeds the limit of {limits.MAX_EXPRESSION_DEPTH}."
SPLIT_HINT = "Compute a part of it as a separate column under `derive`."

SYMBOLS = frozendict(
    {symbol: symbol for symbol in ("+", "-", "*", "/", "**", "==", "!=", "<", "<=", ">", ">=", *"()[],")}
    | {"=": "==", "^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "%in%": "in"}
    | dict.fromkeys(["<>", "≠", "~="], "!=")
    | dict.fromkeys(["≤", "⩽", "≦", "=<"], "<=")
    | dict.fromkeys(["≥", "⩾", "≧", "=>"], ">=")
    | dict.fromkeys(["&", "&&"], "and")
    | dict.fromkeys(["|", "||"], "or")
    | dict.fromkeys(["!", "~"], "not")
)
KEYWORDS = ("and", "or", "not", "in")
CLOSING_BRACKETS = frozendict({"(": ")", "[": "]"})

TOKEN_PATTERN = re.compile(
    rf"""
    `(?P<quoted_name>[^`]*)`
    | (?P<text>"[^"]*"|'[^']*'|[“”„][^“”"]*[“”"]|[‘’‚][^‘’']*[‘’']|«[^»]*»)
    | (?P<date>\d{{4}}[-/]\d\d?[-/]\d\d?\b|\d\d?[-/.]\d\d?[-/.]\d{{4}}\b)
    | (?P<number>(?>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))(?![\w.])
    | (?P<name>(?!\d)\w+(?:\.[^\W_]\w*)*)
    | (?P<symbol>{"|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))})
    | (?P<invalid>[\w.]+|\S)
    """,
    re.VERBOSE,
)

# By the lowercase text of a token that is invalid, or that follows a value without an operator.
HINTS_BY_TOKEN = frozendict(
    {
        "%": "Write a percentage as the number that the column holds, such as 50 or 0.5.",
        ";": "Separate values with commas.",
        ":": "List every column or value, as in sum(q1, q2, q3). For a questionnaire, use `scales`.",
        "is": f"Compare with == or !=. {MISSING_HINT}",
        "between": "Write a range as 18 <= age <= 65.",
        "x": "Multiply with *.",
    }
    | dict.fromkeys(["if", "then", "else", "?"], "Write a choice as if_else(age < 65, 1, 2).")
    | dict.fromkeys(["like", "contains"], 'List the whole values, as in site in ["A", "B"].')
)


class Token(NamedTuple):
    kind: Literal["name", "quoted_name", "text", "number", "symbol"]
    value: str
    offset: int

    @property
    def symbol(self) -> str | None:
        return self.value if self.kind == "symbol" else None


def create_syntax_error(text: str, offset: int, message: str, hint: str) -> InvalidValueError:
    return InvalidValueError(f"{format_position(text, offset)}, {message}", hint)


def read_tokens(text: str) -> list[Token]:
    """Return tokens in which the brackets are balanced, and values alternate with operators."""
    tokens = list(_iter_tokens(text))
    _check_brackets(text, tokens)
    for previous, token in pairwise([Token("symbol", "(", 0), *tokens, Token("symbol", ")", len(text))]):
        _check_sequence(text, previous, token)
    return tokens


def _iter_tokens(text: str) -> Iterator[Token]:
    for match in TOKEN_PATTERN.finditer(text):
        value, offset = match[0], match.start()
        match match.lastgroup:
            case "quoted_name" if name := normalize_whitespace(value[1:-1]):
                yield Token("quoted_name", name, offset)
            case "text":
                yield Token("text", normalize_whitespace(value[1:-1]), offset)
            case "number":
                yield Token("number", value, offset)
            case "name" if value.lower() in KEYWORDS:
                yield Token("symbol", value.lower(), offset)
            case "name" if value == "na.rm":
                hint = "Use coalesce(x, 0) to count a missing value as 0, or `scales` to prorate items."
                raise create_syntax_error(text, offset, "na.rm is not supported.", hint)
            case "name":
                yield Token("name", value, offset)
            case "symbol":
                yield Token("symbol", SYMBOLS[value], offset)
            case "date":
                hint = 'Write it in quotes with the year first, as in "2026-03-31". For arithmetic, add spaces.'
                raise create_syntax_error(text, offset, "the date is not in quotes.", hint)
            case _ if value in "`\"'“”„‘’‚«":
                raise create_syntax_error(text, offset, f"the {value} is not closed.", "Add the closing mark.")
            case _:
                hint = HINTS_BY_TOKEN.get(value, f"Write a number without a unit. {BACKTICK_HINT}")
                hint = hint if value in HINTS_BY_TOKEN or value[0].isdigit() else BACKTICK_HINT
                raise create_syntax_error(text, offset, f"{quote_value(value)} is not valid in an expression.", hint)


def _check_brackets(text: str, tokens: Sequence[Token]) -> None:
    open_brackets: list[Token] = []
    for token in tokens:
        if token.symbol in CLOSING_BRACKETS:
            open_brackets.append(token)
            if len(open_brackets) > limits.MAX_EXPRESSION_DEPTH:
                raise create_syntax_error(text, token.offset, DEPTH_MESSAGE, SPLIT_HINT)
        elif token.symbol in (")", "]") and not (
            open_brackets and CLOSING_BRACKETS[open_brackets.pop().value] == token.value
        ):
            message = f"the {token.value} has no matching opening bracket."
            raise create_syntax_error(text, token.offset, message, "Add one, or remove this bracket.")
    if open_brackets:
        token = open_brackets[-1]
        hint = f"Add the {CLOSING_BRACKETS[token.value]}."
        raise create_syntax_error(text, token.offset, f"the {token.value} is not closed.", hint)


def _check_sequence(text: str, previous: Token, token: Token) -> None:
    follows_value = previous.symbol in (None, ")", "]")
    starts_value = token.symbol in (None, "(", "[")
    if follows_value and starts_value and not (previous.kind == "name" and token.symbol == "("):
        hint = f"Add one, such as * or `and`. Put text in quotes, and a number without its unit. {BACKTICK_HINT}"
        if token.kind == "name":
            hint = HINTS_BY_TOKEN.get(token.value.lower(), HINTS_BY_TOKEN.get(previous.value.lower(), hint))
        raise create_syntax_error(text, token.offset, "an operator is missing.", hint)
    is_prefix = token.symbol in ("+", "-", "not") or (previous.symbol, token.symbol) == ("not", "in")
    if not (follows_value or starts_value or is_prefix):
        hint = "Write a column or a value on both sides of each operator, as in age >= 18 and age < 65."
        raise create_syntax_error(text, token.offset, "a value is missing.", hint)
