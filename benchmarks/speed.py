"""Time rocreport's commands as new processes, and compare them with the R Markdown and pROC baseline.

Usage: python benchmarks/speed.py BASELINE_DIRECTORY [report] [batch] [bootstrap] [scale] [commands] [preview] [memory]
BASELINE_DIRECTORY contains render.R, study.yaml and simulate.py, with asah.csv in ../reference.
"""

import compileall
import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil
import yaml
from playwright.sync_api import sync_playwright

import rocreport

SCRIPT_DIRECTORY = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"WEASYPRINT": str(SCRIPT_DIRECTORY / "weasyprint")}
ALL_FORMATS = "html,pdf,docx"
ASAH_ROW_COUNT = 113
MEMORY_SAMPLE_INTERVAL_SECONDS = 0.05
PROC_BOOTSTRAP_SCRIPT = """suppressMessages(library(pROC)); d <- read.csv(commandArgs(TRUE)[1])
    r <- roc(d$dx, d$t0, direction = "<", quiet = TRUE)
    cat(system.time(ci.auc(r, method = "bootstrap", boot.n = 2000, progress = "none"))[3])"""


class Measurement(NamedTuple):
    seconds: float
    memory_samples_mb: list[float]


def measure_command(*command, sample_memory=False):
    """Memory is the resident size of the process and its descendants."""
    start_time, memory_samples_mb = time.perf_counter(), []
    process = psutil.Popen(list(map(str, command)), env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def record_memory():
        while process.returncode is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                processes = [process, *process.children(recursive=True)]
                memory_samples_mb.append(sum(item.memory_info().rss for item in processes) / 1e6)
            time.sleep(MEMORY_SAMPLE_INTERVAL_SECONDS)

    if sample_memory:
        threading.Thread(target=record_memory, daemon=True).start()
    _, error_output = process.communicate()
    if process.returncode:
        sys.exit(f"{command} failed:\n{error_output.decode()}")
    return Measurement(time.perf_counter() - start_time, memory_samples_mb)


def measure_rocreport(*arguments, sample_memory=False):
    return measure_command(SCRIPT_DIRECTORY / "rocreport", *arguments, sample_memory=sample_memory)


def measure_baseline(data_path, formats):
    output_directory = WORK_DIRECTORY / f"baseline-{data_path.stem}"
    return measure_command("Rscript", BASELINE_DIRECTORY / "render.R", data_path, output_directory, formats).seconds


def measure_call(function):
    return statistics.median(timeit.repeat(function, number=1, repeat=5))


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_comparison(label, baseline_seconds, seconds):
    print_row(label, f"{baseline_seconds:.2f} s", f"{seconds:.3g} s", f"{baseline_seconds / seconds:.1f}x")


def write_config(name, config):
    path = WORK_DIRECTORY / f"{name}.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump(config))
    return path


def write_baseline_study(row_count, subdirectory="."):
    """Return the paths of the config and the data."""
    data_path = WORK_DIRECTORY / f"{row_count}.csv"
    if row_count == ASAH_ROW_COUNT:
        data_path = BASELINE_DIRECTORY.parent / "reference/asah.csv"
    elif not data_path.exists():
        subprocess.run([sys.executable, BASELINE_DIRECTORY / "simulate.py", str(row_count), data_path], check=True)
    config = yaml.safe_load((BASELINE_DIRECTORY / "study.yaml").read_text()) | {"data": {"file": str(data_path)}}
    return write_config(f"{subdirectory}/{row_count}", config), data_path


def simulate_frame(row_count, test_count=1, has_ties=False):
    rng = np.random.default_rng(row_count)
    is_case = rng.random(row_count) < 0.2
    scores = pd.DataFrame({f"t{index}": rng.normal(size=row_count) + is_case for index in range(test_count)})
    return ((4 * scores).round() if has_ties else scores).assign(dx=is_case.astype(int))


def create_config(frame, name, **test_options):
    """Save `frame` as NAME.csv, and return a config for it."""
    data_path = WORK_DIRECTORY / f"{name}.csv"
    frame.to_csv(data_path, index=False)
    tests = [{"column": column, "direction": "higher", **test_options} for column in frame.columns.drop("dx")]
    return {"data": {"file": str(data_path)}, "reference": {"column": "dx", "positive": 1}, "tests": tests}


def measure_report():
    for row_count, formats, run_count in (
        (ASAH_ROW_COUNT, "html", 5),
        (ASAH_ROW_COUNT, ALL_FORMATS, 5),
        (10_000, ALL_FORMATS, 3),
        (100_000, ALL_FORMATS, 1),
    ):
        config, data_path = write_baseline_study(row_count)
        pairs = [
            (measure_baseline(data_path, formats), measure_rocreport("build", config, "--format", formats).seconds)
            for _ in range(run_count)
        ]
        print_comparison(f"{row_count:,} rows, {formats}", *map(statistics.median, zip(*pairs, strict=True)))


def measure_batch():
    data_paths = [write_baseline_study(row_count, "batch")[1] for row_count in range(120, 520, 20)]
    start_time = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(measure_baseline, formats=ALL_FORMATS), data_paths))
    baseline_seconds = time.perf_counter() - start_time
    arguments = ["batch", WORK_DIRECTORY / "batch", "--out", WORK_DIRECTORY / "batch-reports", "--jobs", 2]
    print_comparison("20 studies, all three", baseline_seconds, measure_rocreport(*arguments).seconds)
    print(f"The same batch again, unchanged: {measure_rocreport(*arguments).seconds:.2f} s")


