"""The output directory of a batch, which holds one subdirectory for each study."""

import contextlib
from collections.abc import Collection, Iterator
from pathlib import Path

from rocreport.common.diagnostics import Diagnostic, Severity, SourceLocation
from rocreport.common.output_transactions import lock_directory, remove_abandoned_files
from rocreport.common.outputs import MANIFEST_NAME, OutputManifest

LOCK_TIMEOUT_SECONDS = 2  # short, because another batch can hold the lock for hours


@contextlib.contextmanager
def lock_batch_directory(directory: Path) -> Iterator[None]:
    """Lock `directory` for a whole batch. On exit, delete the files that killed workers staged in subdirectories."""
    with lock_directory(directory, LOCK_TIMEOUT_SECONDS):
        try:
            yield
        finally:
            for path in directory.glob("*/"):
                remove_abandoned_files(path)


def find_unlisted_outputs(directory: Path, study_names: Collection[str]) -> Iterator[Diagnostic]:
    """Warn about each study of an earlier batch. Its inputs are unknown, so its outputs may still be current."""
    listed_paths = {(directory / name).resolve() for name in study_names}
    for path in sorted(manifest_path.parent for manifest_path in directory.glob(f"*/{MANIFEST_NAME}")):
        if path.resolve() not in listed_paths and OutputManifest.read(path).batch_state:
            yield Diagnostic(
                code="unlisted-output",
                severity=Severity.WARNING,
                location=SourceLocation(file=str(path)),
                message="this study is from an earlier batch, so it was not updated and is not in the index.",
                hint="Add its config to the command, or delete the directory.",
            )
