"""The statements that repeat the exclusions and compare their counts."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocreport.cohort.exclusions import ExclusionStep
from rocreport.cohort.labels import Labels
from rocreport.common.diagnostics import format_key_path
from rocreport.config.data import ReferenceColumnConfig
from rocreport.preparation.expressions.evaluation import evaluate_condition
from rocreport.writers.r_script.accuracy import format_counts
from rocreport.writers.r_script.syntax import Code, RValue, format_assignment, format_call
from rocreport.writers.r_script.table import ScriptTable
from rocreport.writers.r_script.variables import list_spellings


def generate_exclusions(
    steps: Sequence[ExclusionStep], reference: ReferenceColumnConfig, table: ScriptTable
) -> Iterator[Code]:
    """All `steps` have one input sheet, so the rows are removed after the last."""
    if not steps:
        return
    sheet, data = steps[0].input_sheet, table.data
    yield Code("# Exclusions: a participant counts under the first rule that applies")
    count_names = filter(None, [data.count, data.case_count, data.control_count])
    counts = [format_counts(sheet, name, data, table.context) for name in count_names]
    if counts:
        yield Code(f"counts <- rowSums({format_call('cbind', *counts)}, na.rm = TRUE)")
    yield Code("is_included <- TRUE")
    is_remaining = np.ones(len(sheet.row_numbers), bool)
    for step in steps:
        if step.rule:
            yield from table.generate_condition(step.rule.where, sheet, step.key_path, is_remaining)
            is_remaining &= ~evaluate_condition(step.rule.where, sheet, data, step.key_path, is_remaining).is_true
        else:
            name = reference.column or ""
            values = list_spellings(
                Labels.from_column(sheet.columns[name]), [reference.exclude[int(step.key_path[-1])]]
            )
            yield format_assignment("condition", format_call("match_labels", table.format_column(name), values))
        reason = table.context.format_label(step.reason or format_key_path(step.key_path))
        arguments: list[RValue] = [Code("is_included"), Code("condition"), step.excluded_count]
        arguments += [Code("counts")] if counts else []
        yield format_assignment("is_included", format_call("verify_exclusion", reason, *arguments))
    yield table.format_row_filter("is_included")
