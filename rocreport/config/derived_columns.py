"""An entry of the `derive` key, and the order in which derived columns and scales are computed."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple
lazy from graphlib import CycleError, TopologicalSorter

from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath
from rocreport.common.messages import quote_value
from rocreport.common.text import fold_text
from rocreport.config.fields import Formula, Section, Text, define_key
from rocreport.config.scales import ScaleConfig


class DerivedColumnConfig(Section):
    shorthand = "expression"
    expression: Formula = define_key("How the column is computed, such as `neutrophils / lymphocytes`.")
    name: Text | None = define_key("Its name in a sentence. Default: the name of its test, or the column.", None)
    description: Text | None = define_key(
        'The Method\'s wording of the expression, to follow "was defined as". Default: generated.', None
    )


class ComputedColumn(NamedTuple):
    key: str  # "derive" or "scales"
    name: str
    input_names: tuple[str, ...]

    @property
    def key_path(self) -> KeyPath:
        return self.key, self.name


def order_computed_columns(
    derive: Mapping[str, DerivedColumnConfig], scales: Mapping[str, ScaleConfig], key_path: KeyPath = ()
) -> list[ComputedColumn]:
    """Return each column after those that it uses. Raise InputError for a duplicate name or a cycle."""
    columns: dict[str, ComputedColumn] = {}
    for column in (
        *(ComputedColumn("scales", name, config.items) for name, config in scales.items()),
        *(ComputedColumn("derive", name, config.expression.column_names) for name, config in derive.items()),
    ):
        if (first := columns.setdefault(fold_text(column.name), column)) is not column:
            raise InputError(
                Diagnostic(
                    code="duplicate-column",
                    message=f"`{first.key}` also defines {quote_value(first.name)}, and names ignore letter case.",
                    hint="Rename one of them.",
                    key_path=(*key_path, *column.key_path),
                )
            )
    graph = {
        key: [name for name in map(fold_text, item.input_names) if name in columns] for key, item in columns.items()
    }
    try:
        return [columns[key] for key in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        cycle = [columns[key] for key in reversed(error.args[1])]
        raise InputError(
            Diagnostic(
                code="circular-definition",
                message=f"the definition is circular: {_format_cycle(column.name for column in cycle)}.",
                hint="Compute it from other columns. To transform a column of the file, give the result a new name.",
                key_path=(*key_path, *cycle[0].key_path),
            )
        ) from None


def list_dependencies(
    names: Iterable[str], derive: Mapping[str, DerivedColumnConfig], scales: Mapping[str, ScaleConfig]
) -> set[str]:
    """Return the fold_text of `names` and of every column from which they are computed."""
    keys = set(map(fold_text, names))
    for column in reversed(order_computed_columns(derive, scales)):
        if fold_text(column.name) in keys:
            keys.update(map(fold_text, column.input_names))
    return keys


def _format_cycle(names: Iterable[str]) -> str:
    return ", and ".join(f"{name} uses {other}" for name, other in pairwise(map(quote_value, names)))
