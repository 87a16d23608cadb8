"""Asking the compiler's analyses what a case's `expect.analysis` asks."""

from collections.abc import Sequence
from typing import TypeVar

from bufir import ir, seams
from bufir.ir.walk import statements
from bufir.recursion import deep_recursion
from irtrial.cases.errors import CaseError, alternatives, quoted
from irtrial.cases.model import Case, Query

_Named = TypeVar("_Named")


@deep_recursion
def analysis_mismatch(case: Case, after: ir.Module) -> str | None:
    """The wrong answers about the entry function, or None."""
    faults = []
    for index, query in enumerate(case.expect.analysis):
        try:
            answer = _answer(query, after.entry)
        except CaseError as error:
            if not case.passes and not case.schedule:
                raise case.error(f"expect.analysis.{index}", error.message, error.hint) from None
            faults.append(f"after the passes, {error}")  # one of them may be at fault
            continue
        expected = query.answer if isinstance(query.answer, bool) else sorted(query.answer)
        if answer != expected:
            faults.append(f"{query.analysis} of {_subject(query)} is {_shown(answer)}, not {_shown(expected)}")
    return "\n".join(faults) or None


def _answer(query: Query, function: ir.Function) -> bool | list[str]:
    answer = seams.ANALYSES[query.analysis](*_subjects(query, function))
    return answer if isinstance(answer, bool) else sorted(answer)


def _subjects(query: Query, function: ir.Function) -> tuple[ir.Node, ...]:
    if query.analysis == "may_alias":
        defined = [each for stmt in statements(function.body) for each in ir.definitions(stmt)]
        buffers = [(each.name, each) for each in (*function.params, *defined) if isinstance(each, ir.Buffer)]
        return function, *[_one("buffer", name, buffers) for name in query.buffers]
    if query.analysis == "carries_dependence":
        return function, _loop(query.loop or "", function)
    if query.analysis != "undefined_vars":
        return (function,)
    if query.block is not None:
        blocks = [(each.name, each) for each in statements(function.body) if isinstance(each, ir.Block)]
        return (_one("block", query.block, blocks),)
    return (function.body if query.loop is None else _loop(query.loop, function).body,)


@seams.ANALYSES.defines("may_alias")
def _may_alias(function: ir.Function, a: ir.Buffer, b: ir.Buffer) -> bool:
    from bufir.analysis.memory.aliases import Aliases

    return Aliases(function).may_alias(a.data, b.data)


@seams.ANALYSES.defines("carries_dependence")
def _carries_dependence(function: ir.Function, loop: ir.For) -> bool:
    from bufir.analysis.memory.dependence import Dependences

    return not Dependences(function).is_independent(loop)


@seams.ANALYSES.defines("undefined_vars")
def _undefined_vars(scope: ir.Stmt) -> list[str]:
    from bufir.analysis.undefined import undefined_vars

    return [var.name for var in undefined_vars(scope)]


def _loop(name: str, function: ir.Function) -> ir.For:
    return _one("loop", name, [(each.var.name, each) for each in statements(function.body) if isinstance(each, ir.For)])


def _one(noun: str, name: str, named: Sequence[tuple[str, _Named]]) -> _Named:
    found = [each for key, each in named if key == name]
    if not found:
        raise CaseError(f"there is no {noun} {quoted(name)}", hint=alternatives(name, dict(named)))
    if len(found) > 1:
        raise CaseError(f"{len(found)} {noun}s are named {quoted(name)}", hint="rename all but one")
    return found[0]


def _subject(query: Query) -> str:
    if query.buffers:
        return " and ".join(quoted(name) for name in query.buffers)
    return f"block {quoted(query.block)}" if query.block else f"loop {quoted(query.loop)}" if query.loop else "the body"


def _shown(answer: bool | list[str]) -> str:
    return str(answer).lower() if isinstance(answer, bool) else f"[{', '.join(answer)}]"
