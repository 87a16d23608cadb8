"""`--scheduler`, on Dask clusters of our own on 127.0.0.1."""

import json
import os
import signal
import socket
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count, islice

import pytest

from bufir.errors import IRError
from irtrial.cases import Case, Expect, dumps
from irtrial.cli import main
from irtrial.errors import SetupError
from irtrial.runner import Options, run_cases, stream_cases
from irtrial.runner.workers import cluster
from irtrial.runner.workers.pool import Lost, map_jobs

distributed = pytest.importorskip("distributed")

QUICK = Options(targets=("c -O0",))


def adding(number, expected=None):
    program = f'@T.prim_func\ndef main(A: T.Buffer((1,), "int32")):\n    A[0] = A[0] + {number}\n'
    return Case(f"add/{number}", program, inputs={"A": [1]}, expect=Expect(outputs={"A": [expected or number + 1]}))


@contextmanager
def local_cluster(workers, folder):
    # The workers have a cache of their own.
    settings = {"env": {"IRTRIAL_CACHE": str(folder / "theirs")}, "local_directory": str(folder)}
    with distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        **settings,
    ) as started:
        yield started


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with local_cluster(2, tmp_path_factory.mktemp("dask")) as started:
        yield started


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "ours"))


def test_the_command_gives_the_results_of_a_local_run(shared, tmp_path, capsys):
    (tmp_path / "cases.yaml").write_text(dumps([adding(1), adding(2, expected=9), adding(3)]))
    assert main(["run", "cases.yaml", "--scheduler", shared.scheduler_address, "--json", "far.json"]) == 1
    assert "`A[0]` is 3, but the case expects 9" in capsys.readouterr().out
    assert not list(tmp_path.glob("ours/**/*.so"))
    assert main(["run", "cases.yaml", "--json", "near.json"]) == 1
    assert list(tmp_path.glob("ours/**/*.so"))
    far, near = (json.loads((tmp_path / name).read_text()) for name in ("far.json", "near.json"))
    assert [case["status"] for case in far["cases"]] == ["passed", "failed", "passed"]
    assert [case["runs"] for case in far["cases"]] == [case["runs"] for case in near["cases"]]
    assert far["environment"] == near["environment"]


def test_a_worker_killed_mid_run_loses_and_repeats_nothing(shared):
    cases = [adding(number) for number in range(40)]
    killed = []

    def kill_a_busy_worker():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            for nanny in shared.workers.values():
                state = shared.scheduler.workers.get(nanny.worker_address)
                if state and state.processing and not killed:
                    killed.append(nanny.pid)
                    os.kill(nanny.pid, signal.SIGKILL)
            time.sleep(0.01)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    heard = list(stream_cases(cases, QUICK, scheduler=shared.scheduler_address))
    killer.join()
    assert killed
    assert Counter(index for index, _ in heard) == Counter(range(40))
    assert all(result.ok and result.id == cases[index].id for index, result in heard)


def test_a_campaign_is_the_same_on_a_cluster(shared, tmp_path):
    words = ["fuzz", "--programs", "12", "--seed", "3", "--target", "c -O0"]
    status = main([*words, "--json", "near.json"])
    assert main([*words, "--json", "far.json", "--scheduler", shared.scheduler_address]) == status
    far, near = (json.loads((tmp_path / name).read_text())["summary"] for name in ("far.json", "near.json"))
    assert far["programs"] == 12
    assert {**far, "seconds": 0} == {**near, "seconds": 0}


def test_a_crash_or_a_hang_costs_its_job_and_no_worker(shared):
    shared.wait_for_workers(2)
    before = set(shared.scheduler.workers)
    address = shared.scheduler_address
    signals = dict(map_jobs(signal.raise_signal, [signal.SIGSEGV, signal.SIGCHLD], scheduler=address))
    assert "SIGSEGV" in signals[signal.SIGSEGV].reason
    assert signals[signal.SIGCHLD] is None
    sleeps = dict(map_jobs(time.sleep, [600, 0], timeout=1, scheduler=address))
    assert isinstance(sleeps[600], Lost) and sleeps[600].timed_out
    assert sleeps[0] is None
    assert set(shared.scheduler.workers) == before


def test_endless_jobs_are_drawn_as_workers_come_free(shared):
    jobs = count()
    heard = list(islice(map_jobs(str, jobs, scheduler=shared.scheduler_address), 3))
    assert all(value == str(job) for job, value in heard)
    assert next(jobs) <= 5


def test_a_worker_without_the_compiler_says_so(shared, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(IRError, match=r"on a Dask worker: .*no-such-compiler"):
        run_cases([adding(1)], scheduler=shared.scheduler_address)


def test_a_cluster_with_no_worker_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.7)
    with local_cluster(0, tmp_path) as empty, pytest.raises(SetupError, match="no worker"):
        run_cases([adding(1)], scheduler=empty.scheduler_address)


def test_an_unreachable_scheduler_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    (tmp_path / "cases.yaml").write_text(dumps([adding(1)]))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", ""):
            assert main(["run", "cases.yaml", "--scheduler", address]) == 2
            assert f"cannot reach a Dask scheduler at `{address}`" in capsys.readouterr().err


def test_a_missing_extra_names_the_fix(shared, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SetupError, match=r"pip install 'irtrial\[dask\]'"):
        run_cases([adding(1)], scheduler=shared.scheduler_address)


def test_a_pass_from_a_file_is_refused(shared, capsys):
    assert main(["run", "--scheduler", shared.scheduler_address, "--load-pass", "mine.py:mine"]) == 2
    assert "install the pass" in capsys.readouterr().err
