"""The entry points that evaluate an expression on a Sheet, which must contain its `column_names`."""

from dataclasses import dataclass

import numpy as np

from rocreport.cohort.derivation import Substitution
from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.config.data import DataConfig
from rocreport.config.expressions.tree import Expression
from rocreport.preparation.expressions.evaluator import Evaluator
from rocreport.readers.sheet import Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class EvaluatedCondition:
    is_true: Array  # row mask
    is_undetermined: Array  # row mask
    warnings: tuple[Diagnostic, ...]  # for the step's `warnings`
    substitutions: tuple[Substitution, ...]  # for the Method


def evaluate_condition(
    expression: Expression, sheet: Sheet, data: DataConfig, key_path: KeyPath = (), is_used: Array | None = None
) -> EvaluatedCondition:
    """`key_path` locates `expression` in the config. Rows outside the mask `is_used` are unvalidated, and false."""
    is_used = np.ones(len(sheet.row_numbers), bool) if is_used is None else is_used
    evaluator = Evaluator(expression=expression, sheet=sheet, data=data, key_path=key_path)
    values = evaluator.evaluate_conditions(expression.root, is_used)
    return EvaluatedCondition(
        is_true=(values == 1) & is_used,
        is_undetermined=np.isnan(values) & is_used,
        warnings=tuple(evaluator.warnings),
        substitutions=evaluator.list_substitutions(),
    )
