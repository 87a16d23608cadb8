"""Judging in a fresh interpreter, for kernels that need a library loaded at start-up, as AddressSanitizer's do."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence

from bufir.errors import IRError
from irtrial.cases import Case
from irtrial.runner.options import Options
from irtrial.runner.result import Result
from irtrial.runner.worker import die_with, receive, send


def relay(
    cases: Sequence[Case], options: Options, workers: int | None, environment: Mapping[str, str]
) -> Iterator[tuple[int, Result]]:
    near, far = socket.socketpair()
    command = [sys.executable, "-P", "-m", __name__, str(far.fileno()), str(os.getpid())]
    variables = {**os.environ, **environment, "IRTRIAL_RELAY": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    with far:
        process = subprocess.Popen(command, env=variables, pass_fds=[far.fileno()], process_group=0)
    with near, process:
        try:
            send(near, (list(cases), options, workers))
            for _ in cases:
                message = receive(near)
                if isinstance(message, IRError):
                    raise message
                yield message
            process.wait()
        except (EOFError, ConnectionError):
            settings = " ".join(f"{name}={value}" for name, value in environment.items())
            raise IRError("bad-target", f"Python ended with status {process.wait()} under {settings}") from None
        finally:
            process.kill()


def _serve(descriptor: int, parent: int) -> None:
    from irtrial.runner.dispatch import stream_cases

    die_with(parent)
    with socket.socket(fileno=descriptor) as channel:
        cases, options, workers = receive(channel)
        try:
            for item in stream_cases(cases, options, workers=workers):
                send(channel, item)
        except IRError as error:
            send(channel, error)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
