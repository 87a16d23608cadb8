"""What a check says of one side: whether it is defined, and keeps its promises, on inputs that no run reaches."""

from collections.abc import Callable, Collection
from contextlib import suppress

from bufir import codes, ir
from irtrial.cases import Binding, CaseError, bind
from irtrial.check import Finding, Trial, examine, try_in_oracle
from irtrial.check.faults import doubts_of
from irtrial.check.obligations import Obligations
from irtrial.check.subject import Subject
from irtrial.equiv.pair import Side
from irtrial.equiv.trials import Trials
from irtrial.oracle import UNDEFINED_CODES
from irtrial.symbolic import Given, Solver

_BRIEF_STEPS = 2_000_000


def _subject(t: Trials, side: Side) -> Subject:
    """Its runs are kept short. Where the kernel is short too, they are of both sides."""
    alone = try_in_oracle(side.module, side.case.allow, _BRIEF_STEPS)

    def run(binding: Binding, max_steps: int | None) -> Trial:
        return alone(binding, max_steps) if t.is_long else t.run(side, binding, min(t.sample_steps, _BRIEF_STEPS))

    return Subject(side.case, side.module, run, run(bind(side.case, side.module, seed=t.options.seed), None))


def _proved_safe(t: Trials, side: Side) -> Subject | None:
    with suppress(Finding, CaseError):
        subject = _subject(t, side)
        return None if doubts_of(subject) or subject.trace.gaps else subject
    return None


def keeps_promises(t: Trials) -> bool:
    """Whether AFTER is proved to, whatever its caller passes. Its assumptions are compared with BEFORE's elsewhere."""
    subject = _proved_safe(t, t.after)
    others = set(codes.PROMISES) - {codes.FALSE_ASSUMPTION}
    return subject is not None and not any(each.code in others for each in subject.conditions)


def is_always_defined(
    side: Side,
    allow: Collection[str] = (),
    is_excused: Callable[[ir.Node, str], bool] = lambda node, code: False,
    *,
    has_run: bool = False,
) -> bool:
    """On all data, at every size from 0, and with its promises kept. A run settles what is the same in all runs."""
    obligations = Obligations(side.module, Given(may_be_empty=True), allow)
    solver = Solver(obligations.trace.premises)
    may_not_end = any(loop.var is None for loop in obligations.trace.loops)
    return not (obligations.trace.gaps or may_not_end) and all(
        solver.refutes(each.fails)
        or (each.exactly and solver.refutes(each.fails, always=each.exactly()))
        or is_excused(each.point.node, each.code)
        for each in obligations.listed(has_run=has_run)
    )


def passes_check(side: Side, seed: int) -> bool:
    """For a kernel that is too long to run: whether it is proved safe, and every store reachable."""
    with suppress(Finding, CaseError):
        run = try_in_oracle(side.module, most_steps=_BRIEF_STEPS)
        first = run(bind(side.case, side.module, seed=seed), None)
        return not examine(side.case, side.module, run, first).shown.doubts
    return False


def fault_too_large_to_run(t: Trials) -> Finding | None:
    """One of AFTER's, where BEFORE is proved to have none."""
    try:
        with suppress(CaseError):
            doubts_of(_subject(t, t.after))
    except Finding as finding:
        subject = finding.error.code in (*UNDEFINED_CODES, *codes.PROMISES) and _proved_safe(t, t.before)
        if subject and not subject.trace.preconditions:
            return finding
    return None
