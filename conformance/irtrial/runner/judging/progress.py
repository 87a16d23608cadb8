"""Showing that the oracle is at work on a long case."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bufir import ir
from irtrial.oracle.limits import Progress

_QUIET_SECONDS = 2.0
_PAUSE_SECONDS = 0.25
_WIDTH = 40
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def oracle_progress(case_id: str) -> Iterator[Progress | None]:
    """One line on a terminal, which is wiped at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    due, is_shown = time.monotonic() + _QUIET_SECONDS, False

    def show(loop: ir.Node, share: float) -> None:
        nonlocal due, is_shown
        if time.monotonic() >= due:
            due, is_shown = time.monotonic() + _PAUSE_SECONDS, True
            name = "".join(filter(str.isprintable, case_id))[-_WIDTH:]
            where = f" on line {loop.span.line}" if loop.span else ""
            print(f"{_CLEAR_LINE}{name}: {share:.0%} of the loop{where}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if is_shown:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
