"""rocreport build"""

from argparse import Namespace

from rocreport.cli.terminal import print_outcome, show_progress
from rocreport.common.executors import InProcessExecutor, start_render_worker
from rocreport.workflows.formats import parse_formats

# Lazy, so that the worker starts first and both processes import their libraries in parallel.
lazy from rocreport.workflows.build import run_build
lazy from rocreport.workflows.report import ReportTarget


def run_command(options: Namespace) -> None:
    formats = parse_formats(options.format)
    output_directory = options.out or options.config.parent / f"{options.config.stem}-report"
    modules = ["rocreport.writers.jobs", "rocreport.figures.render"]
    if "pdf" in formats:
        modules += ["rocreport.writers.pdf", "weasyprint"]
    with start_render_worker(*modules) if formats else InProcessExecutor() as executor:
        target = ReportTarget(output_directory=output_directory, formats=formats)
        outcome = run_build(options.config, target, executor=executor, progress=show_progress)
    print_outcome(outcome)
    outcome.raise_errors()
