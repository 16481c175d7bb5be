"""Evaluation of an expression's tree. Numbers, conditions (1 or 0) and dates (ordinals) are floats; NaN is missing."""

import datetime
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from rocreport.cohort.labels import normalize_label
from rocreport.cohort.variables import parse_date_ordinal
from rocreport.common.messages import quote_value
from rocreport.common.text import format_number
from rocreport.config.expressions import tree
from rocreport.config.expressions.functions import DATE_PATTERN
from rocreport.config.expressions.tree import Node
from rocreport.preparation.expressions.arithmetic import (
    add_values,
    count_completed_years,
    round_half_away,
    round_significant,
)
from rocreport.preparation.expressions.inputs import ValueType
from rocreport.preparation.expressions.literal_checks import (
    check_values_occur,
    format_constant,
    reject_code_result,
    reject_declared_codes,
)
from rocreport.preparation.expressions.state import EvaluationState
from rocreport.readers.sheet import CELL_SEPARATOR, Column
from rocreport.stats.estimate import Array

type Evaluate = Callable[[Node, Array], Array]

ORDER_OPERATORS = frozendict({"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge})
OPERATIONS: frozendict[str, Callable[..., Array]] = frozendict(
    {
        "+": add_values,
        "-": lambda left, right: add_values(left, -right),
        "*": np.multiply,
        "/": np.divide,
        "**": np.power,
        "log": np.log,
        "log2": np.log2,
        "log10": np.log10,
        "exp": np.exp,
        "sqrt": np.sqrt,
        "abs": np.abs,
        "sum": lambda *values: reduce(add_values, values),
        "mean": lambda *values: reduce(add_values, values) / len(values),
    }
)
UNDEFINED_RESULTS = frozendict(
    {
        "/": ("division-by-zero", "division by zero"),
        "sqrt": ("invalid-square-root", "the square root of a negative number"),
    }
    | dict.fromkeys(["log", "log2", "log10"], ("invalid-logarithm", "the logarithm of zero or a negative number"))
)


@dataclass(kw_only=True)
class Evaluator(EvaluationState):
    """An `is_used` argument is the mask of the rows whose value affects the result. Only those are validated."""

    _texts: dict[str, int] = field(default_factory=dict)  # a text value is its index in this dictionary

    def infer_type(self, node: Node) -> ValueType:
        match node:
            case tree.Text(value):
                return "date" if DATE_PATTERN.fullmatch(value) else "text"
            case tree.ColumnReference():
                with self.open_input(node) as source:
                    return source.value_type
            case tree.Call("if_else", (_, *choices)) | tree.Call("coalesce", choices):
                return self._infer_common_type(choices)
            case tree.Call("min" | "max", choices):
                return "date" if self._infer_common_type(choices) == "date" else "number"
            case tree.Number() | tree.Negation() | tree.Arithmetic():
                return "number"
            case tree.Call(function) if function != "is_missing":
                return "number"
        return "condition"

    def evaluate_numbers(self, node: Node, is_used: Array) -> Array:
        match node:
            case tree.Number(value) | tree.Boolean(value):
                return np.broadcast_to(float(value), is_used.shape)
            case tree.Text(value):
                hint = "Write a number without quotes and a column name in backticks. Compare text with == or `in`."
                raise self.create_error(node, "text-in-arithmetic", f"{quote_value(value)} is not a number.", hint)
            case tree.ColumnReference():
                with self.open_input(node) as source:
                    source.read_bounds(is_used)
                return self.substitute_limits(node, is_used)
            case tree.Negation(operand):
                return -self.evaluate_numbers(operand, is_used)
            case tree.Call("if_else" | "coalesce" | "min" | "max"):
                return self._select_values(node, is_used, self.evaluate_numbers)
            case tree.Call("round", (operand, *digits)):
                decimal_count = int(digits[0].value) if digits and isinstance(digits[0], tree.Number) else 0
                return self._apply_operation(
                    node, "round", lambda values: round_half_away(values, decimal_count), [operand], is_used
                )
            case tree.Call("days_between" | "years_between" as function, arguments):
                start, end = (self.evaluate_dates(argument, is_used) for argument in arguments)
                return end - start if function == "days_between" else count_completed_years(start, end)
            case tree.Arithmetic(name) | tree.Call(name) if name in OPERATIONS:
                return self._apply_operation(node, name, OPERATIONS[name], tree.list_children(node), is_used)
        return self.evaluate_conditions(node, is_used)

    def evaluate_conditions(self, node: Node, is_used: Array) -> Array:
        match node:
            case tree.Boolean() | tree.Number(0 | 1):
                return self.evaluate_numbers(node, is_used)
            case tree.ColumnReference():
                with self.open_input(node) as source:
                    return source.read_conditions(is_used)
            case tree.Not(operand):
                return 1 - self.evaluate_conditions(operand, is_used)
            case tree.Logical():
                return self._combine_conditions(node, is_used)
            case tree.Comparison("==", left, right):
                return self._test_equality(left, [right], is_used)
            case tree.Comparison("!=", left, right):
                return 1 - self._test_equality(left, [right], is_used)
            case tree.Comparison():
                return self._test_order(node, is_used)
            case tree.Membership(operand, values):
                return self._test_equality(operand, values, is_used)
            case tree.Call("is_missing", (operand,)):
                return self._find_missing_rows(operand, is_used).astype(float)
            case tree.Call("if_else" | "coalesce" | "min" | "max"):
                return self._select_values(node, is_used, self.evaluate_conditions)
        hint = "Compare it with a value, as in a + b > 0."
        raise self.create_error(node, "invalid-condition", "the value is neither true nor false.", hint)

    def evaluate_dates(self, node: Node, is_used: Array) -> Array:
        match node:
            case tree.Text(value) if not np.isnan(ordinal := parse_date_ordinal(value)):
                return np.broadcast_to(float(ordinal), is_used.shape)
            case tree.ColumnReference():
                with self.open_input(node) as source:
                    return source.read_dates(is_used)
            case tree.Call("if_else" | "coalesce" | "min" | "max"):
                return self._select_values(node, is_used, self.evaluate_dates)
        hint = 'Write a date in quotes with the year first, as in "2026-03-31".'
        raise self.create_error(node, "invalid-date", "the value is not an unambiguous date.", hint)

    def evaluate_text_column(self, node: Node, is_used: Array) -> Column:
        is_date = self.infer_type(node) == "date"
        values = self.evaluate_dates(node, is_used) if is_date else self._evaluate_texts(node, is_used)
        codes, indices = np.unique(np.nan_to_num(values, nan=-1).astype(int), return_inverse=True)
        format_code = (lambda code: str(datetime.date.fromordinal(code))) if is_date else list(self._texts).__getitem__
        texts = np.array(["" if code < 0 else format_code(code) for code in codes.tolist()], object)
        return Column(location=self.sheet.location, joined_text=CELL_SEPARATOR.join(texts[indices]), number=-1)

    def _evaluate_texts(self, node: Node, is_used: Array) -> Array:
        match node:
            case tree.Text(value):
                return np.broadcast_to(self._encode_texts([value]), is_used.shape)
            case tree.Number(number):
                return self._evaluate_texts(tree.Text(format_number(number)), is_used)
            case tree.ColumnReference():
                with self.open_input(node) as source:
                    values = self._encode_texts(source.list_label_texts())[source.labels.text_indices]
                    return np.where(source.check_labels(is_used), np.nan, values)
            case tree.Call("if_else" | "coalesce"):
                return self._select_values(node, is_used, self._evaluate_texts)
        hint = "Use only numbers, or only text. Write a number without quotes."
        raise self.create_error(node, "text-in-arithmetic", "a computed value is combined with text.", hint)

    def _encode_texts(self, texts: Sequence[str]) -> Array:
        return np.array([self._texts.setdefault(text, len(self._texts)) if text else np.nan for text in texts], float)

    def _infer_common_type(self, nodes: Sequence[Node]) -> ValueType:
        """An empty text is a missing value of any type."""
        types = {self.infer_type(node) for node in nodes if node != tree.Text("")}
        precedence: tuple[ValueType, ...] = ("date", "text", "number")
        if "condition" in types and all(isinstance(node, tree.ColumnReference | tree.Boolean) for node in nodes):
            return "condition"
        return next((value_type for value_type in precedence if value_type in types), "condition")

    def _select_values(self, node: tree.Call, is_used: Array, evaluate: Evaluate) -> Array:
        def evaluate_choice(choice: Node, row_mask: Array) -> Array:
            if isinstance(choice, tree.Number | tree.Text):
                reject_code_result(self, choice)
            return np.full(len(row_mask), np.nan) if choice == tree.Text("") else evaluate(choice, row_mask)

        first, *others = node.arguments
        if node.function == "if_else":
            condition = self.evaluate_conditions(first, is_used)
            row_masks = [condition == 1, condition == 0]
            choices = [evaluate_choice(choice, is_used & mask) for choice, mask in zip(others, row_masks, strict=True)]
            return np.select(row_masks, choices, np.nan)
        values = evaluate_choice(first, is_used)
        for other in others:
            if node.function == "coalesce":
                values = np.where(np.isnan(values), evaluate_choice(other, is_used & np.isnan(values)), values)
            else:
                values = (np.minimum if node.function == "min" else np.maximum)(values, evaluate(other, is_used))
        return values

    def _apply_operation(
        self, node: Node, name: str, operation: Callable[..., Array], operands: Sequence[Node], is_used: Array
    ) -> Array:
        arguments = [self.evaluate_numbers(operand, is_used) for operand in operands]
        with np.errstate(all="ignore"):
            values = operation(*arguments)
        is_missing = reduce(np.logical_or, map(np.isnan, arguments))  # numpy defines NaN ** 0 as 1
        is_undefined = ~np.isfinite(values) & ~is_missing
        if (row_mask := is_undefined & is_used).any():
            code, cause = UNDEFINED_RESULTS.get(name, ("undefined-result", "an undefined or infinite result"))
            self.undefined_codes[code] = None
            count = int(row_mask.sum())
            message = f"{cause} gives a missing value in {count:,} {'row' if count == 1 else 'rows'}."
            self.add_warning(
                node, code, message, "Check the data, or state a value for such rows with if_else.", row_mask
            )
        return np.where(is_missing | is_undefined, np.nan, values)

    def _combine_conditions(self, node: tree.Logical, is_used: Array) -> Array:
        """Apply three-valued logic: one decisive operand determines the result, even if another is missing."""
        decisive_value = float(node.operator == "or")
        is_decided = is_missing = np.zeros(len(is_used), bool)
        for operand in node.operands:
            values = self.evaluate_conditions(operand, is_used & ~is_decided)
            is_decided, is_missing = is_decided | (values == decisive_value), is_missing | np.isnan(values)
        return np.select([is_decided, is_missing], [decisive_value, np.nan], 1 - decisive_value)

    def _find_missing_rows(self, node: Node, is_used: Array) -> Array:
        value_type = self.infer_type(node)
        if value_type == "date" and not isinstance(node, tree.ColumnReference):
            return np.isnan(self.evaluate_dates(node, is_used))
        if not isinstance(node, tree.ColumnReference):
            return np.isnan((self._evaluate_texts if value_type == "text" else self.evaluate_numbers)(node, is_used))
        with self.open_input(node) as source:
            if value_type != "number":
                return source.check_labels(is_used)
            source.check_number_codes(is_used)
            source.reject_missing_words(is_used)
            return source.is_missing_number

    def _test_order(self, node: tree.Comparison, is_used: Array) -> Array:
        compare = ORDER_OPERATORS[node.operator]
        if "date" in (self.infer_type(node.left), self.infer_type(node.right)):
            left, right = self.evaluate_dates(node.left, is_used), self.evaluate_dates(node.right, is_used)
            return np.where(np.isnan(left + right), np.nan, compare(left, right))
        (left_low, left_high), (right_low, right_high) = (
            self._evaluate_bounds(operand, is_used) for operand in (node.left, node.right)
        )
        is_missing = np.isnan(left_low) | np.isnan(right_low)
        is_true = compare(left_low, right_high)
        if (is_undecided := (is_true != compare(left_high, right_low)) & is_used).any():
            is_true = np.where(
                is_undecided, compare(*self._evaluate_rounded([node.left, node.right], is_undecided)), is_true
            )
        return np.where(is_missing, np.nan, is_true)

    def _test_equality(self, left: Node, candidates: Sequence[Node], is_used: Array) -> Array:
        """Return whether `left` equals any of `candidates`, which are literals if there are several."""
        if all(isinstance(candidate, tree.Boolean) for candidate in candidates):
            return self._match_values(left, candidates, is_used, self.evaluate_conditions)
        has_text = any(isinstance(item, tree.Text) and self.infer_type(item) == "text" for item in candidates)
        types = set() if has_text else {self.infer_type(node) for node in (left, *candidates)}
        if "date" in types:
            return self._match_values(left, candidates, is_used, self.evaluate_dates)
        if has_text or "text" in types:
            if isinstance(candidates[0], tree.Text | tree.Number | tree.Boolean):
                return self._match_labels(left, candidates, is_used)
            if "condition" in types:
                return self._match_values(left, candidates, is_used, self.evaluate_conditions)
            return self._match_values(left, candidates, is_used, self._evaluate_label_keys)
        return self._match_numbers(left, candidates, is_used)

    def _match_values(self, left: Node, candidates: Sequence[Node], is_used: Array, evaluate: Evaluate) -> Array:
        values = evaluate(left, is_used)
        is_equal, is_missing = np.zeros(len(values), bool), np.isnan(values)
        for candidate in candidates:
            other_values = evaluate(candidate, is_used)
            is_equal, is_missing = is_equal | (values == other_values), is_missing | np.isnan(other_values)
        return np.where(is_missing, np.nan, is_equal)

    def _evaluate_label_keys(self, node: Node, is_used: Array) -> Array:
        values = self._evaluate_texts(node, is_used)
        keys = np.append(self._encode_texts(list(map(normalize_label, self._texts))), np.nan)
        return keys[np.nan_to_num(values, nan=-1).astype(int)]

    def _match_numbers(self, left: Node, candidates: Sequence[Node], is_used: Array) -> Array:
        if isinstance(left, tree.ColumnReference) and isinstance(candidates[0], tree.Number):
            # A code that the comparison names is not a mistake.
            with self.open_input(left) as source:
                reject_declared_codes(self, source, candidates)
                is_named = source.numbers.match_values(map(format_constant, candidates))
                low, high = _round_bounds(*source.read_bounds(is_used & ~is_named, is_equality=True))
        else:
            low, high = self._evaluate_bounds(left, is_used)
        is_missing = np.isnan(low)
        is_equal = np.zeros(len(low), bool)
        for candidate in candidates:
            other_low, other_high = self._evaluate_bounds(candidate, is_used)
            is_match = (low <= other_high) & (other_low <= high)
            if (is_undecided := is_match & ((low < high) | (other_low < other_high)) & is_used).any():
                is_match = np.where(
                    is_undecided, np.equal(*self._evaluate_rounded([left, candidate], is_undecided)), is_match
                )
            is_equal, is_missing = is_equal | is_match, is_missing | np.isnan(other_low)
        return np.where(is_missing, np.nan, is_equal)

    def _match_labels(self, left: Node, candidates: Sequence[Node], is_used: Array) -> Array:
        values = list(map(format_constant, candidates))
        is_named = isinstance(left, tree.ColumnReference)
        column = None if is_named else replace(self.evaluate_text_column(left, is_used), is_computed=True)
        with self.open_input(left, column) as source:
            reject_declared_codes(self, source, candidates)
            is_missing = source.check_labels(is_used, values)
            check_values_occur(self, source, candidates, ~is_missing)
            return np.where(is_missing, np.nan, source.labels.match_values(values))

    def _evaluate_bounds(self, node: Node, is_used: Array) -> tuple[Array, Array]:
        if isinstance(node, tree.Number):
            values = np.broadcast_to(round_significant(np.array([node.value])), is_used.shape)
        elif isinstance(node, tree.ColumnReference):
            with self.open_input(node) as source:
                return _round_bounds(*source.read_bounds(is_used))
        else:
            values = round_significant(self.evaluate_numbers(node, is_used))
        return values, values

    def _evaluate_rounded(self, nodes: Sequence[Node], is_used: Array) -> list[Array]:
        return [round_significant(self.evaluate_numbers(node, is_used)) for node in nodes]


def _round_bounds(low: Array, high: Array) -> tuple[Array, Array]:
    """Round the measured values. Rounding a bound would close an open interval."""
    rounded = round_significant(low)
    return (
        (rounded, rounded)
        if low is high
        else (np.where(low == high, rounded, low), np.where(low == high, rounded, high))
    )
