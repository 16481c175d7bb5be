"""The preview page, rebuilt whenever one of its input files changes."""

import pickle
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path

from rocreport.cohort.model import StudyData
from rocreport.common.checksums import compute_checksum
from rocreport.common.diagnostics import Diagnostic, DiagnosticError
from rocreport.common.html_tree import parse_fragment
from rocreport.common.outputs import WriteOutcome
from rocreport.document.builder import DocumentBuilder
from rocreport.document.environment import Templates
from rocreport.figures.specs import RenderedFigure
from rocreport.results import Results
from rocreport.study import Study, load_study
from rocreport.workflows.build import RenderedFiles, run_build
from rocreport.writers.html import render_page, render_report_page
from rocreport.writers.jobs import run_figure_job

MIN_RETRY_DELAY_SECONDS = 0.3

type FileSignature = tuple[int, int, int] | None


class LivePage:
    """A BuildTarget that keeps its page in memory. One thread calls `refresh`; any thread may read the page."""

    has_document = True

    def __init__(self, config: Path) -> None:
        self.config = config
        self.content, self.version = b"", ""
        self.warnings: tuple[Diagnostic, ...] = ()  # of the last successful build
        self._version_changed = threading.Condition()
        self._signatures: dict[Path, FileSignature] = {}
        self._retry_time: float | None = 0
        self._figure_cache: dict[bytes, RenderedFigure] = {}

    def refresh(self) -> None:
        """Rebuild if an input has changed. After an error the inputs may be unknown, so retry at intervals too."""
        start_time = time.monotonic()
        is_retry_due = self._retry_time is not None and start_time >= self._retry_time
        if not is_retry_due and all(_read_signature(path) == stored for path, stored in self._signatures.items()):
            return
        try:
            self.warnings = run_build(self._load_watched_study(), self).warnings
            self._retry_time = None
        except DiagnosticError as error:
            self._publish_page(_render_error_page(error))
            self._retry_time = time.monotonic() + max(MIN_RETRY_DELAY_SECONDS, 2 * (time.monotonic() - start_time))

    def wait_for_new_version(self, known_version: str, timeout: float) -> str:
        with self._version_changed:
            self._version_changed.wait_for(lambda: self.version != known_version, timeout)
            return self.version

    def render_files(self, results: Results, data: StudyData, executor: Executor) -> RenderedFiles:
        builder = DocumentBuilder(results)
        document = builder.build_document()
        # Most saves change only text, and figures are the slowest step.
        cache_keys = {key: pickle.dumps(spec) for key, spec in document.figure_specs.items()}
        new_specs = {
            key: spec for key, spec in document.figure_specs.items() if cache_keys[key] not in self._figure_cache
        }
        new_figures = executor.submit(run_figure_job, new_specs, ["svg"]).result()
        figures = {key: new_figures.get(key) or self._figure_cache[cache_key] for key, cache_key in cache_keys.items()}
        self._figure_cache = {cache_keys[key]: figure for key, figure in figures.items()}
        return RenderedFiles(
            files={"report.html": render_report_page(builder, document, figures, "preview")},
            diagnostics=(*document.diagnostics, *(item for figure in figures.values() for item in figure.diagnostics)),
        )

    def write_files(self, files: Mapping[str, bytes], fingerprint: str) -> WriteOutcome:
        self._publish_page(files["report.html"])
        return WriteOutcome()

    def _load_watched_study(self) -> Study:
        """Each signature is read before its file, so that a save during the build triggers another one."""
        self._signatures = {path: _read_signature(path) for path in [self.config, *self._signatures]}
        study = load_study(self.config)
        paths = study.list_input_files()
        if template_directory := study.report.templates:
            paths += template_directory.glob("**/")  # a new override changes the signature of its directory
        self._signatures = {path: self._signatures.get(path) or _read_signature(path) for path in paths}
        return study

    def _publish_page(self, content: bytes) -> None:
        with self._version_changed:
            self.version = compute_checksum(content)[:16]
            self.content = content.replace(b"<html", f'<html data-version="{self.version}"'.encode(), 1)
            self._version_changed.notify_all()


def _render_error_page(error: DiagnosticError) -> bytes:
    templates = Templates()  # without the user's overrides, which may be the cause
    body = parse_fragment(templates.render("preview-error.html", {"messages": str(error).splitlines()}))
    return render_page(templates, "The report cannot be built", body, ["preview"])


def _read_signature(path: Path) -> FileSignature:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
