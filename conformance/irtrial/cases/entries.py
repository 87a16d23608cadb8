"""A module that TVM prints for a whole model has many kernels and no `main`. Each can be an entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import codes
from bufir.errors import IRError, Span
from irtrial.cases.model import Case

if TYPE_CHECKING:
    from bufir import ir
    from bufir.script.parser.modules import Part


def each_entry(cases: list[Case]) -> list[Case]:
    """Splits each module of a TVMScript file into its kernels, so that one that cannot be read costs only itself."""
    split = []
    for case in cases:
        parts = _entries(case)
        is_whole = len(parts) <= 1 and not any(part.unread or _must_be_named(case, part) for part in parts)
        split += [case] if is_whole else [_part_of(case, part) for part in parts]
    return split


def _must_be_named(case: Case, part: Part) -> bool:
    """A host function may be no more public than the device kernels that it launches."""
    if part.name == "main" or case.program.count("def ") < 2:
        return False
    try:
        return case.parse().entry.name != part.name
    except IRError as error:
        return error.code == codes.NO_ENTRY


def with_uncalled(cases: list[Case]) -> list[Case]:
    """After each written case, one more for each function of its program that its entry never calls."""
    return [each for case in cases for each in (case, *[_part_of(case, part) for part in _beside_the_entry(case)])]


def _beside_the_entry(case: Case) -> list[Part]:
    if case.program.count("def ") < 2:
        return []
    parts = [part for part in _entries(case) if part.name != "main"]
    try:
        entry = case.parse().entry.name if parts else ""
    except IRError:  # the run will report it
        return []
    return [part for part in parts if part.name != entry]


def _entries(case: Case) -> list[Part]:
    from bufir.script import entries

    try:
        return entries(case.program, case.definition)
    except IRError:  # the run will report it
        return []


def _part_of(case: Case, part: Part) -> Case:
    return Case(
        f"{case.id}.{part.name}",
        case.program,
        tags=case.tags,
        definition=case.definition,
        entry=part.name,
        is_relax=part.is_relax,
        origin=case.origin._replace(place=case.locate(Span(part.line, 0, part.line, 0))),
    )


def _callees(function: ir.Function) -> list[str]:
    from bufir.ir import Invoke
    from bufir.ir.walk import statements

    return [stmt.callee for stmt in statements(function.body) if isinstance(stmt, Invoke)]


def uncalled(module: ir.Module) -> list[str]:
    called = {name for function in module.functions for name in _callees(function)}
    return [function.name for function in module.functions if function.name not in called]


def with_entry(module: ir.Module, name: str) -> ir.Module:
    """Just this function and those that it calls."""
    from bufir import ir

    functions = {function.name: function for function in module.functions}
    reached, pending = {name: None}, [name]
    while pending:
        fresh = dict.fromkeys(callee for callee in _callees(functions[pending.pop()]) if callee not in reached)
        reached |= fresh
        pending += fresh
    if "main" in reached and name != "main":
        raise IRError(codes.NO_ENTRY, f"`{name}` calls `main`, which is always the entry", functions[name].span)
    return ir.Module(tuple(ir.updated(functions[each], private=each != name) for each in reached))
