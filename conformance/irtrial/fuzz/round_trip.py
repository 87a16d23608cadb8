"""Making a case that shows that a module does not read back from its text."""

from collections.abc import Sequence
from dataclasses import replace

from bufir import ir
from bufir.errors import IRError
from bufir.script import parse
from irtrial.cases import Case, Expect
from irtrial.fuzz.reducer import Candidate, shrink
from irtrial.fuzz.symptoms import ROUND_TRIP
from irtrial.runner import Failure, Kind, Options
from irtrial.runner.judging.reference import Reference
from irtrial.runner.judging.rewrites import reads_back
from irtrial.runner.judging.stages import BATCH, Cursor

_SECONDS = 10.0


def reproducer(module: ir.Module, case: Case, *, reduce: bool) -> tuple[Case, Failure]:
    """The text of `module`, expecting the outputs of `module` itself.

    It is reduced here, since no text stands for a module that does not read back.
    """
    smallest = Candidate.of(module, replace(case, passes=(), schedule=()))
    shown, failure = _shown(smallest)

    def fail_alike(candidates: Sequence[Candidate]) -> list[bool]:
        return [not reads_back(each.module) and _shown(each)[1].code == failure.code for each in candidates]

    for smaller in shrink(smallest, fail_alike, _SECONDS) if reduce else ():
        shown, failure = _shown(smaller)
    return shown, failure


def _shown(candidate: Candidate) -> tuple[Case, Failure]:
    module, case, _ = candidate
    cursor = Cursor(BATCH, ROUND_TRIP, module.encoding.name)
    try:
        again = parse(case.program, module.encoding)
    except IRError as error:
        return case, cursor.failure(Kind.REFUSED, f"printed text is refused: {error.message}", error.code)
    try:
        reference = Reference(case, module, Options(), Cursor(BATCH))
    except Exception:  # a candidate whose inputs no longer fit
        return case, cursor.failure(Kind.MALFORMED, "the inputs do not fit")
    if not reference.answer.error and reference.fault_in(reference.interpret(again), cursor):
        expecting = replace(case, expect=Expect(outputs=reference.answer.outputs))
        return expecting, cursor.failure(Kind.WRONG_EXPECTATION, "printed text reads back with another meaning")
    return case, cursor.failure(Kind.WRONG_IR, "printed text reads back as another module, which no run can show")
