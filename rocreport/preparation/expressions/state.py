"""The input columns and the diagnostics of one evaluation."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rocreport.cohort.derivation import Substitution
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, Severity, format_key_path
from rocreport.config.data import DataConfig
from rocreport.config.expressions import tree
from rocreport.config.expressions.tree import Expression, Node, format_position
from rocreport.preparation.expressions.inputs import InputColumn
from rocreport.readers.sheet import Column, Sheet, locate_rows
from rocreport.stats.estimate import Array


@dataclass(kw_only=True)
class EvaluationState:
    expression: Expression
    sheet: Sheet
    data: DataConfig
    key_path: KeyPath
    warnings: list[Diagnostic] = field(default_factory=list)
    undefined_codes: dict[str, None] = field(default_factory=dict)  # an ordered set of warning codes
    _inputs: dict[str, InputColumn] = field(default_factory=dict)
    _substituted_rows: dict[tuple[str, bool], Array] = field(default_factory=dict)

    @contextlib.contextmanager
    def open_input(self, node: Node, computed_column: Column | None = None) -> Iterator[InputColumn]:
        """Yield the column that `node` names, or else `computed_column`. Errors about it get the position of `node`."""
        column = self.sheet.columns[node.name] if isinstance(node, tree.ColumnReference) else computed_column
        assert column is not None
        source = InputColumn(sheet=self.sheet, column=column, data=self.data)
        try:
            yield source if computed_column else self._inputs.setdefault(column.name, source)
        except InputError as error:
            raise InputError(
                *(item if item.key_path else self._locate_diagnostic(item, node) for item in error.diagnostics)
            ) from None

    def list_substitutions(self) -> tuple[Substitution, ...]:
        return tuple(
            Substitution(column=name, is_lower=is_lower, row_count=int(row_mask.sum()))
            for (name, is_lower), row_mask in self._substituted_rows.items()
        )

    def substitute_limits(self, node: tree.ColumnReference, is_used: Array) -> Array:
        with self.open_input(node) as source:
            values, row_masks = source.substitute_limits(is_used)
        for is_lower, row_mask in row_masks.items():
            key = (source.column.name, is_lower)
            self._substituted_rows[key] = self._substituted_rows.get(key, False) | row_mask
        return values

    def _locate_diagnostic(self, diagnostic: Diagnostic, node: Node) -> Diagnostic:
        message = f"{format_position(self.expression.text, node.offset)}, {diagnostic.message}"
        return replace(diagnostic, message=message, key_path=self.key_path)

    def create_error(self, node: Node, code: str, message: str, hint: str) -> InputError:
        return InputError(self._locate_diagnostic(Diagnostic(code=code, message=message, hint=hint), node))

    def add_warning(self, node: Node, code: str, message: str, hint: str, row_mask: Array | None = None) -> None:
        """The message has no excerpt of the expression, which can list identifiers."""
        warning = Diagnostic(
            code=code,
            message=f"At character {node.offset + 1} of {format_key_path(self.key_path)}, {message}",
            hint=hint,
            severity=Severity.WARNING,
            location=None if row_mask is None else locate_rows(self.sheet.location, self.sheet.row_numbers[row_mask]),
        )
        if all((other.code, other.message) != (code, warning.message) for other in self.warnings):
            self.warnings.append(warning)
