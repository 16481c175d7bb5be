"""Small studies for tests. All their data are simulated."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html

import rocreport
from rocreport.common.html_tree import get_text
from rocreport.document.builder import DocumentBuilder
lazy from rocreport.writers.pdf import check_pdf_support

ROOT = Path(__file__).parent.parent

DATA_DIRECTORY = ROOT / "examples/data"

PHQ9 = ROOT / "configs/phq9.yaml"

COMMAND = [sys.executable, "-m", "rocreport"]


def load_expected(name):
    return json.loads((ROOT / f"tests/expected/{name}.json").read_text())


def flatten_json(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf_path: leaf for key, item in items for leaf_path, leaf in flatten_json(item, (*path, key)).items()}


def get_external_file(name):
    """A file whose license keeps it out of this repository."""
    path = ROOT.parent / "shared/reference" / name
    if not path.exists():
        pytest.skip(f"{name} is not distributed with rocreport")
    return path


def find_program(name):
    return shutil.which(name) or report_missing_program(name)


def report_missing_program(name):
    (pytest.fail if os.environ.get("ROCREPORT_REQUIRE_PROGRAMS") else pytest.skip)(f"{name} is not installed")


def require_pdf_support():

    if check_pdf_support():
        report_missing_program("Pango")


def make_config(test=None, **sections):
    """Diagnosis `dx` is ill or well, and higher values of `score` point to ill."""
    tests = [{"column": "score", "direction": "higher", **(test or {})}]
    base = {"reference": {"column": "dx", "positive": "ill"}, "tests": tests}
    return base | sections | {"reference": base["reference"] | sections.get("reference", {})}


def make_frame(cases, controls, **columns):
    return pd.DataFrame(
        {"score": [*cases, *controls], "dx": ["ill"] * len(cases) + ["well"] * len(controls), **columns}
    )


def analyze_scores(cases, controls, test=None, **sections):
    return rocreport.analyze(make_config(test, **sections), make_frame(cases, controls))


def analyze_tied_scores(cases, controls, test=None):
    """Each score belongs to two participants, so that the scores are not pooled."""
    return rocreport.analyze(make_config(test, data={"count": "n"}), make_frame(cases, controls, n=2))


def analyze_phq9(**sections):
    return rocreport.analyze({"extends": PHQ9, "intervals": {"replicates": 50}, **sections})


def simulate_frame(seed=1, size=120, tests=("score",)):
    rng = np.random.default_rng(seed)
    ill = np.arange(size) % 3 == 0
    shared = rng.normal(size=size)
    scores = {name: (ill * 1.5 / (1 + k) + shared / 2 + rng.normal(size=size)).round(1) for k, name in enumerate(tests)}
    others = {
        "site": rng.choice(["A", "B", "C"], size),
        "clinic": rng.integers(25, size=size),
        "w": rng.choice([1, 2, 5], size),
    }
    return pd.DataFrame({"dx": np.where(ill, "ill", "well"), **scores, **others})


def simulate_scores(seed):
    """Return the scores of 3 to 39 cases and controls, with many, some or few ties."""
    rng = np.random.default_rng(seed)
    resolution = rng.choice([1, 3, 100])
    return [(resolution * rng.normal(mean, size=rng.integers(3, 40))).round() / 4 for mean in (1, 0)]


def list_warning_codes(results):
    return [warning.code for warning in results.warnings]


def make_test_configs(*columns, **test):
    return [{"column": column, "direction": "higher", **test} for column in columns]


def write_study(
    directory, data="score,dx\n3,ill\n5,ill\n6,ill\n1,well\n2,well\n4,well\n", test="", extra="", name="study"
):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / f"{name}.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    text = (
        f"data: {{file: {name}.csv}}\nreference: {{column: dx, positive: ill}}\ntests:\n  - "
        f"{{column: score, direction: higher, {test}}}\n{extra}\n"
    )
    (directory / f"{name}.yaml").write_text(text, encoding="utf-8")
    return directory / f"{name}.yaml"


def capture_error_text(call, *arguments, **options):
    with pytest.raises(rocreport.InputError) as caught:
        call(*arguments, **options)
    return str(caught.value)


def render_body(results, blind=False):
    return DocumentBuilder(results, blind).build_document().parse_body()


def get_section_text(results, name):
    return " ".join(get_text(paragraph) for paragraph in render_body(results).xpath(f"./section[@id='{name}']/p"))


def get_table_rows(tree, name):
    return [[get_text(cell) for cell in row] for row in tree.xpath(f".//figure[@data-name='{name}']//tbody/tr")]


def read_page_text(path):
    page = html.parse(path).getroot()
    for hidden in page.xpath("//script|//style"):
        hidden.drop_tree()
    return get_text(page)


def run_cli(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options)


def wait_until(condition, timeout=120):
    """Return the first truthy value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {timeout} s"
        time.sleep(0.02)
    return value


def read_batch_summary(output_directory):
    with (output_directory / "summary.csv").open(encoding="utf-8-sig") as file:
        return {row["study"]: row for row in csv.DictReader(file)}
