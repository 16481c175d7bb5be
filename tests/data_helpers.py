"""Simulated data files for the tests of the readers and the cohort."""

import pytest
from helpers import make_config

from rocreport import InputError
from rocreport.study import load_study
from rocreport.workflows.analysis import load_data

CLEAN_CSV = "id,score,dx\n1,3.5,ill\n2,5.25,ill\n3,1200,ill\n4,1.5,well\n5,2,well\n6,4.75,well\n"
CLEAN_SCORES = [3.5, 5.25, 1200, 1.5, 2, 4.75]
SEMICOLON_CSV = CLEAN_CSV.replace(",", ";").replace(".", ",")


def format_score_csv(*cells, delimiter=","):
    """The diagnoses alternate, starting with a case."""
    rows = [f'"{cell}"{delimiter}{"well" if index % 2 else "ill"}' for index, cell in enumerate(cells)]
    return "\n".join([f"score{delimiter}dx", *rows])


def write_data_file(directory, content, name="data.csv"):
    path = directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load_file_cohort(path, test=None, data=None, **sections):
    return load_data(load_study(make_config(test, data={"file": path, **(data or {})}, **sections))).cohort


def load_frame_cohort(frame, test=None, **sections):
    return load_data(load_study(make_config(test, **sections), has_frame=True), frame).cohort


def list_diagnostics(function, *arguments, **options):
    with pytest.raises(InputError) as error_info:
        function(*arguments, **options)
    return error_info.value.diagnostics


def get_only_diagnostic(function, *arguments, **options):
    (diagnostic,) = list_diagnostics(function, *arguments, **options)
    return diagnostic
