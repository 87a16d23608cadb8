import contextlib
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from irtrial.runner.workers import worker
from irtrial.runner.workers.pool import Lost, checkpoint, in_background, map_jobs


def misbehave(job):
    checkpoint(f"at {job}")
    match job:
        case "segfault":
            os.write(2, b"last words")
            os.kill(os.getpid(), signal.SIGSEGV)
        case "exit":
            os._exit(0)
        case "hang":
            time.sleep(60)
        case "raise":
            raise ValueError("no")
        case "allocate":
            return len(bytearray(worker.MAX_MEMORY + (1 << 30)))
    return job


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        ("segfault", "SIGSEGV"),
        ("exit", "status 0"),
        ("hang", "time limit"),
        ("raise", "ValueError"),
        ("allocate", "memory limit"),
    ],
)
def test_a_lost_job_costs_no_other(job, reason):
    results = dict(map_jobs(misbehave, [1, job, 2, None], workers=1, timeout=1 if job == "hang" else 60))
    lost = results.pop(job)
    assert results == {1: 1, 2: 2, None: None}
    assert isinstance(lost, Lost)
    assert reason in lost.reason
    assert (lost.label, lost.timed_out) == (f"at {job}", job == "hang")
    assert lost.output == ("last words" if job == "segfault" else "")


def test_a_checkpoint_restarts_the_clock():
    def slow(job):
        for _ in range(6):
            checkpoint("still here")
            time.sleep(0.25)
        return job

    assert list(map_jobs(slow, [7], timeout=1)) == [(7, 7)]


def test_large_values_cross_whole():
    ((_, value),) = map_jobs(lambda job: job * 2, [b"x" * 3_000_000])
    assert value == b"x" * 6_000_000


def test_jobs_may_be_endless_and_leaving_ends_the_workers():
    with contextlib.closing(map_jobs(lambda _: os.getpid(), itertools.count(), workers=2)) as results:
        pids = {pid for _, pid in itertools.islice(results, 20)}
    assert os.getpid() not in pids
    assert not any(map(is_running, pids))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


PARENT = """
import os, subprocess
from irtrial.runner.workers.pool import map_jobs

def job(_):
    compiler = subprocess.Popen(["sleep", "60"])
    print(os.getpid(), compiler.pid, flush=True)
    compiler.wait()

list(map_jobs(job, [0]))
"""


@pytest.mark.parametrize("cause", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_or_compiler_outlives_the_parent(cause):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + PARENT
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        pids = [int(word) for word in parent.stdout.readline().split()]
        assert [is_running(pid) for pid in pids] == [True, True]
        parent.send_signal(cause)
    deadline = time.monotonic() + 10
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, pids))


def test_background_work_is_done_elsewhere_and_its_error_is_raised_here():
    assert in_background(os.getpid, itertools.count()) != os.getpid()
    with pytest.raises(ValueError, match="'x'"):
        in_background(lambda: int("x"), ())
