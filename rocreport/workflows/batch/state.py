"""The saved state by which a batch skips a study whose outputs are up to date."""

from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from rocreport.common.checksums import compute_file_checksum
from rocreport.common.outputs import OutputManifest, write_batch_state
from rocreport.study import Study
from rocreport.workflows.batch.summary import StudySummary
from rocreport.workflows.fingerprints import compute_fingerprint

SUMMARY_ADAPTER = TypeAdapter(StudySummary)


def compute_batch_fingerprint(study: Study, formats: tuple[str, ...]) -> str:
    """The config's text is included, because the saved warnings have line numbers."""
    return compute_fingerprint(study, formats, [compute_file_checksum(path) for path in study.source.files])


def load_summary(output_directory: Path, fingerprint: str) -> StudySummary | None:
    """Return the saved summary, unless the fingerprint differs or an output is missing or edited."""
    manifest = OutputManifest.read(output_directory)
    if manifest.batch_state.get("fingerprint") != fingerprint:
        return None
    try:
        summary = SUMMARY_ADAPTER.validate_python(manifest.batch_state.get("summary"))
    except ValidationError:
        return None
    return summary if all(map(manifest.owns_file, summary.file_names)) else None


def save_summary(output_directory: Path, fingerprint: str, summary: StudySummary, build_fingerprint: str) -> None:
    write_batch_state(output_directory, {"fingerprint": fingerprint, "summary": asdict(summary)}, build_fingerprint)
