import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import run_cli, write_study

from rocreport import OutputError
from rocreport.common.output_transactions import lock_directory
from rocreport.common.outputs import MANIFEST_NAME, write_outputs

OLD_FILES = {"a": b"old", "report.docx": b"old", "stale": b"old"}
NEW_FILES = {"a": b"new", "added": b"new", "report.docx": b"new"}

# Runs the command line, and pauses whichever process is about to replace results.json.
PAUSING_SCRIPT = """
import pathlib, time
from rocreport.cli.main import run_console_script

def replace_after_pause(source, target, replace=pathlib.Path.replace, paused_paths=[]):
    if target.name == "results.json" and not paused_paths:
        paused_paths.append(target)
        print("paused", flush=True)
        time.sleep(200)
    return replace(source, target)

pathlib.Path.replace = replace_after_pause
run_console_script()
"""


def read_tree(directory):
    return {
        path.relative_to(directory).as_posix(): path.is_file() and path.read_bytes() for path in directory.rglob("*")
    }


@pytest.mark.parametrize("call_number", range(1, 6))
@pytest.mark.parametrize("method_name", ["write_bytes", "replace"])
@pytest.mark.parametrize(
    ("error", "expected_error"),
    [(OSError(28, "No space left on device"), OutputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_at_any_step_restores_every_file(
    tmp_path, monkeypatch, method_name, call_number, error, expected_error
):
    write_outputs(tmp_path, OLD_FILES, "old")
    expected, original_method, calls = read_tree(tmp_path), getattr(Path, method_name), []

    def fail_one_call(*arguments):
        calls.append(arguments)
        if len(calls) == call_number:
            raise error
        return original_method(*arguments)

    with monkeypatch.context() as patch, pytest.raises(expected_error):
        patch.setattr(Path, method_name, fail_one_call)
        write_outputs(tmp_path, NEW_FILES, "new")
    assert read_tree(tmp_path) == expected


@pytest.mark.parametrize(
    ("method_name", "name"), [("open", "report.docx"), ("replace", "report.docx"), ("unlink", "stale")]
)
def test_a_file_that_is_open_on_windows_is_named_and_no_file_changes(tmp_path, monkeypatch, method_name, name):
    write_outputs(tmp_path, OLD_FILES, "old")
    expected, original_method = read_tree(tmp_path), getattr(Path, method_name)

    def deny_access(*arguments, **options):
        if tmp_path / name in arguments:
            raise PermissionError(13, "The process cannot access the file")
        return original_method(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(OutputError) as caught:
        patch.setattr(Path, method_name, deny_access)
        write_outputs(tmp_path, NEW_FILES, "new")
    assert str(caught.value).startswith(f"{tmp_path / name}: this file is open in another program, such as Word")
    assert read_tree(tmp_path) == expected


def test_files_are_staged_with_the_default_permissions(tmp_path, monkeypatch):
    (tmp_path / "default").mkdir()
    modes, replace_file = set(), Path.replace

    def record_mode(source, target):
        modes.add(stat.S_IMODE(source.parent.stat().st_mode))
        return replace_file(source, target)

    monkeypatch.setattr(Path, "replace", record_mode)
    write_outputs(tmp_path, NEW_FILES, "new")
    assert modes == {stat.S_IMODE((tmp_path / "default").stat().st_mode)}


def test_a_directory_of_the_user_is_not_taken_for_staged_files(tmp_path):
    (tmp_path / ".rocreport-notes").mkdir()
    (tmp_path / ".rocreport-notes/draft.txt").touch()
    write_outputs(tmp_path, NEW_FILES, "new")
    assert (tmp_path / ".rocreport-notes/draft.txt").exists()


def test_concurrent_writers_do_not_mix_their_files(tmp_path):
    def write_version(version):
        write_outputs(tmp_path, dict.fromkeys(["a", "b", f"only-{version}"], str(version).encode()), str(version))

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(write_version, range(24)))
    files = read_tree(tmp_path)
    del files[MANIFEST_NAME]
    assert files == dict.fromkeys(["a", "b", f"only-{files['a'].decode()}"], files["a"])


def test_a_batch_into_a_locked_directory_stops_with_a_message(tmp_path):
    with lock_directory(tmp_path / "out"):
        process = run_cli("batch", write_study(tmp_path), "--out", tmp_path / "out")
    assert process.returncode == 1
    assert process.stderr.startswith(f"{tmp_path / 'out'}: another rocreport command is writing to this output")
    assert read_tree(tmp_path / "out") == {}


@pytest.mark.skipif(sys.platform != "linux", reason="a batch worker inherits the pause only if it is forked")
@pytest.mark.parametrize("command", ["build", "batch"])
@pytest.mark.parametrize(
    ("signal_name", "expected_status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)], ids=str
)
def test_a_stopped_command_leaves_no_staged_file_and_no_lock(tmp_path, command, signal_name, expected_status):
    output_directory = tmp_path / "out"
    arguments = [command, write_study(tmp_path), "--out", output_directory, "--format", "json"]
    assert run_cli(*arguments).returncode == 0
    previous_files = read_tree(output_directory)
    write_study(tmp_path, "score,dx\n3,ill\n4,ill\n1,well\n3,well\n")
    with subprocess.Popen(
        [sys.executable, "-c", PAUSING_SCRIPT, *arguments],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as process:
        assert process.stdout.readline() == b"paused\n"
        assert any(output_directory.rglob(".rocreport-*/*"))
        os.kill(process.pid, getattr(signal, signal_name))
        assert process.wait(60) == expected_status
    if signal_name == "SIGKILL":
        assert run_cli(*arguments).returncode == 0
    elif command == "build":
        assert read_tree(output_directory) == previous_files
    assert read_tree(output_directory).keys() == previous_files.keys()
