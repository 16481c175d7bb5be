"""The statements that repeat a sample's preparation, on a data frame of text cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rocreport.cohort.builder import SampleConfig
from rocreport.cohort.derivation import DerivationStep
from rocreport.cohort.exclusions import ExclusionStep
from rocreport.cohort.model import Cohort, PreparationStep
from rocreport.cohort.table_steps import JoinStep, ReadStep, SelectStep
from rocreport.common.diagnostics import format_key_path
from rocreport.preparation.expressions.declarations import merge_declarations
from rocreport.preparation.reshaping import MergingStep
from rocreport.preparation.scales import ScaleStep
from rocreport.readers.sheet import Sheet
from rocreport.writers.r_script.context import ScriptContext
from rocreport.writers.r_script.exclusions import generate_exclusions
from rocreport.writers.r_script.reading import generate_reading
from rocreport.writers.r_script.reshaping import generate_join, generate_reshaping
from rocreport.writers.r_script.scales import generate_scale
from rocreport.writers.r_script.syntax import Code, UnrepeatableError, format_assignment, format_indices
from rocreport.writers.r_script.table import ScriptTable

REDCAP_REASON = "the script lists the events and repeats without a result, instead of finding them"


def create_main_table(cohort: Cohort, context: ScriptContext) -> ScriptTable:
    join_names = {name for step in cohort.preparation if isinstance(step, JoinStep) for name in step.by_names}
    return ScriptTable(variable="data", data=cohort.data, context=context, identifier_names=frozenset(join_names))


def add_declarations(table: ScriptTable, cohort: Cohort) -> ScriptTable:
    """Derived columns and exclusions also apply the codes that the tests and the reference declare."""
    tests = [scores.test for scores in cohort.scores]
    sample = SampleConfig(key_path=(), data=table.data, reference=cohort.reference, inconclusive_as="", tests=tests)
    return replace(table, data=merge_declarations(sample))


def generate_preparation(cohort: Cohort, sample_key: str, context: ScriptContext) -> Iterator[Code]:
    """Assign the rows and columns of `cohort.sheet` to `data`. `sample_key` is empty for the main sample."""
    steps, table = cohort.preparation, create_main_table(cohort, context)
    if not (steps and isinstance(steps[0], ReadStep)):
        sheet = steps[0].input_sheet if steps else cohort.sheet
        yield from generate_reading(sheet, cohort.data.file, sample_key, context, counts_rows=True)
    exclusions = [step for step in steps if isinstance(step, ExclusionStep)]
    for step in steps:
        if not isinstance(step, ExclusionStep):
            yield from _generate_step(step, cohort, table, sample_key)
    yield from _generate_redcap_selection(exclusions[0].input_sheet if exclusions else cohort.sheet, table)
    yield from generate_exclusions(exclusions, cohort.reference, add_declarations(table, cohort))


def _generate_step(step: PreparationStep, cohort: Cohort, main_table: ScriptTable, sample_key: str) -> Iterator[Code]:
    sheet, table, role = step.input_sheet, main_table, sample_key
    if join := _find_join(step, cohort.preparation):
        table = replace(table, variable="joined", data=join.data, identifier_names=frozenset(join.id_names))
        role = format_key_path(join.key_path)
    match step:
        case ReadStep():
            path = None if sheet.layout.format == "frame" else table.data.file
            yield from generate_reading(sheet, path, role, table.context, table=table.variable, counts_rows=True)
        case SelectStep():
            yield Code("# Selection of rows")
            yield from table.generate_condition(step.condition, sheet, step.key_path)
            yield table.format_row_filter("which(as.logical(condition))")
            yield table.format_row_count_check(step.key_path, step.row_count)
        case MergingStep():
            yield Code("# One row for each participant")
            yield from generate_reshaping(step, table)
        case JoinStep():
            yield Code("# Left join")
            yield from generate_join(step, main_table, table)
        case ScaleStep():
            yield Code("# Scale")
            yield from generate_scale(step, add_declarations(table, cohort))
            yield from _generate_synonyms(step.column, cohort.sheet, table)
        case DerivationStep():
            yield Code("# Derived column")
            table = add_declarations(table, cohort)
            yield from table.generate_column(step.column, step.config.expression, sheet, step.key_path)
            yield from _generate_synonyms(step.column, cohort.sheet, table)
        case _:
            raise UnrepeatableError(f"the script cannot repeat {format_key_path(step.key_path)}")


def _find_join(step: PreparationStep, steps: Sequence[PreparationStep]) -> JoinStep | None:
    """Return the join that `step` is, or whose table it prepares."""
    joins = (other for other in steps if isinstance(other, JoinStep))
    return next((join for join in joins if step.key_path[: len(join.key_path)] == join.key_path), None)


def _generate_synonyms(name: str, sheet: Sheet, table: ScriptTable) -> Iterator[Code]:
    """The config can spell a computed column's name in another letter case."""
    for other_name, column in sheet.columns.items():
        if other_name != name and column.number == sheet.columns[name].number:
            yield format_assignment(table.format_column(other_name), table.format_column(name))


def _generate_redcap_selection(sheet: Sheet, table: ScriptTable) -> Iterator[Code]:
    """`sheet` has the rows that remain."""
    if removed_rows := sheet.layout.redcap_rows:
        indices = np.searchsorted(np.union1d(sheet.row_numbers, removed_rows), removed_rows) + 1
        yield table.context.format_omission("the removal of REDCap rows", REDCAP_REASON)
        yield table.format_row_filter(f"-{format_indices(indices)}")
