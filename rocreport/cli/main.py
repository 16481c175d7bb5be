"""The command line's entry points. A command's module is imported only when that command runs."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import tempfile
from collections.abc import Sequence

from rocreport.cli.parser import create_parser
from rocreport.common.garbage_collection import raise_gc_threshold
lazy from rocreport.common.diagnostics import DiagnosticError, InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    options = create_parser().parse_args(arguments)
    try:
        return importlib.import_module(f"rocreport.cli.{options.command}").run_command(options) or 0
    except DiagnosticError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130


def run_console_script() -> None:
    """The installed command. Unlike `main`, it changes settings of the whole process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix is large, and BLAS threads would prevent forking
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, which deletes staged files
    raise_gc_threshold()
    atexit.register(gc.freeze)  # skips the slow garbage collection at interpreter shutdown
    try:
        # WeasyPrint deletes its temporary files in a finalizer, which does not run for a frozen object.
        with tempfile.TemporaryDirectory(prefix="rocreport-", ignore_cleanup_errors=True) as tempfile.tempdir:
            exit_status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at shutdown would fail too
        exit_status = 1
    sys.exit(exit_status)
