"""A reduced example for each group. Reducing is bounded by time, so these go into reports and not into evidence.md."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bufir.errors import IRError
from irtrial import oracle
from irtrial.cases import Case, Expect, bind
from irtrial.evidence.designs.design import TODAY, Design, for_each, isolated
from irtrial.evidence.experiments import Session
from irtrial.evidence.impact.differences import Effect, Group
from irtrial.evidence.impact.survey import Impact
from irtrial.fuzz.faults import reduce_case
from irtrial.fuzz.reducer import Candidate, shrink
from irtrial.runner import Options, Result, render_failure
from irtrial.runner.judging.compare import output_hash
from irtrial.runner.workers.pool import usable_cores

SECONDS = 8.0
"""For one example."""
_ORACLE_STEPS = 300_000
_SHOWN_VALUES = 8


class Example(NamedTuple):
    case: Case
    detail: str
    is_reduced: bool = False


class _Answer(NamedTuple):
    """What the parser and the oracle make of a program."""

    stop: str
    """An error code, or nothing."""
    digest: str
    words: str


def examples(session: Session, impact: Impact) -> list[Example]:
    workers = session.workers or usable_cores()
    groups = list(impact.groups)
    compiled = isolated(impact.design, lambda: for_each(partial(_miscompiled, impact.options), groups, workers))
    meant: Sequence[Example | None] = [None] * len(groups)
    if not impact.manifest.is_opaque:  # a patch cannot be switched off again
        meant = isolated(TODAY, lambda: for_each(partial(_redefined, impact.design), groups, workers))
    return [one or other or _as_found(group) for group, one, other in zip(groups, compiled, meant, strict=True)]


def _as_found(group: Group) -> Example:
    first = group.members[0]
    result = first.before if group.effect is Effect.GAIN else first.after
    return Example(first.case, render_failure(first.case, result) if result and result.failure else "")


def _miscompiled(options: Options, group: Group) -> Example | None:
    fault = reduce_case(group.members[0].case, options, seconds=SECONDS) if group.stage else None
    if fault is None:
        return None
    result = Result(fault.case.id, fault.failure.kind.status, fault.failure)
    return Example(fault.case, render_failure(fault.case, result), fault.reduced)


def _redefined(design: Design, group: Group) -> Example | None:
    """The smallest program that still gets one answer today and another under the change."""
    if group.stage or group.effect not in (Effect.SURPRISE, Effect.INTENDED):
        return None
    case = replace(group.members[0].case, passes=(), schedule=(), expect=Expect())

    def answers(cases: Sequence[Case]) -> list[tuple[_Answer, _Answer]]:
        sides = []
        for context in (nullcontext(), design.activated()):
            with context:
                sides.append([_answer(each) for each in cases])
        return list(zip(*sides, strict=True))

    ((before, after),) = answers([case])

    def differ_alike(candidates: Sequence[Candidate]) -> list[bool]:
        found = answers([each.case for each in candidates])
        return [(old.stop, new.stop) == (before.stop, after.stop) and old[:2] != new[:2] for old, new in found]

    if before[:2] == after[:2]:
        return None  # it means what it did, and only an expectation about its IR or its C is off
    smallest = Candidate.of(case.parse(), case)
    if not differ_alike([smallest])[0]:
        return None
    *_, smallest = smallest, *shrink(smallest, differ_alike, SECONDS, batch=4)
    ((before, after),) = answers([smallest.case])
    return Example(smallest.case, f"with the change: {after.words}\ntoday: {before.words}", True)


def _answer(case: Case) -> _Answer:
    try:
        module = case.parse()
        binding = bind(case, module)
        arguments = binding.arguments()
        outputs = binding.outputs(
            arguments, oracle.interpret(module, arguments, max_steps=_ORACLE_STEPS, allow=case.allow)
        )
    except IRError as error:
        return _Answer(error.code, "", f"error[{error.code}]: {error.message}")
    except Exception as error:  # a candidate whose inputs no longer fit
        return _Answer(type(error).__name__, "", str(error))
    shown = [f"{name} = {each.ravel()[:_SHOWN_VALUES].tolist()}" for name, each in outputs.items()]
    return _Answer("", output_hash(outputs), ", ".join(shown) or "runs to its end")
