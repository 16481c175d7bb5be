"""Rendering jobs for a worker process. Their libraries are imported lazily, so submitting a job does not load them."""

from collections.abc import Collection, Mapping
from pathlib import Path

from rocreport.common.diagnostics import Diagnostic
from rocreport.document.model import Document
from rocreport.figures.specs import FigureSpec, RenderedFigure
lazy from rocreport.document.environment import Templates
lazy from rocreport.figures.render import render_figures
lazy from rocreport.writers.pdf import RenderedPdf, check_pdf_support, write_pdf
lazy from rocreport.writers.word import write_word


def run_figure_job(
    specs: Mapping[str, FigureSpec], formats: Collection[str], dpi: int = 0
) -> dict[str, RenderedFigure]:
    return render_figures(specs, formats, dpi) if specs else {}


def run_pdf_job(
    document: Document, figures: Mapping[str, RenderedFigure], template_directory: Path | None
) -> RenderedPdf | Diagnostic:
    """Return the PDF, or the reason why this computer cannot write PDFs."""
    return check_pdf_support() or write_pdf(document, figures, Templates(template_directory))


def run_word_job(document: Document, figures: Mapping[str, RenderedFigure] | None = None) -> bytes:
    """Without `figures`, the job renders its own PNG images."""
    return write_word(document, figures or run_figure_job(document.figure_specs, ["png"]))
