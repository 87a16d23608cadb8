"""Work in a fresh interpreter: for a library that must be loaded at start-up, or from a process too busy to fork."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from bufir.errors import IRError
from irtrial.runner.workers.worker import Finished, die_with, receive, send

_Item = TypeVar("_Item")


class Ended(Exception):
    """The interpreter ended before its work did."""


def relay(work: Callable[[], Iterable[_Item]], environment: Mapping[str, str]) -> Iterator[_Item]:
    """What `work` yields there, and any IRError that it raises. It is pickled, and so are they."""
    near, far = socket.socketpair()
    command = [sys.executable, "-P", "-m", __name__, str(far.fileno()), str(os.getpid())]
    variables = {**os.environ, **environment, "PYTHONPATH": os.pathsep.join(sys.path)}
    with far:
        process = subprocess.Popen(command, env=variables, pass_fds=[far.fileno()], process_group=0)
    with near, process:
        try:
            send(near, work)
            while not isinstance(message := receive(near), Finished):
                if isinstance(message, IRError):
                    raise message
                yield message[0]
        except (EOFError, ConnectionError):
            raise Ended(f"Python ended with status {process.wait()}") from None
        finally:
            process.kill()


def _serve(descriptor: int, parent: int) -> None:
    die_with(parent)
    with socket.socket(fileno=descriptor) as channel:
        try:
            for item in receive(channel)():
                send(channel, (item,))
            send(channel, Finished())
        except IRError as error:
            send(channel, error)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
