"""`rocreport init`: write a starter config for a data file."""

import contextlib
import importlib
import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from rocreport.analyses import ANALYSES
from rocreport.analyses.protocol import list_field_names
from rocreport.cli.config_prompts import ConfigAnswers, ConfigPrompter
from rocreport.cli.schema import SCHEMA_FILE, render_schema
from rocreport.cohort.profile import ColumnProfile, profile_column
from rocreport.common.diagnostics import Diagnostic, InputError, SourceLocation
from rocreport.common.outputs import write_new_files
from rocreport.document.environment import Templates
from rocreport.readers.files import read_sheet
from rocreport.readers.sheet import Layout, Sheet
from rocreport.study import load_study
from rocreport.workflows.analysis import analyze_study

MAX_NAME_WIDTH = 30
UNQUOTED_SCALAR = re.compile(r"(?!null$)-?\w[\w.-]*")


def run_command(options: Namespace) -> None:
    config_path = options.out or options.data.with_suffix(".yaml")
    if os.path.lexists(config_path):
        message, hint = "this file already exists and was not overwritten.", "Choose another name with --out."
        location = SourceLocation(file=str(config_path))
        raise InputError(Diagnostic(code="file-exists", message=message, hint=hint, location=location))
    with contextlib.suppress(ImportError):  # Windows has no readline
        importlib.import_module("readline")  # enables line editing in input()

    sheet = read_sheet(options.data, options.sheet, None)
    columns = [profile_column(sheet, column) for column in sheet.columns.values()]
    _print_columns(sheet, columns)
    is_interactive = sys.stdin.isatty() and not (options.reference and options.positive and options.test)
    answers = ConfigPrompter(columns=columns, options=options, is_interactive=is_interactive).read_answers()

    data_file = _format_data_path(options.data, config_path.parent)
    files = {config_path: _render_config(answers, data_file, sheet.layout).encode()}
    if not os.path.lexists(schema_path := config_path.with_name(SCHEMA_FILE)):
        files[schema_path] = render_schema().encode()
    write_new_files(files)
    print(f"\nWrote {config_path}. It holds the questions that only you can answer.", flush=True)
    _check_config(config_path)
    argument = f'"{config_path}"' if " " in str(config_path) else config_path  # double quotes also work in cmd.exe
    print(f"Next:\n  rocreport build {argument}")


def _format_data_path(data_path: Path, config_directory: Path) -> str:
    """The directories are resolved, because `..` after a symbolic link leads to the parent of its target."""
    absolute_path = data_path.parent.resolve() / data_path.name
    try:
        return Path(os.path.relpath(absolute_path, config_directory.resolve())).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return absolute_path.as_posix()


def _print_columns(sheet: Sheet, columns: Sequence[ColumnProfile]) -> None:
    name_width = min(MAX_NAME_WIDTH, max(len(column.name) for column in columns))
    print(f"{sheet.name} has {len(sheet.row_numbers):,} rows and these columns:\n")
    for number, column in enumerate(columns, 1):
        print(f"{number:>4}  {column.name:<{name_width}}  {column.summary}")


def _render_config(answers: ConfigAnswers, data_file: str, layout: Layout) -> str:
    reading_keys = {"sheet": layout.sheet, "skip_rows": list(map(str, layout.skipped_rows))}
    variables = {
        "data": {"file": data_file, **answers.data, **{key: value for key, value in reading_keys.items() if value}},
        "reference": answers.reference,
        "tests": answers.tests,
        "design": answers.design,
        "analysis_templates": [
            f"starter/{key.replace('_', '-')}.yaml" for analysis in ANALYSES for key in list_field_names(analysis.KEY)
        ],
        "format_yaml": _format_yaml,
    }
    return Templates().render("starter.yaml", variables)


def _format_yaml(value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_format_yaml, value))}]"
    return value if UNQUOTED_SCALAR.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def _check_config(config_path: Path) -> None:
    try:
        analyze_study(load_study(config_path))
    except InputError as error:
        summary = Diagnostic(code="invalid-config", message="It cannot be built yet.", hint="Correct these errors:")
        raise InputError(summary, *error.diagnostics) from None
