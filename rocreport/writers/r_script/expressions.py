"""Translation of an expression's tree to R, whose NA has the same three-valued logic."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocreport.cohort.variables import parse_date_ordinal
from rocreport.common.text import fold_text, format_number
from rocreport.config.expressions import tree
from rocreport.config.expressions.tree import Node
from rocreport.preparation.expressions.evaluator import Evaluator
from rocreport.stats.estimate import Array
from rocreport.writers.r_script.syntax import Code, format_call, format_indices, to_r_literal
from rocreport.writers.r_script.variables import ColumnVariables, has_few_decimals, list_spellings

type Translate = Callable[[Node], Code]

SELECTING_FUNCTIONS = frozendict(if_else="ifelse", coalesce="coalesce_values", min="pmin", max="pmax")
CONSTANT_TYPES = (tree.Number, tree.Text, tree.Boolean)
MAX_CATEGORY_COUNT = 5  # a column with so few distinct values is not taken for identifiers


@dataclass(kw_only=True)
class Translator:
    """Each method mirrors that of `Evaluator`, which also supplies the types."""

    evaluator: Evaluator
    variables: ColumnVariables
    is_used: Array  # the mask of the rows that `evaluator` validated
    identifier_names: frozenset[str]  # folded
    has_withheld_values: bool = field(default=False, init=False)

    def translate_column(self, node: Node) -> Code:
        """Return the text cells of a derived column."""
        match self.evaluator.infer_type(node):
            case "number":
                return format_call("format_numbers", self.translate_numbers(node))
            case "condition":
                return format_call("format_numbers", self.translate_conditions(node))
            case "date":
                return format_call("format_dates", self.translate_dates(node))
        return format_call("format_texts", self.translate_texts(node))

    def translate_numbers(self, node: Node) -> Code:
        match node:
            case tree.Number(value) | tree.Boolean(value):
                return to_r_literal(value)
            case tree.ColumnReference(name):
                return self.variables.bind_numbers(name)
            case tree.Negation(operand):
                return Code(f"-{self._translate_operand(operand)}")
            case tree.Arithmetic("+" | "-"):
                return format_call("add_values", *self._list_terms(node))
            case tree.Arithmetic("*" | "/" as operator, left, right):
                result = Code(f"{self._translate_operand(left)} {operator} {self._translate_operand(right)}")
                return format_call("clear_undefined", result) if operator == "/" else result
            case tree.Arithmetic("**", left, right):
                return format_call("raise_to_power", self.translate_numbers(left), self.translate_numbers(right))
            case tree.Call(function) if function != "is_missing":
                return self._translate_call(node)
        return self.translate_conditions(node)

    def translate_conditions(self, node: Node) -> Code:
        match node:
            case tree.Boolean(value) | tree.Number(value):
                return to_r_literal(bool(value))
            case tree.ColumnReference(name):
                return self.variables.bind_conditions(name)
            case tree.Not(operand):
                return Code(f"!{_add_parentheses(self.translate_conditions(operand))}")
            case tree.Logical(operator, operands):
                separator = " & " if operator == "and" else " | "
                return Code(separator.join(_add_parentheses(self.translate_conditions(item)) for item in operands))
            case tree.Comparison() | tree.Membership() if self._has_private_value(node):
                return self._format_matching_rows(node)
            case tree.Comparison("==" | "!=" as operator, left, right):
                equality = self._translate_equality(left, [right])
                return equality if operator == "==" else Code(f"!{_add_parentheses(equality)}")
            case tree.Comparison(operator, left, right):
                has_date = "date" in map(self.evaluator.infer_type, (left, right))
                return _format_infix(operator, self.translate_dates if has_date else self._translate_rank, left, right)
            case tree.Membership(operand, values):
                return self._translate_equality(operand, values)
            case tree.Call("is_missing", (operand,)):
                return format_call("is.na", self._translate_any(operand))
        return self._translate_selection(node, self.translate_conditions)

    def translate_dates(self, node: Node) -> Code:
        match node:
            case tree.Text(value):
                return format_call("parse_dates", str(datetime.date.fromordinal(int(parse_date_ordinal(value)))))
            case tree.ColumnReference(name):
                return self.variables.bind_dates(name)
        return self._translate_selection(node, self.translate_dates)

    def translate_texts(self, node: Node) -> Code:
        match node:
            case tree.Text(value):
                return to_r_literal(self.variables.context.get_alias(value))
            case tree.Number(number):
                return to_r_literal(format_number(number))
            case tree.ColumnReference(name):
                return self.variables.bind_texts(name)
        return self._translate_selection(node, self.translate_texts)

    def _translate_operand(self, node: Node) -> Code:
        return _add_parentheses(self.translate_numbers(node))

    def _list_terms(self, node: Node) -> list[Code]:
        match node:
            case tree.Arithmetic("+", left, right):
                return [*self._list_terms(left), self.translate_numbers(right)]
            case tree.Arithmetic("-", left, right):
                return [*self._list_terms(left), Code(f"-{self._translate_operand(right)}")]
        return [self.translate_numbers(node)]

    def _translate_call(self, node: tree.Call) -> Code:
        function = node.function
        if function in SELECTING_FUNCTIONS:
            return self._translate_selection(node, self.translate_numbers)
        if function in ("days_between", "years_between"):
            start, end = map(self.translate_dates, node.arguments)
            is_days = function == "days_between"
            return Code(f"{end} - {start}") if is_days else format_call("count_completed_years", start, end)
        arguments = list(map(self.translate_numbers, node.arguments))
        match function:
            case "round":
                return format_call("round_half_away", *[*arguments, Code("0")][:2])
            case "sum":
                return format_call("add_values", *arguments)
            case "mean":
                return Code(f"{format_call('add_values', *arguments)} / {len(arguments)}")
            case "abs":
                return format_call("abs", *arguments)
        return format_call("clear_undefined", format_call(function, *arguments))

    def _translate_selection(self, node: Node, translate: Translate) -> Code:
        assert isinstance(node, tree.Call)
        choices, conditions = node.arguments, []
        if node.function == "if_else":
            condition, *other_arguments = node.arguments
            choices, conditions = tuple(other_arguments), [self.translate_conditions(condition)]
            if not tree.Expression("", condition).column_names:  # the result of ifelse has the condition's length
                conditions = [Code(f"rep({conditions[0]}, nrow({self.variables.table}))")]
        values = (None if choice == tree.Text("") else translate(choice) for choice in choices)
        return format_call(SELECTING_FUNCTIONS[node.function], *conditions, *values)

    def _translate_rank(self, node: Node) -> Code:
        """Return the numbers of `node` as a comparison uses them, rounded to 12 significant digits."""
        if isinstance(node, tree.ColumnReference):
            return self.variables.bind_comparable_numbers(node.name)
        numbers = self.translate_numbers(node)
        is_rounded = isinstance(node, tree.Number) and has_few_decimals(np.array([node.value]))
        return numbers if is_rounded else format_call("round_significant", numbers)

    def _translate_any(self, node: Node) -> Code:
        value_type = self.evaluator.infer_type(node)
        if isinstance(node, tree.ColumnReference):
            return self._translate_rank(node) if value_type == "number" else self.variables.bind_labels(node.name)
        translators = {"date": self.translate_dates, "text": self.translate_texts}
        return translators.get(value_type, self.translate_numbers)(node)

    def _translate_equality(self, left: Node, candidates: Sequence[Node]) -> Code:
        infer_type = self.evaluator.infer_type
        if all(isinstance(candidate, tree.Boolean) for candidate in candidates):
            return _format_membership(self.translate_conditions, left, candidates)
        has_text = any(isinstance(item, tree.Text) and infer_type(item) == "text" for item in candidates)
        types = {"text"} if has_text else set(map(infer_type, (left, *candidates)))
        if "date" in types:
            return _format_membership(self.translate_dates, left, candidates)
        if "text" not in types:
            return _format_membership(self._translate_rank, left, candidates)
        if isinstance(candidates[0], CONSTANT_TYPES):
            return self._translate_label_match(left, candidates)
        if "condition" in types:
            return _format_membership(self.translate_conditions, left, candidates)
        return _format_membership(
            lambda node: format_call("normalize_labels", self.translate_texts(node)), left, candidates
        )

    def _translate_label_match(self, left: Node, candidates: Sequence[Node]) -> Code:
        values = tuple(_format_constant(node) for node in candidates if isinstance(node, CONSTANT_TYPES))
        if isinstance(left, tree.ColumnReference):
            labels = self.variables.bind_labels(left.name, values)
            return format_call(
                "match_labels", labels, list_spellings(self.variables.get_input(left.name).labels, values)
            )
        if self.evaluator.infer_type(left) == "date":
            return format_call("match_labels", Code(f"format(.Date({self.translate_dates(left)}))"), values)
        return format_call("match_labels", self.translate_texts(left), values)

    def _has_private_value(self, node: tree.Comparison | tree.Membership) -> bool:
        """Return whether `node` has a constant that may identify a participant or, if blinded, an author."""
        left, *others = tree.list_children(node)
        constants = [item for item in others if isinstance(item, tree.Number | tree.Text)]
        if not constants:
            return False
        if any(isinstance(item, tree.Text) and self.variables.context.is_masked(item.value) for item in constants):
            return True
        names = tree.Expression("", left).column_names
        if isinstance(left, tree.ColumnReference | tree.Call) and self.identifier_names & set(map(fold_text, names)):
            return True
        is_equality = isinstance(node, tree.Membership) or node.operator in ("==", "!=")
        return is_equality and isinstance(left, tree.ColumnReference) and self._is_identifying(left.name, constants)

    def _is_identifying(self, name: str, constants: Sequence[tree.Number | tree.Text]) -> bool:
        """An undeclared identifier is a value other than 0 in a column in which most cells are distinct."""
        source = self.variables.get_input(name)
        text_indices = source.labels.text_indices[~source.find_missing_rows()]
        is_mostly_distinct = len(np.unique(text_indices)) > max(MAX_CATEGORY_COUNT, len(text_indices) / 2)
        return is_mostly_distinct and any(constant != tree.Number(0) for constant in constants)

    def _format_matching_rows(self, node: Node) -> Code:
        self.has_withheld_values = True
        values = self.evaluator.evaluate_conditions(node, self.is_used)
        true_rows, missing_rows = (format_indices(np.flatnonzero(mask) + 1) for mask in (values == 1, np.isnan(values)))
        return format_call("mark_rows", Code(self.variables.table), true_rows, missing_rows)


def _format_infix(operator: str, translate: Translate, left: Node, right: Node) -> Code:
    return Code(f"{_add_parentheses(translate(left))} {operator} {_add_parentheses(translate(right))}")


def _format_membership(translate: Translate, left: Node, candidates: Sequence[Node]) -> Code:
    if len(candidates) == 1:
        return _format_infix("==", translate, left, candidates[0])
    return format_call("match_numbers", translate(left), tuple(map(translate, candidates)))


def _format_constant(node: tree.Constant) -> str:
    return node.value if isinstance(node, tree.Text) else format_number(node.value)


def _add_parentheses(code: Code) -> Code:
    return code if code.is_atomic() else Code(f"({code})")
