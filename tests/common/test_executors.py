import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from helpers import wait_until

from rocreport import OutputError
from rocreport.common.executors import MAX_JOBS_PER_WORKER, WorkerPool

DIE_WHILE_SENDING = """
import os, signal
from multiprocessing.connection import Connection
Connection._send = lambda self, data: (os.write(self.fileno(), data[:-1]), signal.raise_signal(signal.SIGKILL))
"""


def test_a_dead_worker_fails_only_its_current_job():
    with WorkerPool(2) as pool:
        fatal_job = pool.submit(signal.raise_signal, signal.SIGTERM)
        other_jobs = [pool.submit(abs, -number) for number in range(5)]
        with pytest.raises(OutputError, match="A worker process stopped"):
            fatal_job.result(60)
        assert [job.result(60) for job in other_jobs] == [0, 1, 2, 3, 4]


def test_a_worker_that_dies_while_sending_its_result_does_not_hang_the_pool():
    with WorkerPool(1) as pool, pytest.raises(OutputError):
        pool.submit(exec, DIE_WHILE_SENDING, {}).result(60)


def test_an_exception_keeps_its_type_and_the_traceback_from_the_worker():
    with WorkerPool(1) as pool, pytest.raises(ValueError, match="In the worker process:\nTraceback"):
        pool.submit(int, "x").result(60)


def test_a_worker_is_replaced_at_the_job_limit():
    with WorkerPool(1) as pool:
        *process_ids, last_process_id = [pool.submit(os.getpid).result(60) for _ in range(MAX_JOBS_PER_WORKER + 1)]
    assert len(set(process_ids)) == 1
    assert last_process_id not in process_ids


def test_shutdown_abandons_a_running_job_and_deletes_temporary_files():
    with WorkerPool(1) as pool:
        temporary_directory = Path(pool.submit(tempfile.mkdtemp).result(60))
        job = pool.submit(time.sleep, 600)
        wait_until(job.running)
    assert job.exception(0)
    assert not temporary_directory.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
@pytest.mark.parametrize(("thread_count", "expected"), [(0, "forked"), (1, "spawned")])
def test_a_worker_is_forked_only_from_a_single_threaded_process(thread_count, expected):
    script = f"""
import sys, threading
from rocreport.common.executors import WorkerPool
sys.start_method = "forked"
for _ in range({thread_count}):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
with WorkerPool(1) as pool:
    print(pool.submit(eval, "getattr(__import__('sys'), 'start_method', 'spawned')", {{}}).result())
"""
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", script], text=True).strip() == expected


def test_a_busy_worker_exits_when_its_parent_is_killed(tmp_path):
    script = """
from rocreport.common.executors import WorkerPool
WorkerPool(1).submit(exec, "print('started', flush=True); import time; time.sleep(100)", {}).result()
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes when the worker has exited too