def measure_bootstrap():
    """Both are timed inside their process. rocreport also repeats the cutoff selection in each replicate."""
    for row_count in (300, 10_000):
        for has_ties in (True, False):
            frame = simulate_frame(row_count, has_ties=has_ties)
            config = create_config(frame, "bootstrap", cutoffs={"exploratory": ["youden"]})
            config["intervals"] = {"auc": "bootstrap"}
            print_comparison(
                f"2,000 replicates, {row_count:,} {'tied' if has_ties else 'continuous'} rows",
                float(subprocess.check_output(["Rscript", "-e", PROC_BOOTSTRAP_SCRIPT, config["data"]["file"]])),
                measure_call(partial(rocreport.analyze, config, frame)),
            )


def measure_scale():
    def measure_build(label, config_path, formats):
        runs = [measure_rocreport("build", config_path, "--format", formats, sample_memory=True) for _ in range(3)]
        median = sorted(runs)[1]
        print_row(label, f"{median.seconds:.1f} s", f"{max(median.memory_samples_mb):,.0f} MB")

    def measure_json_build(label, frame, **test_options):
        measure_build(label, write_config("scale", create_config(frame, "scale", **test_options)), "json")

    measure_json_build(
        "100,000 continuous rows, 2,000 replicates, JSON", simulate_frame(100_000), cutoffs={"exploratory": ["youden"]}
    )
    measure_json_build("1,000,000 rows, one test, JSON", simulate_frame(10**6))
    frame = simulate_frame(10**6, 6)
    measure_json_build("1,000,000 rows, six tests compared, JSON", frame)
    frame.iloc[:, :6] = frame.iloc[:, :6].mask(np.random.default_rng(0).random((10**6, 6)) < 0.02)
    measure_json_build("The same, 2% of each test missing", frame)
    for row_count in (10_000, 10**6):
        config_path, _ = write_baseline_study(row_count)
        measure_build(f"{row_count:,} rows of the baseline's study, all three", config_path, ALL_FORMATS)
        paths = sorted(WORK_DIRECTORY.glob(f"{row_count}-report/re*"))
        print("  ", {path.name: f"{path.stat().st_size // 1000} kB" for path in paths})


def measure_commands():
    measure_rocreport("example", WORK_DIRECTORY / "example")
    config = WORK_DIRECTORY / "example/study.yaml"
    for arguments in (
        ["--help"],
        ["plan", "--auc", "0.9", "--half-width", "0.05", "--prevalence", "0.15"],
        ["check", config],
        *(["build", config, "--format", formats] for formats in ("json", "html", "html,pdf", ALL_FORMATS)),
        ["submit", config],
    ):
        seconds = measure_call(partial(measure_rocreport, *arguments))
        print_row(" ".join(argument for argument in arguments if argument != config), f"{seconds:.2f} s")
    scores = np.random.default_rng(1).normal(size=10**6)
    for label, function in {
        "analyze()": lambda: rocreport.analyze(config),
        "build(), all three": lambda: rocreport.build(config, WORK_DIRECTORY / "api"),
        "auc(), 300 scores": lambda: rocreport.auc(scores[:50] + 1, scores[50:300]),
        "auc(), 1,000,000 scores": lambda: rocreport.auc(scores[:200_000] + 1, scores[200_000:]),
    }.items():
        print_row(f"{label}, warm", f"{measure_call(function):.3g} s")


def measure_preview():
    """Time from saving a file until Chromium has loaded the new page."""
    directory = WORK_DIRECTORY / "preview"
    measure_rocreport("example", directory)
    edits = {
        "prose": (next(directory.glob("*.md")), lambda text: text + " More."),
        "data": (next(directory.glob("*.csv")), lambda text: text.rstrip().rpartition("\n")[0]),
    }
    # The stated participant flow would contradict the data once a row is deleted.
    config = write_config("preview/no-flow", yaml.safe_load((directory / "study.yaml").read_text()) | {"flow": None})
    command = [SCRIPT_DIRECTORY / "rocreport", "preview", config, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])

            def measure_reload(path, edit):
                start_time = time.perf_counter()
                with page.expect_navigation():
                    path.write_text(edit(path.read_text()))
                assert page.locator("figure").count()
                return time.perf_counter() - start_time

            for name, (path, edit) in edits.items():
                seconds = statistics.median(measure_reload(path, edit) for _ in range(5))
                print_row(f"preview, {name} saved", f"{seconds:.2f} s")
        finally:
            server.kill()


def measure_memory():
    for row_count in range(120, 320):
        write_config(f"memory/{row_count}", create_config(simulate_frame(row_count), f"memory-{row_count}"))
    seconds, samples = measure_rocreport(
        "batch", WORK_DIRECTORY / "memory", "--out", WORK_DIRECTORY / "memory-reports", sample_memory=True
    )
    peaks = ", ".join(f"{max(quarter):.0f}" for quarter in np.array_split(samples, 4))
    print(f"200 studies, all three: {seconds:.0f} s; peak MB in each quarter of the run: {peaks}")


BENCHMARKS = {
    "report": measure_report,
    "batch": measure_batch,
    "bootstrap": measure_bootstrap,
    "scale": measure_scale,
    "commands": measure_commands,
    "preview": measure_preview,
    "memory": measure_memory,
}

if __name__ == "__main__":
    BASELINE_DIRECTORY = Path(sys.argv[1]).resolve()
    compileall.compile_dir(Path(rocreport.__file__).parent, quiet=1)  # as pip does when it installs
    with tempfile.TemporaryDirectory() as temporary_directory:
        WORK_DIRECTORY = Path(temporary_directory)
        for benchmark_name in sys.argv[2:] or BENCHMARKS:
            BENCHMARKS[benchmark_name]()
