"""The command line: simulate the selected designs, save their rates, and print the tables."""

import argparse
import json
import os
import re
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.error_rates.designs import DESIGNS
from benchmarks.error_rates.quantities import evaluate_study
from benchmarks.error_rates.tables import format_report
from benchmarks.error_rates.tally import Tally


def parse_positive_integer(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, got {text}")
    return int(text)


def build_parser():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.error_rates",
        description="Simulate the coverage, type I error and power of every default interval and test.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add_count = partial(parser.add_argument, type=parse_positive_integer, metavar="N")
    add_count("--studies", default=150, help="simulated studies per design")
    add_count("--replicates", default=500, help="bootstrap replicates per analysis")
    add_count("--jobs", default=os.process_cpu_count(), help="worker processes")
    add_count("--seed", default=1, help="the seed, which is combined with the design's name and the study's index")
    parser.add_argument("--designs", default="", metavar="REGEX", help="select the designs whose name matches")
    parser.add_argument(
        "--results", type=Path, default="error-rates.json", metavar="FILE", help="the JSON file of rates to update"
    )
    parser.add_argument("--reprint", action="store_true", help="print the saved rates without simulating")
    parser.add_argument("--list", action="store_true", help="print the names of the designs")
    return parser


def run_study(design, arguments, study_index):
    """Return the study's tally and its CPU seconds. The tally does not depend on `--jobs` or `--designs`."""
    start_time = time.process_time()
    rng = np.random.default_rng([arguments.seed, zlib.crc32(design.name.encode()), study_index])
    try:
        return evaluate_study(design, rng, replicates=arguments.replicates), time.process_time() - start_time
    except Exception as error:
        error.add_note(f"design={design.name!r}, seed={arguments.seed}, study_index={study_index}")
        raise


def run_design(design, arguments, executor):
    total, cpu_seconds = Tally(), 0
    for tally, seconds in executor.map(partial(run_study, design, arguments), range(arguments.studies), chunksize=5):
        total.merge(tally)
        cpu_seconds += seconds
    print(f"{design.name}: {cpu_seconds:.1f} CPU s", file=sys.stderr)
    settings = {name: getattr(arguments, name) for name in ("studies", "replicates", "seed")}
    return {"kind": design.kind, **settings, "rates": total.compute_rates()}


def run_command():
    parser = build_parser()
    arguments = parser.parse_args()
    designs = [design for design in DESIGNS if re.search(arguments.designs, design.name)]
    if not designs:
        parser.error(f"--designs {arguments.designs!r} matches no design; --list prints their names")
    if arguments.list:
        print(*(design.name for design in designs), sep="\n")
        return
    results = json.loads(arguments.results.read_text(encoding="utf-8")) if arguments.results.exists() else {}
    if not arguments.reprint:
        with ProcessPoolExecutor(arguments.jobs) as executor:
            for design in designs:
                results[design.name] = run_design(design, arguments, executor)
                # Saved after each design, so that an interrupted run keeps the completed ones.
                arguments.results.write_text(json.dumps(results, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    selected_results = {design.name: results[design.name] for design in designs if design.name in results}
    if not selected_results:
        parser.error(f"--results {arguments.results} has no rates for the selected designs; run without --reprint")
    print(format_report(selected_results))
