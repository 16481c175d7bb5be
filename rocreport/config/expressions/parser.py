"""Parsing of an expression into its tree. Python's parser supplies only the precedence: nothing is compiled or run."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rocreport.common import limits
from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.config.expressions import tree
from rocreport.config.expressions.functions import FUNCTION_ALIASES, SIGNATURES
from rocreport.config.expressions.tokens import (
    BACKTICK_HINT,
    DECIMAL_HINT,
    DEPTH_MESSAGE,
    MISSING_HINT,
    SPLIT_HINT,
    Token,
    create_syntax_error,
    read_tokens,
)
from rocreport.config.expressions.type_checks import check_types
from rocreport.config.parsers import parse_text

ARITHMETIC_OPERATORS: frozendict[type, tree.ArithmeticOperator] = frozendict(
    {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
)
COMPARISON_OPERATORS: frozendict[type, tree.ComparisonOperator] = frozendict(
    {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
)
MIRRORED_OPERATORS: frozendict[str, tree.ComparisonOperator] = frozendict({"<": ">", "<=": ">=", ">": "<", ">=": "<="})
MISSING_VALUE_NAMES = ("NA", "NaN", "NULL", "null", "None")  # case-sensitive, because Na is sodium
CONSTANT_TYPES = (tree.Number, tree.Text, tree.Boolean)
LIST_HINT = 'Write a list of numbers or quoted texts after `in`, as in site in ["A", "B"].'
FIRST_TOKEN_LINE = 2


def parse_expression(value: object, is_condition: bool = False) -> tree.Expression:
    """Raise InvalidValueError with the position of the fault. `is_condition` requires a result of true or false."""
    text = parse_text(value)
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        message = f"the expression has {len(text):,} characters; the limit is {limits.MAX_EXPRESSION_LENGTH:,}."
        raise InvalidValueError(message, SPLIT_HINT)
    tokens = read_tokens(text)
    # Each token has its own line, so a line number identifies it. The user's names and texts never reach `ast`.
    source = "\n".join(["(", *(token.symbol or "_" for token in tokens), ")"])
    converter = _TreeConverter(text, tokens)
    try:
        body = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        offset = converter.get_token(error.lineno or 0).offset
        hint = "Check the order of the operators, and put `not` and its condition in parentheses."
        raise create_syntax_error(text, offset, "the expression is not valid.", hint) from None
    except RecursionError, MemoryError:  # how `ast` reports its own depth limits
        raise InvalidValueError(DEPTH_MESSAGE, SPLIT_HINT) from None
    expression = tree.Expression(text, converter.convert_node(body, 0))
    check_types(expression, is_condition)
    if not expression.column_names:
        hint = "Write a column name without quotes, or in backticks, as in `Age (years)`."
        raise InvalidValueError("the expression uses no column.", hint)
    return expression


@dataclass(frozen=True)
class _TreeConverter:
    text: str
    tokens: Sequence[Token]

    def get_token(self, line_number: int) -> Token:
        return self.tokens[min(max(line_number - FIRST_TOKEN_LINE, 0), len(self.tokens) - 1)]

    def convert_node(self, node: ast.expr, depth: int) -> tree.Node:
        if depth > limits.MAX_EXPRESSION_DEPTH:
            raise self._create_error(node, DEPTH_MESSAGE, SPLIT_HINT)
        offset, depth = self.get_token(node.lineno).offset, depth + 1
        match node:
            case ast.Name():
                return self._convert_operand(node)
            case ast.UnaryOp(ast.Not(), operand):
                return tree.Not(self.convert_node(operand, depth), offset=offset)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.convert_node(operand, depth)
            case ast.UnaryOp(ast.USub(), operand):
                child = self.convert_node(operand, depth)
                if isinstance(child, tree.Number):
                    return tree.Number(-child.value, offset=offset)
                return tree.Negation(child, offset=offset)
            case ast.BinOp(left, operator, right):
                operands = self.convert_node(left, depth), self.convert_node(right, depth)
                return tree.Arithmetic(ARITHMETIC_OPERATORS[type(operator)], *operands, offset=offset)
            case ast.BoolOp(operator, values):
                children = tuple(self.convert_node(value, depth) for value in values)
                return tree.Logical("and" if isinstance(operator, ast.And) else "or", children, offset=offset)
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
                membership = tree.Membership(
                    self.convert_node(left, depth), self._convert_list(right, depth), offset=offset
                )
                return membership if isinstance(operator, ast.In) else tree.Not(membership, offset=offset)
            case ast.Compare():
                return self._convert_comparison(node, depth)
            case ast.Call(ast.Name(), arguments, []):
                return self._convert_call(node, arguments, depth)
            case ast.Tuple([first, *_]):
                offset = self.get_token((first.end_lineno or 0) + 1).offset
                is_decimal = re.match(r"\d,\d", self.text[offset - 1 :])
                hint = DECIMAL_HINT if is_decimal else f"Join conditions with `and` or `or`. {LIST_HINT}"
                raise create_syntax_error(self.text, offset, "a comma is not valid here.", hint)
        raise self._create_error(node, "a list is valid only after `in`.", f"{LIST_HINT} {BACKTICK_HINT}")

    def _convert_operand(self, node: ast.Name) -> tree.Node:
        kind, value, offset = self.get_token(node.lineno)
        if kind == "text":
            return tree.Text(value, offset=offset)
        if kind == "number":
            if math.isinf(float(value)):
                raise self._create_error(node, "the number is too large.", "Use a number below 1e308.")
            return tree.Number(float(value), offset=offset)
        if kind == "name" and value.lower() in ("true", "false"):
            return tree.Boolean(value.lower() == "true", offset=offset)
        if kind == "name" and value in MISSING_VALUE_NAMES:
            hint = (
                f'{MISSING_HINT} For a missing result of if_else, write "". '
                f"If it is a column, write `{value}` in backticks."
            )
            raise self._create_error(node, f"{value} is not a value.", hint)
        return tree.ColumnReference(value, offset=offset)

    def _convert_comparison(self, node: ast.Compare, depth: int) -> tree.Node:
        operators = [COMPARISON_OPERATORS.get(type(operator)) for operator in node.ops]
        is_range = set(operators) <= {"<", "<="} or set(operators) <= {">", ">="}
        chain_error = self._create_error(
            node,
            "the comparisons do not form a range such as 18 <= age < 65.",
            "Join them with `and` or `or`. A derived column's name goes before the colon, not in its expression.",
        )
        if len(operators) > 1 and not is_range:
            raise chain_error
        operands = [self.convert_node(operand, depth) for operand in (node.left, *node.comparators)]
        # An inner operand occurs twice in the tree, so nested chains would make its size exponential.
        if any(isinstance(item, tree.Logical) for operand in operands[1:-1] for item in tree.iter_nodes(operand)):
            raise self._create_error(node, "the middle of the range contains a condition.", SPLIT_HINT)
        comparisons = tuple(
            tree.Comparison(MIRRORED_OPERATORS.get(operator, operator), right, left, offset=left.offset)
            if isinstance(left, CONSTANT_TYPES)
            else tree.Comparison(operator, left, right, offset=left.offset)
            for operator, (left, right) in zip(filter(None, operators), pairwise(operands), strict=True)
        )
        return tree.Logical("and", comparisons, offset=operands[0].offset) if comparisons[1:] else comparisons[0]

    def _convert_list(self, node: ast.expr, depth: int) -> tuple[tree.Constant, ...]:
        match node:
            case ast.List(items) | ast.Tuple(items):
                self._reject_decimal_commas(node)
            case ast.Call(ast.Name(), items) if self.get_token(node.lineno).value == "c":  # R's c(1, 2)
                self._reject_decimal_commas(node)
            case _:
                items = [node]
        values = []
        for item in items:
            if not isinstance(value := self.convert_node(item, depth), CONSTANT_TYPES):
                hint = f"{LIST_HINT} Write a range as 1 <= grade <= 3."
                raise self._create_error(item, "the list entry is neither a number nor a quoted text.", hint)
            values.append(value)
        return tuple(values)

    def _convert_call(self, node: ast.expr, arguments: Sequence[ast.expr], depth: int) -> tree.Call:
        _, name, offset = self.get_token(node.lineno)
        function = FUNCTION_ALIASES.get(name.lower(), name.lower())
        if function not in SIGNATURES:
            hint = f"The functions are {format_list(sorted(SIGNATURES), len(SIGNATURES))}. {BACKTICK_HINT}"
            message = f"{quote_value(name)} is not a function.{suggest_match(name, SIGNATURES)}"
            raise self._create_error(node, message, hint)
        min_count, max_count, example = SIGNATURES[function]
        if not min_count <= len(arguments) <= max_count:
            message = f"{function} has too {'few' if len(arguments) < min_count else 'many'} arguments."
            detail = " with every column listed: it combines the columns of one row" if math.isinf(max_count) else ""
            raise self._create_error(node, message, f"Write {example}{detail}.")
        if math.isinf(max_count):
            self._reject_decimal_commas(node)
        return tree.Call(function, tuple(self.convert_node(argument, depth) for argument in arguments), offset=offset)

    def _reject_decimal_commas(self, node: ast.expr) -> None:
        """Where other commas are followed by a space, as in max(x, 0,5), one between digits may be a decimal mark."""
        tokens = self.tokens[node.lineno - FIRST_TOKEN_LINE : (node.end_lineno or 0) - FIRST_TOKEN_LINE]
        offsets = [token.offset for token in tokens if token.symbol == ","]
        if any(self.text[offset + 1] == " " for offset in offsets):
            for previous, token in pairwise(tokens):
                if previous.kind == "number" and re.match(r",\d", self.text[token.offset :]):
                    hint = f"{DECIMAL_HINT} Put a space after a comma that separates values."
                    raise create_syntax_error(self.text, previous.offset, "the comma is ambiguous.", hint)

    def _create_error(self, node: ast.expr, message: str, hint: str) -> InvalidValueError:
        return create_syntax_error(self.text, self.get_token(node.lineno).offset, message, hint)
