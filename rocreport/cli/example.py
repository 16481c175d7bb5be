"""`rocreport example`: write the simulated PHQ-9 study to a directory."""

import re
from argparse import Namespace

from rocreport.cli.schema import SCHEMA_FILE, render_schema
from rocreport.common.outputs import write_new_files
from rocreport.common.resources import get_resource_path

CONFIG_FILE = "study.yaml"
DIRECTORY_PREFIX = re.compile(r"\.\./(examples/data|docs)/|phq9/")  # removed, because the copy is one flat directory


def run_command(options: Namespace) -> None:
    output_directory = options.directory
    input_paths = [get_resource_path("examples/data/phq9.csv"), *sorted(get_resource_path("configs/phq9").iterdir())]
    config_text = DIRECTORY_PREFIX.sub("", get_resource_path("configs/phq9.yaml").read_text(encoding="utf-8"))
    files = {path.name: path.read_bytes() for path in input_paths}
    files |= {CONFIG_FILE: config_text.encode(), SCHEMA_FILE: render_schema().encode()}
    write_new_files({output_directory / name: content for name, content in files.items()})
    print(f"Wrote a simulated study to {output_directory}. Next:\n  rocreport build {output_directory / CONFIG_FILE}")
