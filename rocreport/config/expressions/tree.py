"""The syntax tree of an expression. docs/expressions.md defines the meaning of each node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rocreport.common.messages import quote_value

EXCERPT_LENGTH = 24

type ArithmeticOperator = Literal["+", "-", "*", "/", "**"]
type ComparisonOperator = Literal["==", "!=", "<", "<=", ">", ">="]


@dataclass(frozen=True)
class _Node:
    offset: int = field(default=0, compare=False, kw_only=True)  # of the first character in Expression.text


@dataclass(frozen=True)
class Number(_Node):
    value: float


@dataclass(frozen=True)
class Text(_Node):
    value: str


@dataclass(frozen=True)
class Boolean(_Node):
    value: bool


@dataclass(frozen=True)
class ColumnReference(_Node):
    name: str


@dataclass(frozen=True)
class Negation(_Node):
    """Unary minus. A negative literal is a Number."""

    operand: Node


@dataclass(frozen=True)
class Arithmetic(_Node):
    operator: ArithmeticOperator
    left: Node
    right: Node


@dataclass(frozen=True)
class Comparison(_Node):
    """A chain such as 18 <= age < 65 is a Logical of two comparisons. A literal is on the right."""

    operator: ComparisonOperator
    left: Node
    right: Node


@dataclass(frozen=True)
class Membership(_Node):
    """`not in` is the Not of a Membership."""

    operand: Node
    values: tuple[Constant, ...]


@dataclass(frozen=True)
class Not(_Node):
    operand: Node


@dataclass(frozen=True)
class Logical(_Node):
    operator: Literal["and", "or"]
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Call(_Node):
    function: str  # a key of functions.SIGNATURES
    arguments: tuple[Node, ...]


type Constant = Number | Text | Boolean
type Node = Constant | ColumnReference | Negation | Arithmetic | Comparison | Membership | Not | Logical | Call


@dataclass(frozen=True)
class Expression:
    text: str
    root: Node

    def __str__(self) -> str:
        return self.text

    @property
    def column_names(self) -> tuple[str, ...]:
        """The distinct names, as written and in order of occurrence."""
        return tuple(dict.fromkeys(node.name for node in iter_nodes(self.root) if isinstance(node, ColumnReference)))


def list_children(node: Node) -> tuple[Node, ...]:
    match node:
        case Negation(operand) | Not(operand):
            return (operand,)
        case Arithmetic(_, left, right) | Comparison(_, left, right):
            return left, right
        case Membership(operand, values):
            return operand, *values
        case Logical(_, children) | Call(_, children):
            return children
    return ()


def iter_nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in list_children(node):
        yield from iter_nodes(child)


def format_position(text: str, offset: int) -> str:
    """Format as in: at character 5 ("< 18")."""
    if offset >= len(text):
        return "at the end of the expression"
    excerpt = text[offset : offset + EXCERPT_LENGTH] + ("..." if len(text) > offset + EXCERPT_LENGTH else "")
    return f"at character {offset + 1} ({excerpt if '"' in excerpt else quote_value(excerpt)})"
