"""Checks of the literals in an expression against the data and the declared codes."""

from collections.abc import Sequence

from rocreport.cohort.cell_diagnostics import create_column_error
from rocreport.cohort.column_checks import NUMBER_PATTERN
from rocreport.cohort.labels import normalize_label, normalize_labels, resolve_label_key
from rocreport.common.messages import format_list, quote_value
from rocreport.common.text import format_number
from rocreport.config.expressions import tree
from rocreport.config.expressions.tree import Node
from rocreport.preparation.expressions.inputs import InputColumn
from rocreport.preparation.expressions.state import EvaluationState
from rocreport.preparation.expressions.unmatched_values import find_near_match
from rocreport.stats.estimate import Array


def reject_code_result(state: EvaluationState, node: tree.Number | tree.Text) -> None:
    """data.missing does not apply to a result, so one of its codes would silently be a value."""
    if (value := format_constant(node)) and normalize_label(value) in normalize_labels(state.data.missing):
        hint = 'For a missing result, write "". For a real value, move the code to its own column in data.columns.'
        raise state.create_error(node, "ambiguous-result", f"{quote_value(value)} is under data.missing.", hint)


def reject_declared_codes(state: EvaluationState, source: InputColumn, candidates: Sequence[Node]) -> None:
    missing_keys = {resolve_label_key(code, source.column) for code in source.missing_codes}
    for candidate in candidates:
        if resolve_label_key(value := format_constant(candidate), source.column) in missing_keys:
            message = f"{quote_value(value)} is declared as a missing-value code, so it equals nothing."
            raise state.create_error(candidate, "missing-code-compared", message, "Use is_missing(x) instead.")


def check_values_occur(
    state: EvaluationState, source: InputColumn, candidates: Sequence[Node], has_value: Array
) -> None:
    column, labels = source.column, source.labels
    known_keys = {*labels.keys, *normalize_labels([*column.value_labels, *source.config.valid])}
    is_known = [resolve_label_key(format_constant(node), column) in known_keys for node in candidates]
    names = source.list_value_names(has_value)
    literals = (node.value for node in tree.iter_nodes(state.expression.root) if isinstance(node, tree.Text))
    named_keys = normalize_labels([*literals, *source.config.valid])
    other_names = [name for name in names if normalize_label(name) not in named_keys]
    # A warning is published in results.json, so it quotes no cell and no identifier.
    for node, occurs in zip(candidates, is_known, strict=True):
        value = format_constant(node)
        near_match = find_near_match(value, other_names) if isinstance(node, tree.Text) else None
        if occurs:
            if near_match and not column.value_labels and not column.is_computed:
                message = f"cells that only resemble {quote_value(value)} count as different from it."
                hint = "List each spelling after `in`, or list a distinct value under `valid` in data.columns."
                state.add_warning(node, "similar-value", message, hint, labels.match_values([near_match]))
        elif near_match or (names and not any(is_known) and _is_numeric(value) not in map(_is_numeric, names)):
            suggestion = f" Did you mean {quote_value(near_match)}?" if near_match else ""
            hint = (
                f"The column has {format_list(map(quote_value, names))}. If the value is correct and does not "
                "occur, list it under this column's `valid` in data.columns."
            )
            message = f"no row has the value {quote_value(value)}.{suggestion}"
            raise create_column_error(column, "value-not-found", message, hint)
        elif has_value.any():
            subject = "a listed identifier" if source.is_identifier else f"the value {quote_value(value)}"
            message = f"no row has {subject} in the column {quote_value(column.name)}."
            state.add_warning(node, "value-not-found", message, "Check its spelling.")


def format_constant(node: Node) -> str:
    assert isinstance(node, tree.Text | tree.Number | tree.Boolean)
    return node.value if isinstance(node, tree.Text) else format_number(node.value)


def _is_numeric(text: str) -> bool:
    return bool(NUMBER_PATTERN.fullmatch(normalize_label(text.lstrip("<>≤≥= "))))
