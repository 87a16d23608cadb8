"""Room on the stack for a walk over a deep program, lent for the length of a call.

Python's recursion limit belongs to the host. Raised for good, it would let the host's own runaway recursion overflow
the C stack where it should raise `RecursionError`.
"""

import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from bufir.limits import MAX_DEPTH

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

FRAMES = 25 * MAX_DEPTH
"""Every walk over a tree recurses, with a handful of Python frames to a level."""

deep_threads: set[int] = set()
"""The threads that are in such a call. They share one limit, so the last to leave puts it back."""
_lock = threading.RLock()
_hosts_limit = 0


def deep_recursion(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """Let `function` recurse over any program within the depth limit. For where a walk starts, not for each step."""

    @wraps(function)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
        thread = threading.get_ident()
        if thread in deep_threads:
            return function(*args, **kwargs)
        try:
            _enter(thread)
            return function(*args, **kwargs)
        finally:
            _leave(thread)

    return call


def in_one_piece(function: Callable[[], _Value]) -> _Value:
    """Call `function` with half a megabyte for its frames.

    CPython keeps frames in pieces of 16 KiB. It maps one whenever a call crosses an edge and unmaps it on the way
    back, which a walk does thousands of times. A larger frame gets a piece of the next power of two.
    """
    return function()


in_one_piece.__code__ = in_one_piece.__code__.replace(co_stacksize=1 << 16)


def _enter(thread: int) -> None:
    global _hosts_limit
    with _lock:
        if not deep_threads:
            _hosts_limit = sys.getrecursionlimit()
        deep_threads.add(thread)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), FRAMES))


def _leave(thread: int) -> None:
    with _lock:
        deep_threads.discard(thread)
        if not deep_threads and sys.getrecursionlimit() == FRAMES:  # otherwise the host has set another since
            sys.setrecursionlimit(_hosts_limit)
