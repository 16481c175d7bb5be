"""`select`, which retains the rows that belong to the study."""

from rocreport.cohort.model import PreparationStep
from rocreport.cohort.profile import profile_column
from rocreport.cohort.table_steps import SelectStep
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, create_warning, format_key_path
from rocreport.config.data import DataConfig
from rocreport.config.expressions.tree import Expression
from rocreport.preparation.expressions.evaluation import evaluate_condition
from rocreport.readers.sheet import Sheet


def select_rows(
    sheet: Sheet, condition: Expression, data: DataConfig, key_path: KeyPath
) -> tuple[Sheet, PreparationStep]:
    result = evaluate_condition(condition, sheet, data, key_path)
    row_count = int(result.is_true.sum())
    if not row_count:
        summaries = (
            f"{name} has {profile_column(sheet, sheet.columns[name]).summary}" for name in condition.column_names
        )
        raise InputError(
            Diagnostic(
                code="empty-selection",
                message="no row satisfies this condition.",
                hint=f"Correct it: {'; '.join(summaries)}.",
                key_path=key_path,
                location=sheet.location,
            )
        )
    warnings = list(result.warnings)
    if result.is_undetermined.any():
        message = (
            f"Rows in which {format_key_path(key_path)} depends on a missing value were not selected "
            f"(n = {result.is_undetermined.sum():,})."
        )
        hint = "If they are participants, include them with `or is_missing(COLUMN)`."
        warnings.append(create_warning("selection-undetermined", message, hint))
    return sheet.select_rows(result.is_true), SelectStep(
        key_path=key_path,
        row_count=row_count,
        warnings=tuple(warnings),
        input_sheet=sheet,
        condition=condition,
        omitted_row_count=len(sheet.row_numbers) - row_count,
        undetermined_rows=sheet.row_numbers[result.is_undetermined],
    )
