"""Whole runs of the command, with a cache that is shared, damaged or full, and runs that are cut short."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

PROGRAM = '@T.prim_func\ndef main(A: T.Buffer((1,), "int32")):\n    A[0] = {}\n'
COMMAND = ["-m", "irtrial", "run", "cases.yaml", "--target", "c -O0", "-j", "2"]

KILLED_MID_WRITE = """
import os, pathlib, signal, sys
from irtrial.cli import main

def write_half(path, data):
    with path.open("wb") as file:
        file.write(data[: len(data) // 2])
    os.kill(parent, signal.SIGKILL)
    os.kill(os.getpid(), signal.SIGKILL)

parent = os.getpid()
pathlib.Path.write_bytes = write_half
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tmp").mkdir()
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    write_cases(7001, 7002, 7003, 7004)


def write_cases(*values):
    cases = [
        {"id": f"case{n}", "program": PROGRAM.format(value), "expect": {"outputs": {"A": [value]}}}
        for n, value in enumerate(values)
    ]
    Path("cases.yaml").write_text(yaml.safe_dump({"cases": cases}))


def use_compiler(monkeypatch, action):
    """Puts a script behind $CC that runs `action` on each `$source`."""
    script = Path("compiler").absolute()
    script.write_text(f'#!/bin/sh\nfor source; do case "$source" in *.c) {action};; esac; done\nexec cc "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script))


def start(arguments=COMMAND, **options):
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def assert_passes(process):
    output, _ = process.communicate()
    assert (process.returncode, output.partition(" in ")[0]) == (0, "4 passed")


def test_editing_one_case_compiles_that_case_alone(monkeypatch):
    use_compiler(monkeypatch, "grep -o '= 700[0-9]' \"$source\" >> compiled")
    assert_passes(start())
    Path("compiled").unlink()
    write_cases(7001, 7009, 7003, 7004)
    assert_passes(start())
    assert Path("compiled").read_text() == "= 7009\n"


def test_runs_at_once_share_an_empty_cache():
    for process in [start() for _ in range(3)]:
        assert_passes(process)


def test_a_run_killed_mid_write_spoils_nothing():
    with start(["-c", KILLED_MID_WRITE, *COMMAND[2:]]) as killed:
        assert killed.wait() == -signal.SIGKILL
    assert any(Path("cache/libraries").iterdir())
    assert_passes(start())


def test_every_file_of_the_cache_may_be_damaged():
    assert_passes(start())
    for path in Path("cache").rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes()[:100])
    assert_passes(start())


def test_with_no_room_to_compile_nothing_passes_or_is_spoilt():
    process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    output, _ = process.communicate()
    assert process.returncode == 1
    assert "compile-failed" in output and "Traceback" not in output and "passed" not in output
    assert_passes(start())


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_ctrl_c_leaves_no_worker_compiler_or_file(monkeypatch):
    use_compiler(monkeypatch, "echo $$ $PPID >> pids; exec sleep 60")
    pids = Path("pids")
    pids.touch()
    process = start(process_group=0, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert eventually(lambda: len(pids.read_text().split()) == 4)
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate()
    assert (process.returncode, "4 not run" in output) == (130, True)
    assert eventually(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list(Path("tmp").iterdir())
