"""The `derive` key: a column that an expression computes."""

from dataclasses import replace

import numpy as np

from rocreport.cohort.derivation import DerivationStep
from rocreport.common.diagnostics import KeyPath
from rocreport.config.data import DataConfig
from rocreport.config.derived_columns import DerivedColumnConfig
from rocreport.preparation.expressions.arithmetic import round_significant
from rocreport.preparation.expressions.evaluator import Evaluator
from rocreport.readers.sheet import Column, Sheet

CONDITION_LABELS = frozendict({"0": "No", "1": "Yes"})


def add_derived_column(
    sheet: Sheet, name: str, config: DerivedColumnConfig, key_path: KeyPath, data: DataConfig
) -> tuple[Sheet, DerivationStep]:
    """Add the column `name`. `key_path` locates `config`."""
    evaluator = Evaluator(expression=config.expression, sheet=sheet, data=data, key_path=key_path)
    root, location = config.expression.root, replace(sheet.location, column=name)
    is_used = np.ones(len(sheet.row_numbers), bool)
    match evaluator.infer_type(root):
        case "number":
            column = Column.from_values(location, round_significant(evaluator.evaluate_numbers(root, is_used)), 0)
        case "condition":
            column = Column.from_values(location, evaluator.evaluate_conditions(root, is_used), 0)
            column = replace(column, value_labels=CONDITION_LABELS)
        case _:
            column = evaluator.evaluate_text_column(root, is_used)
    result = sheet.add_column(name, replace(column, location=location, is_computed=True))
    return result, DerivationStep(
        key_path=key_path,
        row_count=len(is_used),
        warnings=tuple(evaluator.warnings),
        new_columns=(result.columns[name],),
        input_sheet=sheet,
        column=name,
        config=config,
        is_numeric=column.numbers is not None,
        undefined_codes=tuple(evaluator.undefined_codes),
        substitutions=evaluator.list_substitutions(),
    )
