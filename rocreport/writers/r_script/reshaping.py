"""The statements that repeat `pivot`, `collapse` and `join`."""

from collections.abc import Iterator, Sequence

from rocreport.cohort.column_checks import get_column_config
from rocreport.cohort.labels import Labels, normalize_label
from rocreport.cohort.numbers import read_numbers
from rocreport.cohort.table_steps import JoinStep
from rocreport.common.diagnostics import format_key_path
from rocreport.preparation.identifiers import Identifiers, read_identifiers
from rocreport.preparation.joining import JoinSide, RowMatcher
from rocreport.preparation.merging import ColumnMerger, find_value_rows
from rocreport.preparation.reshaping import MergingStep
from rocreport.readers.sheet import Sheet
from rocreport.writers.r_script.accuracy import to_finite_scores
from rocreport.writers.r_script.cells import format_number_parsing
from rocreport.writers.r_script.syntax import (
    Code,
    RValue,
    UnrepeatableError,
    format_assignment,
    format_call,
    to_r_literal,
)
from rocreport.writers.r_script.table import ScriptTable
from rocreport.writers.r_script.variables import ColumnVariables, format_nonmissing_cells, list_spellings


def generate_reshaping(step: MergingStep, table: ScriptTable) -> Iterator[Code]:
    sheet, data, context = step.input_sheet, table.data, table.context
    keys = []
    for name in step.id_names:
        is_exact = get_column_config(sheet, sheet.columns[name], data).exact
        _check_spellings([read_identifiers(sheet, name, data)], is_exact)
        keys.append(_format_keys(table.format_column(name), is_exact))
    yield format_assignment("participant", format_call("index_participants", _combine_keys(keys)))
    if step.order_name and {"first", "last"} & set(step.rules.values()):
        yield from _generate_order(step, sheet, table)
    id_names = to_r_literal(tuple(map(context.get_alias, step.id_names)))
    yield Code(f"wide <- {table.variable}[!duplicated(participant), {id_names}, drop = FALSE]")
    for merger in step.mergers:
        cells, subset = table.format_column(merger.name), ""
        if data.pivot and merger.name not in sheet.columns:
            yield from _generate_pivot_rows(merger.name, data.pivot.names, step, table)
            cells, subset = table.format_column(data.pivot.values), "[rows]"
        merged_cells = _format_merge(merger, step.rules.get(merger.name), Code(cells + subset), subset)
        yield format_assignment(context.format_column(merger.name, "wide"), merged_cells)
    yield Code(f"{table.variable} <- wide")
    yield table.format_row_count_check(step.key_path, step.row_count)


def generate_join(step: JoinStep, table: ScriptTable, joined_table: ScriptTable) -> Iterator[Code]:
    matcher = RowMatcher(
        main=JoinSide(sheet=step.input_sheet, data=table.data, names=step.by_names),
        joined=JoinSide(sheet=step.joined_sheet, data=step.data, names=step.id_names),
        key_path=step.key_path,
    )
    main_keys, joined_keys = [], []
    for by_name, id_name, (main, joined), is_exact in zip(
        step.by_names, step.id_names, matcher.identifiers, matcher.exact_settings, strict=True
    ):
        _check_spellings([main, joined], is_exact)
        main_keys.append(_format_keys(_format_identifiers(table.format_column(by_name), main), is_exact))
        joined_keys.append(_format_keys(_format_identifiers(joined_table.format_column(id_name), joined), is_exact))
    rows = format_call("match", _combine_keys(main_keys), _combine_keys(joined_keys), incomparables=None)
    yield format_assignment("rows", rows)
    for name, source_name in step.source_names.items():
        cells = Code(f"{joined_table.format_column(source_name)}[rows]")
        yield format_assignment(table.format_column(name), format_call("format_texts", cells))
    label = f"rows without a match in {format_key_path(step.key_path)}"
    yield format_call("compare_values", label, Code("sum(is.na(rows))"), len(step.unmatched_rows))


def _generate_pivot_rows(name: str, names_column: str, step: MergingStep, table: ScriptTable) -> Iterator[Code]:
    """Assign the mask `rows` of the rows that have `name`. A masked name is taken from the first of them."""
    labels, cells = Labels.from_column(step.input_sheet.columns[names_column]), table.format_column(names_column)
    names: RValue = list_spellings(labels, [name])
    if table.context.is_masked(name):
        names = Code(f"{cells}[{labels.match_values([name]).argmax() + 1}]")
    yield format_assignment("rows", format_call("match_labels", cells, names))


def _generate_order(step: MergingStep, sheet: Sheet, table: ScriptTable) -> Iterator[Code]:
    name = step.order_name or ""
    variables = ColumnVariables(sheet=sheet, data=table.data, context=table.context, table=table.variable)
    if variables.get_input(name).value_type == "number":
        order = variables.bind_numbers(name)
    else:
        order = format_call("parse_times", variables.bind_labels(name))
    yield from variables.list_assignments()
    yield format_assignment("position", order)


def _format_merge(merger: ColumnMerger, rule: str | None, cells: Code, subset: str) -> Code:
    """`rule` is None if no participant's values differ. `subset` selects the rows of a pivoted column."""
    labels = Labels.from_column(merger.column)
    has_value = find_value_rows(merger.sheet, labels, merger.role, merger.data)
    arguments = format_nonmissing_cells(cells, labels, ~has_value), Code(f"participant{subset}")
    if rule is None:
        return format_call("merge_cells", *arguments)
    if rule in ("first", "last"):
        return format_call("merge_cells", *arguments, Code(f"{'-' if rule == 'last' else ''}position{subset}"))
    values = to_finite_scores(*merger.read_ranks(rule))
    has_levels = merger.role.test and merger.role.test.levels
    decimal_mark = "." if has_levels else read_numbers(merger.sheet, merger.column, merger.data.decimal).decimal_mark
    numbers = format_number_parsing(cells, merger.column, decimal_mark, values)
    if rule == "mean":
        return format_call("average_cells", *arguments, numbers)
    return format_call("merge_cells", *arguments, Code(f"-{numbers}") if rule == "max" else numbers)


def _format_identifiers(cells: Code, identifiers: Identifiers) -> Code:
    return format_nonmissing_cells(cells, Labels.from_column(identifiers.column), identifiers.key_indices < 0)


def _format_keys(cells: Code, is_exact: bool | None) -> Code:
    return format_call("normalize_spellings" if is_exact else "normalize_labels", cells)


def _combine_keys(keys: Sequence[Code]) -> Code:
    return format_call("combine_keys", *keys) if keys[1:] else keys[0]


def _check_spellings(columns: Sequence[Identifiers], is_exact: bool | None) -> None:
    """Base R has no Unicode normalization, and the script must not list identifiers."""
    r_keys: dict[str, str] = {}
    for identifiers in columns:
        for text, key in zip(identifiers.column.encode_cells()[0], identifiers.keys, strict=True):
            spelling = " ".join(text.split())
            if spelling.isascii() and spelling.isprintable():
                r_key = key if is_exact else normalize_label(spelling)
            else:
                r_key = spelling if is_exact else spelling.lower()
            if r_keys.setdefault(key, r_key) != r_key:
                raise UnrepeatableError("one identifier is spelled with different Unicode characters")
