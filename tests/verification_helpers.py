"""Generation and execution of verify.R."""

import subprocess

import numpy as np
import pandas as pd
from helpers import find_program

from rocreport.cohort.labels import Labels, normalize_label
from rocreport.document.environment import Templates
from rocreport.study import load_study
from rocreport.workflows.analysis import analyze_study
from rocreport.writers.verification_script import render_verification_script

AGREEMENT = "The values marked ok agree with the report. Its other numbers were not checked."


def render_script(config):
    return render_verification_script(*analyze_study(load_study(config)), Templates(), None).decode()


def run_script(config, file, directory, *other_files):
    script = directory / "verify.R"
    script.write_text(render_script(config))
    arguments = [find_program("Rscript"), script, *filter(None, [file]), *other_files]
    return subprocess.run(arguments, capture_output=True, text=True, cwd=directory)


def verify_study(config, file, directory, *other_files):
    """Return the script's output lines, after asserting that every check ran and agreed."""
    process = run_script(config, file, directory, *other_files)
    assert (process.returncode, process.stderr) == (0, ""), process.stdout + process.stderr
    assert AGREEMENT in process.stdout and "NOT CHECKED" not in process.stdout, process.stdout
    return [line.strip() for line in process.stdout.splitlines()]


def compare_prepared_columns(config, directory, *files):
    """Assert that the script agrees, and that each cell of its data frame has the label of the cohort's cell."""
    results, data = analyze_study(load_study(config))
    script = render_verification_script(results, data, Templates(), None).decode()
    export = 'write.csv(data[!startsWith(names(data), " ")], "prepared.csv", row.names = FALSE, na = "")\n'
    (directory / "verify.R").write_text(script.replace("\nif (FALSE %in%", f"\n{export}if (FALSE %in%"))
    arguments = [find_program("Rscript"), "verify.R", *files]
    process = subprocess.run(arguments, capture_output=True, text=True, cwd=directory)
    assert (process.returncode, process.stderr) == (0, "") and AGREEMENT in process.stdout, process.stdout
    prepared = pd.read_csv(directory / "prepared.csv", dtype=str, keep_default_na=False)
    for name, column in data.cohort.sheet.columns.items():
        labels = Labels.from_column(column)
        is_missing = labels.find_missing_rows([*data.cohort.data.missing, "NA"])
        expected = np.array(labels.keys)[labels.text_indices][~is_missing].tolist()
        assert list(map(normalize_label, prepared[name][~is_missing])) == expected, name
        assert set(prepared[name][is_missing]) <= {"", "NA", *data.cohort.data.missing}, name
    return process.stdout
