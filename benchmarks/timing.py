"""Timing a whole command, with all the processes that it waits for."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_megabytes: float
    """Of the largest single process."""


def measure(arguments: Sequence[object], cache: Path) -> Cost:
    """Run Python with these arguments. A run that fails is no measurement, and ends the benchmark."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, "IRTRIAL_CACHE": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peer does
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} exited with {process.returncode}:\n{log.read()[-3000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
