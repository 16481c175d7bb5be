"""Executors that run jobs in this process or in worker processes."""

import os
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import override

lazy from rocreport.common.worker_process import WorkerProcess

MAX_JOBS_PER_WORKER = 25  # the libraries behind WeasyPrint retain about 0.3 MB for each PDF


class InProcessExecutor(Executor):
    """Runs each job when it is submitted."""

    @override
    def submit[**P, T](self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*args, **kwargs))
        return future


class WorkerPool(Executor):
    """Worker processes, each driven by a thread. If one dies, only its current job fails, with an OutputError.

    ProcessPoolExecutor would fail every pending job, and it hangs if a worker dies while sending a result.
    """

    def __init__(self, worker_count: int, preloaded_modules: Collection[str] = ()) -> None:
        # All workers start before the first thread, so that they can be forked.
        self._workers = {WorkerProcess(preloaded_modules) for _ in range(worker_count)}
        self._idle_workers = list(self._workers)
        self._lock = threading.Lock()
        self._is_shut_down = False
        self._threads = ThreadPoolExecutor(worker_count)

    @override
    def submit[**P, T](self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run_job, partial(function, *args, **kwargs))

    @override
    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the workers. Unfinished jobs are always abandoned, so that an error or Ctrl+C ends a command at once."""
        with self._lock:
            self._is_shut_down = True
            for worker in self._workers:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._workers:
            self._workers.pop().close()

    def _run_job[T](self, job: Callable[[], T]) -> T:
        with self._lock:
            if self._is_shut_down:
                raise RuntimeError("the worker pool was shut down before the job started")
            worker = self._idle_workers.pop() if self._idle_workers else WorkerProcess()
            self._workers.add(worker)
        try:
            return worker.run_job(job)
        finally:
            with self._lock:
                if worker.has_stopped or worker.job_count >= MAX_JOBS_PER_WORKER:
                    self._workers.remove(worker)
                    worker.close()
                else:
                    self._idle_workers.append(worker)


def count_cpus() -> int:
    return os.process_cpu_count() or 1


def start_render_worker(*preloaded_modules: str) -> Executor:
    """Start a worker for one build, if there is a second CPU. It imports the modules while the caller analyzes."""
    return WorkerPool(1, preloaded_modules) if count_cpus() > 1 else InProcessExecutor()
