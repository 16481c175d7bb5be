"""rocreport submit"""

from argparse import Namespace

from rocreport.cli.terminal import print_outcome, show_progress
from rocreport.common.executors import start_render_worker

# Lazy, so that the worker starts first and both processes import their libraries in parallel.
lazy from rocreport.document.blinding import Masker
lazy from rocreport.study import load_study
lazy from rocreport.workflows.build import run_build
lazy from rocreport.workflows.submission import SubmissionTarget


def run_command(options: Namespace) -> None:
    with start_render_worker("rocreport.writers.jobs", "rocreport.figures.render") as executor:
        study, stem = load_study(options.config), options.config.stem
        # The archive takes the directory's name, and is uploaded.
        name = f"{Masker(study).mask_file_name(stem)}-blinded" if options.blind else f"{stem}-submission"
        output_directory = options.out or options.config.parent / name
        target = SubmissionTarget(output_directory=output_directory, blind=options.blind)
        outcome = run_build(study, target, executor=executor, progress=show_progress)
    print_outcome(outcome)
    if options.blind:
        print("\nNames are masked outside title-page.docx, and the finished files were searched for them.")
        print("Read the manuscript, and list any other identifying text under report.mask.")
    outcome.raise_errors()
