"""A child process that runs pickled jobs, one at a time."""

import contextlib
import importlib
import io
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Collection
from multiprocessing.connection import Connection

from rocreport.common.diagnostics import Diagnostic, OutputError
from rocreport.common.garbage_collection import raise_gc_threshold

WORKER_STOPPED = Diagnostic(
    code="worker-stopped",
    message="A worker process stopped before it finished, possibly for lack of memory.",
    hint="Close other programs, and run the command again.",
)


class WorkerProcess:
    def __init__(self, preloaded_modules: Collection[str] = ()) -> None:
        self.job_count = 0
        self.has_stopped = False
        # The parent owns the worker's temporary files, because a killed process cannot delete them.
        self._temporary_directory = tempfile.TemporaryDirectory(prefix="rocreport-", ignore_cleanup_errors=True)
        context = multiprocessing.get_context("fork") if _is_fork_safe() else multiprocessing.get_context("spawn")
        self._connection, child_connection = context.Pipe()
        self._process = context.Process(
            target=_serve_jobs, args=(child_connection, self._temporary_directory.name, preloaded_modules), daemon=True
        )
        with child_connection:  # once the worker holds the only copy, its death ends `recv`
            self._process.start()

    def run_job[T](self, job: Callable[[], T]) -> T:
        self.job_count += 1
        try:
            self._connection.send(job)
            result, error = self._connection.recv()
        except EOFError, OSError:
            self.has_stopped = True
            raise OutputError(WORKER_STOPPED) from None
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()
        self._temporary_directory.cleanup()


def _is_fork_safe() -> bool:
    """Forking with a second thread can deadlock. /proc also lists the threads of native libraries such as BLAS."""
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208


def _serve_jobs(connection: Connection, temporary_directory: str, preloaded_modules: Collection[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a forked worker inherits the handler of the parent
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    tempfile.tempdir = temporary_directory
    raise_gc_threshold()
    # A native library that cannot be loaded is reported by the job that needs it.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(OSError):
        for name in preloaded_modules:
            importlib.import_module(name)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send(_call_job(connection.recv()))


def _call_job[T](job: Callable[[], T]) -> tuple[T | None, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        error.add_note(f"In the worker process:\n{traceback.format_exc()}")  # pickling drops the traceback
        return None, error


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
