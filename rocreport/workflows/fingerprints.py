"""Checksums of the inputs that a study's outputs depend on."""

import platform
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

import rocreport
from rocreport.common.checksums import compute_checksum, compute_file_checksum
from rocreport.common.resources import get_resource_path
from rocreport.study import Study


def compute_fingerprint(study: Study, *dependencies: object) -> str:
    """Return a checksum of the config's values, the files that it names, the code, and `dependencies`."""
    template_directories = filter(None, [get_resource_path("templates"), study.report.templates])
    input_paths = [path for path in study.list_input_files() if path not in study.source.files]
    inputs = [
        _compute_code_checksum(),
        study.source.values,
        [(path.name, _read_checksum(path)) for path in input_paths],
        [_list_checksums(directory, directory.rglob("*")) for directory in template_directories],
    ]
    return compute_checksum(repr([inputs, dependencies]).encode())


@cache
def _compute_code_checksum() -> str:
    """Cached, because a process keeps running the code that it imported. results.json records the two versions."""
    package_directory = Path(rocreport.__file__).parent
    modules = _list_checksums(package_directory, package_directory.rglob("*.py"))
    return compute_checksum(repr([modules, platform.python_version(), np.__version__]).encode())


def _list_checksums(directory: Path, paths: Iterable[Path]) -> list[tuple[str, str]]:
    """The relative path is included, because it determines which template a file overrides."""
    return sorted((path.relative_to(directory).as_posix(), _read_checksum(path)) for path in paths if path.is_file())


def _read_checksum(path: Path) -> str:
    try:
        return compute_file_checksum(path) if path.is_file() else ""
    except OSError:  # reported by the code that reads the file
        return ""
