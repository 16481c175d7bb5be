"""The type errors that are evident without the data."""

from rocreport.common.messages import quote_value
from rocreport.config.expressions import tree
from rocreport.config.expressions.functions import DATE_FUNCTIONS, MAX_ROUNDING_DIGIT_COUNT
from rocreport.config.expressions.tokens import MISSING_HINT, create_syntax_error


def check_types(expression: tree.Expression, is_condition: bool) -> None:
    text = expression.text
    if is_condition:
        _check_condition(text, expression.root)
    for node in tree.iter_nodes(expression.root):
        match node:
            case tree.Not() | tree.Logical():
                for operand in tree.list_children(node):
                    _check_condition(text, operand)
            case tree.Call("if_else", (condition, *_)):
                _check_condition(text, condition)
            case tree.Call("round", (_, digits)) if not _is_digit_count(digits):
                hint = f"Write an integer of at most {MAX_ROUNDING_DIGIT_COUNT}, as in round(x, 1)."
                raise create_syntax_error(text, digits.offset, "the number of decimals is not valid.", hint)
            case tree.Call(function) if function in ("coalesce", "min", "max", *DATE_FUNCTIONS):
                pass  # a quoted argument can be a date
            case tree.Arithmetic() | tree.Negation() | tree.Call():
                for operand in tree.list_children(node):
                    if isinstance(operand, tree.Text):
                        message = f"{quote_value(operand.value)} is text, where a column or a number is required."
                        hint = f"For a column, replace the quotes with backticks: `{operand.value}`."
                        raise create_syntax_error(text, operand.offset, message, hint)
            case tree.Comparison() | tree.Membership():
                _check_comparison(text, node)


def _is_digit_count(node: tree.Node) -> bool:
    return isinstance(node, tree.Number) and node.value.is_integer() and abs(node.value) <= MAX_ROUNDING_DIGIT_COUNT


def _check_comparison(text: str, node: tree.Comparison | tree.Membership) -> None:
    operands = tree.list_children(node)
    if all(isinstance(operand, tree.Number | tree.Text | tree.Boolean) for operand in operands):
        hint = "Write a column name without quotes, or in backticks, as in `Age (years)`."
        raise create_syntax_error(text, node.offset, "the comparison uses no column.", hint)
    for operand in operands:
        if operand == tree.Text(""):
            raise create_syntax_error(
                text, operand.offset, "an empty cell is missing, so it equals nothing.", MISSING_HINT
            )


def _check_condition(text: str, node: tree.Node) -> None:
    match node:
        case tree.Number() | tree.Text():
            hint = 'To test for several values, write a list, as in grade in [1, 2] or site in ["A", "B"].'
            raise create_syntax_error(text, node.offset, "a value is not a condition.", hint)
        case tree.Call("if_else" | "coalesce" | "is_missing" | "min" | "max"):
            pass
        case tree.Arithmetic() | tree.Negation() | tree.Call():
            hint = "Compare it with a value, as in a + b > 0."
            raise create_syntax_error(text, node.offset, "a number is not a condition.", hint)
