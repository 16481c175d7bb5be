"""Hints for a name in an expression that no column has."""

from collections.abc import Mapping
from dataclasses import replace

from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.common.messages import quote_value
from rocreport.config.expressions import tree


def explain_unknown_column(diagnostic: Diagnostic, expressions: Mapping[KeyPath, tree.Expression]) -> Diagnostic:
    """Add the position and the probable cause, if `diagnostic` is about an unknown column in one of `expressions`."""
    expression = expressions.get(diagnostic.key_path)
    if diagnostic.code != "unknown-column" or not expression or not diagnostic.location:
        return diagnostic
    reference, hint = tree.ColumnReference(diagnostic.location.column or ""), diagnostic.hint
    nodes = list(tree.iter_nodes(expression.root))
    if not (node := next((node for node in nodes if node == reference), None)):
        return diagnostic
    if any(
        isinstance(item, tree.Comparison) and item.operator in ("==", "!=") and item.right is node for item in nodes
    ):
        hint = f"If it is a value, put it in quotes: {quote_value(reference.name)}. Otherwise: {hint}"
    elif expression.text[node.offset + len(reference.name) :][:1] in tuple("-/+"):
        hint = f"If the heading contains a symbol, put all of it in backticks, as in `IL-6`. Otherwise: {hint}"
    position = tree.format_position(expression.text, node.offset)
    return replace(diagnostic, message=f"{position}, {diagnostic.message}", hint=hint)
