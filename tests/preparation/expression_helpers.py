"""Evaluation of an expression on columns that a test lists."""

import numpy as np

from rocreport.common.diagnostics import SourceLocation
from rocreport.config.data import DataConfig
from rocreport.config.derived_columns import DerivedColumnConfig
from rocreport.config.expressions.parser import parse_expression
from rocreport.preparation.derivation import add_derived_column
from rocreport.preparation.expressions.evaluation import evaluate_condition
from rocreport.readers.sheet import Column, Layout, Sheet


def build_sheet(**cells_by_name):
    """Each value is a Column, or its cells separated by |."""
    columns = {
        name: cells
        if isinstance(cells, Column)
        else Column.from_values(SourceLocation(file="data.csv", column=name), cells.split("|"), number)
        for number, (name, cells) in enumerate(cells_by_name.items(), 1)
    }
    row_count = len(next(iter(columns.values())).list_texts())
    return Sheet(
        location=SourceLocation(file="data.csv"),
        layout=Layout(format="text", delimiter=","),
        columns=columns,
        row_numbers=np.arange(2, row_count + 2),
    )


def evaluate_truth(text, data=None, **cells_by_name):
    """Return T, F or ? for each row."""
    expression = parse_expression(text, is_condition=True)
    result = evaluate_condition(expression, build_sheet(**cells_by_name), DataConfig(**data or {}), ("where",))
    return "".join(np.select([result.is_true, result.is_undetermined], ["T", "?"], "F"))


def derive_cells(text, data=None, **cells_by_name):
    """Return the derived column's cells, separated by |."""
    config = DerivedColumnConfig(expression=text)
    sheet, _ = add_derived_column(build_sheet(**cells_by_name), "y", config, ("derive", "y"), DataConfig(**data or {}))
    return "|".join(sheet.columns["y"].list_texts())


def list_warnings(text, data=None, **cells_by_name):
    sheet = build_sheet(**cells_by_name)
    return evaluate_condition(parse_expression(text), sheet, DataConfig(**data or {}), ("where",)).warnings
