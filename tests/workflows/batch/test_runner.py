import contextlib
import json
import subprocess
import sys
from pathlib import Path

import psutil
from helpers import COMMAND, read_batch_summary, run_cli, simulate_frame, wait_until, write_study
lazy from distributed import Client

from rocreport.workflows.batch import runner

JSON_ONLY = ["--format", "json"]


def write_studies(directory, study_count, row_count=60, replicate_count=200):
    for index in range(study_count):
        data = simulate_frame(index, row_count).to_csv()
        intervals = f"intervals: {{replicates: {replicate_count}}}"
        write_study(directory, data, "cutoffs: {exploratory: youden}", intervals, f"s{index}")


def read_tree(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_outputs_do_not_depend_on_the_worker_count_or_on_skipping(tmp_path):
    write_studies(tmp_path / "in", 4)

    def run_batch(name, job_count):
        process = run_cli("batch", tmp_path / "in", "--out", tmp_path / name, "--jobs", job_count, *JSON_ONLY)
        return process.stdout.splitlines()[0]

    assert run_batch("one", 1) == run_batch("three", 3) == "4 built, 0 unchanged, 0 failed"
    assert run_batch("one", 2) == "0 built, 4 unchanged, 0 failed"
    assert read_tree(tmp_path / "one") == read_tree(tmp_path / "three")


def test_a_bug_fails_only_its_study_and_its_traceback_stays_out_of_the_summary(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "run_build", lambda *arguments: {}["SECRET"])
    outcome = runner.build_study(write_study(tmp_path), tmp_path / "out", ())
    assert "KeyError: 'SECRET'" in outcome.errors[0].message
    assert [error.code for error in outcome.summary.errors] == ["internal-error"]
    assert "SECRET" not in repr(outcome.summary)


def test_a_killed_worker_fails_one_study_and_the_batch_resumes(tmp_path):
    write_studies(tmp_path / "in", 4, 3000, 40_000)
    arguments = ["batch", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--jobs", "1", *JSON_ONLY]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        wait_until((tmp_path / "out/s0/results.json").exists)
        psutil.Process(process.pid).children()[-1].kill()
        assert process.wait(120) == 1
    errors = [row["error"] for row in read_batch_summary(tmp_path / "out").values() if row["status"] == "failed"]
    assert errors == ["the worker process stopped, possibly for lack of memory (worker-stopped)"]
    resumed = run_cli(*arguments)
    assert (resumed.returncode, resumed.stderr) == (0, "")
    assert {row["status"] for row in read_batch_summary(tmp_path / "out").values()} == {"ok"}


def test_dask_reassigns_the_study_of_a_killed_worker(tmp_path):
    study_count = 10
    write_studies(tmp_path / "in", study_count, 3000, 20_000)
    dask, scheduler_file = str(Path(sys.executable).with_name("dask")), tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def start_process(*command):
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        loopback_options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        start_process(dask, "scheduler", *loopback_options, "--port", "0", "--scheduler-file", scheduler_file)
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
        address = json.loads(scheduler_file.read_text())["address"]
        worker_command = [dask, "worker", address, *loopback_options, "--nthreads", "1", "--no-nanny"]
        workers = [start_process(*worker_command) for _ in range(2)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        batch = start_process(*COMMAND, "batch", "in", "--out", "out", "--scheduler", address, *JSON_ONLY)
        wait_until(lambda: list(tmp_path.glob("out/*/results.json")))
        workers[0].kill()
        assert len(list(tmp_path.glob("out/*/results.json"))) < study_count
        assert batch.wait(180) == 0
    run_cli("batch", "in", "--out", "local", *JSON_ONLY, cwd=tmp_path)
    assert read_batch_summary(tmp_path / "out") == read_batch_summary(tmp_path / "local")
