"""Keeping track of where a case is, so that an exception or a dead worker is reported with its stage."""

import math
import re
import sys
import traceback
from typing import Any, Self

from bufir import codes
from bufir.errors import IRError
from irtrial.cases import CaseError
from irtrial.errors import NOT_CHECKED
from irtrial.runner.implementation import Unsupported
from irtrial.runner.result import Failure, Kind, Listing
from irtrial.runner.workers.pool import Lost, checkpoint

BATCH = -1
"""In place of a case's index, for work that several cases share."""

_STAGES = {
    "parse": ("the parser", Kind.REFUSED),
    "inputs": ("binding the inputs", Kind.REFUSED),
    "schedule": ("the schedule", Kind.REFUSED),
    "expect": ("checking the expectations", Kind.REFUSED),
    "oracle": ("the oracle", Kind.UNDEFINED),
    "codegen": ("code generation", Kind.COMPILE_FAILED),
    "compile": ("the compiler", Kind.COMPILE_FAILED),
    "run": ("the kernel", Kind.WRONG_OUTPUT),
}
"""Who is at work in each, and what an `IRError` there means. Any other stage is a pass."""
_DEEP_FRAME = re.compile(r"^ +#(?![0-2] )\d+ 0x.*\n?", re.MULTILINE)  # in a sanitizer's report, Python's own
_NOT_USERS = {"bufir", "irtrial", "numpy", *sys.stdlib_module_names}
_LACKS = (codes.UNSUPPORTED_CONSTRUCT, codes.UNSUPPORTED_DTYPE, codes.LIMIT_EXCEEDED, NOT_CHECKED)
_KINDS = dict.fromkeys(_LACKS, Kind.UNSUPPORTED) | {codes.BROKEN_PASS: Kind.BROKEN_PASS}


class Stop(Exception):
    """Ends the judging of a case."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class Cursor:
    """The stage that one case has reached. The parent process can read it after the worker is gone."""

    def __init__(self, index: int, stage: str = "parse", encoding: str = "", target: str = "") -> None:
        self.index = index
        self.stage = stage
        self.encoding = encoding
        self.target = target

    @classmethod
    def of(cls, lost: Lost) -> Self:
        index, *rest = lost.label.split("\0")
        return cls(int(index or BATCH), *rest)

    def enter(self, stage: str, limit: float = math.inf, stretch: float = 1.0) -> None:
        self.stage = stage
        checkpoint(f"{self.index}\0{stage}\0{self.encoding}\0{self.target}", limit, stretch)

    def failure(self, kind: Kind, message: str, code: str = "", **details: Any) -> Failure:
        return Failure(kind, code or kind.value, message, self.stage, self.encoding, self.target, **details)

    def failure_of(self, error: Exception | Lost) -> Failure:
        doer, kind = _STAGES.get(self.stage, (f"pass `{self.stage}`", Kind.BROKEN_PASS))
        match error:
            case Stop():
                return error.failure
            case Lost():
                output = _DEEP_FRAME.sub("", error.output)
                listings = (Listing("standard error", output),) if output.strip() else ()
                message = f"{doer} did not finish: {error.reason}"
                if not error.timed_out:
                    return self.failure(Kind.CRASH, message, listings=listings)
                # An oracle that is out of time has found nothing wrong. It cannot judge, as when it is out of steps.
                kind = Kind.UNSUPPORTED if self.stage == "oracle" else Kind.TIMEOUT
                hint = "" if self.stage == "run" else "if it is only slow, raise `--timeout`"
                return self.failure(kind, message, Kind.TIMEOUT.value, hint=hint, listings=listings)
            case MemoryError():
                return self.failure(Kind.CRASH, f"{doer} did not finish: it passed the memory limit")
            case CaseError():
                return self.failure(Kind.MALFORMED, error.message, hint=error.hint, place=error.place)
            case Unsupported():
                return self.failure(Kind.UNSUPPORTED, str(error))
            case IRError():
                message, _, detail = error.message.partition("\n")
                listings = (Listing("details", detail),) if detail else ()
                kind = _KINDS.get(error.code, kind)
                return self.failure(kind, message, error.code, span=error.span, hint=error.hint, listings=listings)
        kind = Kind.INTERNAL_ERROR if self.stage in _STAGES else Kind.BROKEN_PASS
        return self.failure(kind, f"{doer} raised {type(error).__name__}: {error}", listings=_innermost_calls(error))


def _innermost_calls(error: Exception) -> tuple[Listing, ...]:
    """The last three, after the last in the user's own code if that is further out: the mistake is most often there."""
    listings = (Listing("innermost calls", "".join(traceback.format_tb(error.__traceback__, limit=-3))),)
    for depth, (frame, line) in enumerate(reversed([*traceback.walk_tb(error.__traceback__)])):
        if frame.f_globals.get("__name__", "bufir").partition(".")[0] not in _NOT_USERS:
            call = "".join(traceback.StackSummary.extract([(frame, line)]).format())
            return listings if depth < 3 else (Listing("innermost call in your code", call), *listings)
    return listings
