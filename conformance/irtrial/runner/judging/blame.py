"""Tracing a wrong answer to the first pass after which the oracle's answer changes, or else to the C."""

from collections.abc import Iterator
from dataclasses import replace

from bufir import codes
from bufir.analysis.verifying.verifier import verify
from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes import Step, trace_passes
from irtrial.cases import Case
from irtrial.runner.implementation import Implementation
from irtrial.runner.judging.listings import before_and_after, diff_listing
from irtrial.runner.judging.preparation import Prepared, prepare
from irtrial.runner.judging.references import references_for
from irtrial.runner.judging.stages import BATCH, Cursor
from irtrial.runner.result import Failure, Kind, Listing


def can_blame(failure: Failure | None, impl: Implementation) -> bool:
    if failure is None or failure.kind is Kind.UNSUPPORTED or not (impl.options.blame and impl.uses_passes):
        return False
    if failure.stage in ("passes", "run"):
        return True
    # A stage of the lowering may have choked on what an earlier one made. One that hung would only hang again.
    return bool(failure.target) and failure.stage != "expect" and failure.kind is not Kind.TIMEOUT


def blame(case: Case, failure: Failure, impl: Implementation) -> Failure:
    """The same failure, with the guilty stage and the IR on either side of it."""
    try:
        if failure.kind is Kind.ENCODINGS_DIFFER:
            return _first_divergence(case, failure, impl)
        return _first_change(case, failure, impl)
    except Exception:  # the pass that raised the first time; `failure` already says so
        return failure


def _steps(case: Case, prepared: Prepared, target: str, impl: Implementation) -> Iterator[Step]:
    if prepared.scheduled is not prepared.written:
        yield Step("schedule", prepared.written, prepared.scheduled, 0.0)
    yield from trace_passes(prepared.scheduled, [*case.passes, *(impl.lowering(target) if target else ())])


def _first_change(case: Case, failure: Failure, impl: Implementation) -> Failure:
    cursor = Cursor(BATCH, encoding=failure.encoding)
    prepared = prepare(case, cursor, passes=False)
    reference = references_for(case, prepared.written, impl.options, cursor).each[failure.input]
    lowered = prepared.written
    for name, before, lowered, _ in _steps(case, prepared, failure.target, impl):
        if lowered is before:
            continue
        cursor.enter(name)
        if reason := _invalid(lowered):
            return _guilty(failure, name, f"`{name}` makes an invalid program: {reason}", before, lowered)
        answer = reference.interpret(lowered)
        if answer.error and answer.error.code == codes.LIMIT_EXCEEDED:
            return replace(failure, notes=(*failure.notes, f"no blame: after `{name}`, {answer.error.message}"))
        if fault := reference.fault_in(answer, cursor):
            detail = "" if fault.message == failure.message else f": {fault.message}"
            return _guilty(failure, name, f"the oracle's answer first changes after `{name}`{detail}", before, lowered)
    if failure.stage not in ("compile", "run"):
        return failure
    source = impl.translate(case, prepare(case, cursor).final, failure.target, cursor.enter).source
    note = "no pass changes the oracle's answer, so the fault is in the C stage: code generation or the C compiler"
    listings = (*failure.listings, Listing("IR before the C stage", str(lowered)), Listing("C", source))
    return replace(failure, stage="c", notes=(*failure.notes, note), listings=listings)


def _first_divergence(case: Case, failure: Failure, impl: Implementation) -> Failure:
    names = impl.options.encodings[0], failure.encoding
    cursors = [Cursor(BATCH, encoding=name) for name in names]
    one, other = (prepare(case, cursor, passes=False) for cursor in cursors)
    passes = [*case.passes, *impl.lowering(failure.target)]
    stages = [("parse", one.written, other.written), ("schedule", one.scheduled, other.scheduled)]
    for a, b in zip(trace_passes(one.scheduled, passes), trace_passes(other.scheduled, passes), strict=True):
        stages.append((a.name, a.after, b.after))
    for stage, left, right in stages:
        if str(left) != str(right):
            listing = diff_listing(names[0], str(left), names[1], str(right))._replace(title=f"IR after {stage}")
            note = f"their IR first differs after `{stage}`"
            return replace(failure, stage=stage, notes=(*failure.notes, note), listings=(*failure.listings, listing))
    return replace(failure, stage="codegen", notes=(*failure.notes, "their IR prints alike after every pass"))


def _invalid(module: Module) -> str:
    try:
        verify(module)
    except IRError as error:
        return f"[{error.code}] {error.message}"
    return ""


def _guilty(failure: Failure, stage: str, note: str, before: Module, after: Module) -> Failure:
    listings = (*failure.listings, *before_and_after(stage, str(before), str(after)))
    return replace(failure, stage=stage, notes=(*failure.notes, note), listings=listings)
