"""When two failures count as the same."""

import re
from typing import NamedTuple

from bufir.passes import PASSES
from irtrial.runner import Failure, Kind

ROUND_TRIP = "round-trip"
"""The stage of a failure to read back what was printed."""

_WRONG_ANSWERS = (Kind.WRONG_OUTPUT, Kind.STRAY_WRITE, Kind.MISSING_ERROR)
_NATIVE_STAGES = ("c", "run")
_CAUSE = re.compile(r"(?<=raised )\w+|(?<=invalid program: \[)[\w-]+")


class Symptom(NamedTuple):
    stage: str
    kind: Kind
    cause: str = ""

    @property
    def is_broad(self) -> bool:
        """Whether it says so little that several faults are likely to share it."""
        return self.stage not in PASSES and self.stage not in ("schedule", ROUND_TRIP)


def symptom_of(failure: Failure) -> Symptom:
    """Miscompiled code gives a wrong value, a stray write, a crash or a hang as the inputs happen to fall."""
    is_stopped = failure.kind in (Kind.CRASH, Kind.TIMEOUT) and failure.stage in _NATIVE_STAGES
    if failure.kind in _WRONG_ANSWERS or is_stopped:
        return Symptom(failure.stage, Kind.WRONG_OUTPUT)
    cause = _CAUSE.search(failure.message)
    return Symptom(failure.stage, failure.kind, cause[0] if cause else failure.code)
