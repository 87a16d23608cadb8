"""A case's program in one encoding, from its text to the end of its own schedule and passes."""

from typing import NamedTuple

from bufir import codes
from bufir.analysis.verifying.verifier import verify
from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes import PASSES, run_passes
from irtrial.cases import Case
from irtrial.runner.judging.stages import Cursor


class Prepared(NamedTuple):
    written: Module
    scheduled: Module
    final: Module


def prepare(case: Case, cursor: Cursor, written: Module | None = None, *, passes: bool = True) -> Prepared:
    """Parse in the cursor's encoding, unless that is done, and run the case's steps. What each makes is verified."""
    cursor.enter("parse")
    written = scheduled = written or case.parse(cursor.encoding)
    if case.schedule:
        cursor.enter("schedule")
        scheduled = _scheduled(case, written)
    for name in case.passes:
        PASSES.require(name)
    final = scheduled
    for name in case.passes if passes else ():
        cursor.enter(name)
        final = run_passes(final, [name], verify_each=True)
    return Prepared(written, scheduled, final)


def _scheduled(case: Case, module: Module) -> Module:
    from bufir.schedule import apply_steps

    scheduled = apply_steps(module, case.schedule)
    try:
        verify(scheduled)
    except IRError as error:
        message = f"the schedule made an invalid program: [{error.code}] {error.message}"
        raise IRError(codes.BROKEN_PASS, message, error.span) from error
    return scheduled
