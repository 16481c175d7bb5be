"""Exclusive, all-or-nothing changes to the files of an output directory."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

lazy from filelock import FileLock, Timeout

from rocreport.common.diagnostics import Diagnostic, OutputError, SourceLocation

LOCK_NAME = ".rocreport.lock"
LOCK_TIMEOUT_SECONDS = 30
STAGING_PREFIX = ".rocreport-"

type FileChange = tuple[str, bytes | None]  # a file's name, and its new content or None to delete it


@contextlib.contextmanager
def lock_directory(directory: Path, timeout: float = LOCK_TIMEOUT_SECONDS) -> Iterator[None]:
    """Create and lock `directory`, and delete the files that a killed process staged in it.

    The operating system releases the lock when its holder dies. It is not reentrant.
    """
    with contextlib.ExitStack() as stack:
        with translate_os_errors(directory):
            directory.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(directory / LOCK_NAME, timeout))
            except Timeout:
                raise _create_error(
                    "output-locked",
                    directory,
                    "another rocreport command is writing to this output directory.",
                    "Run this command again when it has finished, or choose another output directory with --out.",
                ) from None
            stack.callback(_delete_lock_file, directory)
            for path in _find_staging_directories(directory):
                shutil.rmtree(path, ignore_errors=True)
        yield


def remove_abandoned_files(directory: Path) -> None:
    """Delete the lock file and the staged files of a killed process, unless another process holds the lock."""
    with contextlib.suppress(OutputError, OSError):
        if (directory / LOCK_NAME).exists() or _find_staging_directories(directory):
            with lock_directory(directory, timeout=0):
                pass


def apply_changes(directory: Path, changes: Sequence[FileChange]) -> None:
    """Apply `changes` in order to the locked `directory`. After an error or an interrupt, every file is restored."""
    # Not a TemporaryDirectory: on Windows, the files would keep its owner-only access list.
    staging_directory = directory / f"{STAGING_PREFIX}{os.urandom(8).hex()}"
    backup_paths = {name: staging_directory / str(len(changes) + index) for index, (name, _) in enumerate(changes)}
    try:
        staging_directory.mkdir()
        for index, (_, content) in enumerate(changes):
            if content is not None:
                (staging_directory / str(index)).write_bytes(content)
        for name, backup_path in backup_paths.items():
            if (path := directory / name).exists():
                with translate_access_errors(path):
                    path.open("r+b").close()  # if Word has locked the file, fail before replacing any other
                    shutil.copyfile(path, backup_path)
        with contextlib.ExitStack() as rollback:
            for index, (name, content) in enumerate(changes):
                path = directory / name
                path.parent.mkdir(parents=True, exist_ok=True)
                if name in backup_paths:  # a file that changes twice is restored once
                    rollback.callback(_restore_file, path, backup_paths.pop(name))
                with translate_access_errors(path):
                    if content is None:
                        path.unlink()
                    else:
                        (staging_directory / str(index)).replace(path)
            rollback.pop_all()
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)


@contextlib.contextmanager
def translate_access_errors(path: Path) -> Iterator[None]:
    """Windows reports a file that another program has open as a PermissionError."""
    try:
        yield
    except PermissionError:
        raise _create_error(
            "output-in-use",
            path,
            "this file is open in another program, such as Word, or is read-only, so no file was replaced.",
            "Close it and run the command again, or choose another output directory with --out.",
        ) from None


@contextlib.contextmanager
def translate_os_errors(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _create_error(
            "output-not-writable",
            directory,
            f"the output directory cannot be written to ({error.strerror}).",
            "Close any of its files that are open, or choose a writable directory with --out.",
        ) from None


def _create_error(code: str, path: Path, message: str, hint: str) -> OutputError:
    location = SourceLocation(file=os.path.normpath(path))
    return OutputError(Diagnostic(code=code, location=location, message=message, hint=hint))


def _delete_lock_file(directory: Path) -> None:
    """A remaining file would be uploaded with a submission. On Windows this fails, and filelock deletes it."""
    with contextlib.suppress(OSError):
        (directory / LOCK_NAME).unlink()


def _find_staging_directories(directory: Path) -> list[Path]:
    """Staged files have numbers as names, so a directory with any other file is the user's."""
    return [
        path
        for path in directory.glob(f"{STAGING_PREFIX}*/")
        if all(re.fullmatch(r"\d+", child.name) for child in path.glob("*"))
    ]


def _restore_file(path: Path, backup_path: Path) -> None:
    with contextlib.suppress(OSError):  # a file that could not be replaced cannot be restored either
        if backup_path.exists():
            backup_path.replace(path)
        else:
            path.unlink()
