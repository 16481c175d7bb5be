import hashlib
import json

import pytest
from helpers import capture_error_text

from rocreport import OutputError
from rocreport.common.outputs import MANIFEST_NAME, OutputManifest, write_batch_state, write_new_files, write_outputs


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.name != MANIFEST_NAME}


@pytest.mark.parametrize("first_files", [{"a": b"1"}, {"a": b"1", "b": b"1"}], ids=["foreign", "edited"])
def test_a_file_of_the_user_is_neither_replaced_nor_deleted(tmp_path, first_files):
    write_outputs(tmp_path, first_files, "1")
    (tmp_path / "b").write_bytes(b"user")
    message = capture_error_text(write_outputs, tmp_path, {"a": b"2", "b": b"2"}, "2")
    assert message.startswith(f"{tmp_path / 'b'}: this file was not written by rocreport, or has been edited since")
    assert read_files(tmp_path) == {"a": b"1", "b": b"user"}
    assert write_outputs(tmp_path, {"a": b"1"}, "1").warnings == ()
    warnings = write_outputs(tmp_path, {"a": b"3"}, "3").warnings
    assert [warning.location.file for warning in warnings] == list(first_files)[1:]
    assert read_files(tmp_path) == {"a": b"3", "b": b"user"}


def test_stale_files_are_deleted_only_inside_the_directory(tmp_path):
    directory = tmp_path / "out"
    write_outputs(directory, dict.fromkeys(["a", "figures/b", "index.html", "../out.zip"], b"1"), "1")
    assert write_outputs(directory, {"a": b"1"}, "1").deleted_paths == ()
    assert write_outputs(directory, {"a": b"2"}, "2").deleted_paths == (directory / "figures/b",)
    assert read_files(directory) == {"a": b"2", "index.html": b"1"}
    assert (tmp_path / "out.zip").read_bytes() == b"1"
    write_outputs(directory, {"../out.zip": b"3"}, "3")
    assert (tmp_path / "out.zip").read_bytes() == b"3"


def test_a_directory_of_release_0_1_has_unknown_inputs(tmp_path):
    checksums = {name: [hashlib.sha256(b"old").hexdigest()] for name in ("replaced", "stale", "edited", "absent")}
    (tmp_path / MANIFEST_NAME).write_text(json.dumps({"files": checksums, "batch": {}}))
    for name, content in {"replaced": b"old", "stale": b"old", "edited": b"user", "foreign": b"old"}.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / ".rocreport-x_7kq2ab").mkdir(0o700)
    (tmp_path / ".rocreport-x_7kq2ab/0").write_bytes(b"staged")
    (warning,) = write_outputs(tmp_path, {"replaced": b"new"}, "1").warnings
    assert (warning.code, warning.location.file) == ("stale-output", "edited")
    assert read_files(tmp_path) == {"replaced": b"new", "edited": b"user", "foreign": b"old"}


def test_batch_state_is_not_stored_with_the_outputs_of_another_build(tmp_path):
    write_outputs(tmp_path, {"a": b"2"}, "2")
    write_batch_state(tmp_path, {"study": 1}, "1")
    assert OutputManifest.read(tmp_path).batch_state == {}
    write_batch_state(tmp_path, {"study": 2}, "2")
    assert OutputManifest.read(tmp_path).batch_state == {"study": 2}


def test_an_unwritable_directory_is_an_output_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match="choose a writable directory with --out"):
        write_outputs(tmp_path / "file/out", {"a": b"1"}, "1")


def test_no_new_file_is_written_if_one_exists(tmp_path):
    (tmp_path / "b").write_bytes(b"user")
    assert "exists already" in capture_error_text(write_new_files, {tmp_path / "a": b"1", tmp_path / "b": b"1"})
    assert read_files(tmp_path) == {"b": b"user"}
