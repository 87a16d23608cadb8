"""One forked worker: the parent's end of it, its own loop, and the messages between the two."""

import contextlib
import gc
import math
import mmap
import os
import pickle
import resource
import signal
import socket
import struct
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from bufir.collector import YOUNG_OBJECTS
from bufir.recursion import deep_recursion, in_one_piece

MAX_MEMORY = 4 << 30
"""Bytes that a worker, or a compiler that it starts, may allocate."""

_STARTING_LIMIT: list[int] = []

TICK = 0.1  # seconds between looks at the clock, and at whether the parent is alive
_LAST_WORDS = 30_000  # bytes
_LENGTH = struct.Struct("Q")
_CHECKPOINT = struct.Struct("ddd240p")  # when, a time limit, how far it stretches, and a label

_own_slot: mmap.mmap | None = None
_own_channel: socket.socket | None = None


class Lost(NamedTuple):
    """A job that did not finish."""

    reason: str
    timed_out: bool
    label: str
    """What the job last gave to `checkpoint`."""
    output: str = ""
    """What native code wrote to standard error during the job, such as a sanitizer's report."""


class Finished:
    pass


def checkpoint(label: str, limit: float = math.inf, stretch: float = 1.0) -> None:
    """In a job: restart its clock, and say what it is about to do.

    `limit` can shorten the pool's timeout, and `stretch` multiplies whichever holds.
    """
    if _own_slot is not None:
        _mark(_own_slot, label, limit, stretch)


def ask(question: object) -> Any:
    """In a job: hand over an item, and wait for what `Pool.answer` gives back."""
    assert _own_channel is not None
    send(_own_channel, (question,))
    return receive(_own_channel)


def _mark(slot: mmap.mmap, label: str, limit: float = math.inf, stretch: float = 1.0) -> None:
    # One copy, since `pack_into` clears the slot first and the parent could read that.
    slot[:] = _CHECKPOINT.pack(time.monotonic(), limit, stretch, label.encode(errors="replace"))


class Worker:
    """Leads a process group, so that the compilers it started die with it."""

    @deep_recursion  # the child never returns from here, so all its jobs have the room
    def __init__(self, function: Callable[[Any], Iterable[object]]) -> None:
        self.channel, far_end = socket.socketpair()
        self._slot = mmap.mmap(-1, _CHECKPOINT.size)
        self._stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._job_start = 0
        self._status: int | None = None
        parent = os.getpid()
        sys.stdout.flush()
        sys.stderr.flush()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()  # warns if there are threads, as under pytest-xdist; we share no lock with them
        if self._pid == 0:
            in_one_piece(lambda: self._serve(function, far_end, parent))
        far_end.close()
        with contextlib.suppress(OSError):  # both sides do this, since either may run first
            os.setpgid(self._pid, self._pid)

    def start(self, job: object) -> None:
        self._job_start = self._stderr.tell()
        self.tell(job)

    def tell(self, message: object) -> None:
        _mark(self._slot, "")
        with contextlib.suppress(ConnectionError):  # if it is dead, `receive` will say so
            send(self.channel, message)

    def receive(self) -> tuple[Any] | Finished | Lost:
        try:
            message: tuple[Any] | Finished | str = receive(self.channel)
        except (EOFError, ConnectionError):
            return self._lost(_cause_of_death(self._kill()))
        return self._lost(message) if isinstance(message, str) else message

    def overdue(self, timeout: float | None) -> Lost | None:
        since, limit, stretch, _ = _CHECKPOINT.unpack(self._slot[:])
        limit = min(limit, timeout or math.inf) * stretch
        if time.monotonic() - since <= limit:
            return None
        return self._lost(f"no answer within the time limit of {limit:.3g} s", timed_out=True)

    def close(self) -> None:
        self._kill()
        self.channel.close()
        self._stderr.close()

    def stop(self) -> None:
        """Without waiting for the end, so that workers give back their memory side by side."""
        if self._status is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)

    def _kill(self) -> int:
        self.stop()
        if self._status is None:
            self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._status

    def _lost(self, reason: str, timed_out: bool = False) -> Lost:
        label = _CHECKPOINT.unpack(self._slot[:])[-1]
        output = os.pread(self._stderr.fileno(), _LAST_WORDS, self._job_start)
        return Lost(reason, timed_out, label.decode(errors="replace"), output.decode(errors="replace"))

    def _serve(self, function: Callable[[Any], Iterable[object]], channel: socket.socket, parent: int) -> NoReturn:
        global _own_slot, _own_channel
        try:
            _own_slot, _own_channel = self._slot, channel
            self.channel.close()
            _isolate(parent, self._stderr.fileno())
            while True:
                for item in function(receive(channel)):
                    send(channel, (item,))
                sys.stdout.flush()
                send(channel, Finished())
        except MemoryError:
            send(channel, "the worker passed its memory limit")
        except BaseException as error:
            send(channel, f"the job raised {error!r}")
        finally:
            os._exit(1)


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"the worker exited with status {status}"
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"the worker died of {name} ({signal.strsignal(-status)})"


def _isolate(parent: int, native_stderr: int) -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # a background group may still print
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    os.dup2(native_stderr, 2)
    if "faulthandler" in sys.modules:
        sys.modules["faulthandler"].disable()  # pytest's would print a traceback for each crash
    gc.freeze()  # so that collections do not copy the parent's pages
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(OSError):  # there is no limit without /proc
        # On top of what is mapped now, which is terabytes under AddressSanitizer.
        mapped = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (mapped + MAX_MEMORY, hard))
            _STARTING_LIMIT.append(mapped + MAX_MEMORY)
    die_with(parent)


def make_room(size: int) -> None:
    """In a worker, allow this many bytes on top of `MAX_MEMORY`, for data that a case is entitled to."""
    for limit in _STARTING_LIMIT:
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft != resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (max(soft, limit + size), hard))


def die_with(parent: int) -> None:
    """Kill this process's group once `parent` is gone, however it went."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(TICK)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def send(channel: socket.socket, message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    channel.sendall(_LENGTH.pack(len(data)) + data)


def receive(channel: socket.socket) -> Any:
    (length,) = _LENGTH.unpack(_exactly(channel, _LENGTH.size))
    return pickle.loads(_exactly(channel, length))


def _exactly(channel: socket.socket, length: int) -> bytearray:
    data = bytearray()
    while len(data) < length:
        if not (part := channel.recv(min(length - len(data), 1 << 20))):
            raise EOFError
        data += part
    return data
