"""Comparing whole files and modules, kernel by kernel."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bufir import ir
from bufir.errors import IRError
from irtrial.cases import Case, CaseError
from irtrial.cases.entries import each_entry, uncalled, with_entry
from irtrial.cases.sources import load_kernels, parse_or_refuse
from irtrial.equiv.kernels import compare_kernels
from irtrial.equiv.pair import Side
from irtrial.equiv.verdicts import Comparison, Options, Verdict
from irtrial.runner.workers.pool import Lost, map_jobs

_Job = TypeVar("_Job")
_Item = TypeVar("_Item")


@dataclass
class Program:
    kernels: dict[str, Side | CaseError] = field(default_factory=dict)
    """Every function that a caller could run, by name, or why it cannot be read."""
    relax: list[str] = field(default_factory=list)
    has_read_any: bool = False

    @classmethod
    def of(cls, definitions: list[Case]) -> "Program":
        program = cls()
        for case in each_entry(definitions):
            prefix = f"{case.definition}." if len(definitions) > 1 else ""
            if case.is_relax:
                program.relax.append(f"{prefix}{case.entry}")
                continue
            try:
                module = parse_or_refuse(case)
            except CaseError as error:
                program.kernels[f"{prefix}{case.entry}" if case.entry else case.kernel] = error
                continue
            roots, program.has_read_any = uncalled(module), True
            for function in [each for each in module.functions if not each.private or each.name in roots]:
                name = function.name if case.definition == function.name else prefix + function.name
                program.kernels.setdefault(name, Side(case, with_entry(module, function.name)))
        for name, kernel in list(program.kernels.items()):
            # What is not read may be a second definition, and the one that counts.
            if isinstance(kernel, CaseError) and (namesake := name.rpartition("-line-")[0]) in program.kernels:
                program.kernels[namesake] = program.kernels.pop(name)
        return program

    def require_a_kernel(self, place: str) -> "Program":
        if not self.has_read_any:
            errors = [each for each in self.kernels.values() if isinstance(each, CaseError)]
            raise errors[0] if errors else CaseError(f"{place} has only Relax functions, which are not checked")
        return self


def load_program(source: Any, label: str = "<text>") -> Program:
    """From a path, TVMScript text, a `bufir` module, or a TVM `PrimFunc` or `IRModule`."""
    if isinstance(source, os.PathLike):
        return Program.of(load_kernels(os.fspath(source)))
    if not isinstance(source, str | ir.Module | ir.Function) and not hasattr(source, "script"):
        raise TypeError(f"a program is a path, TVMScript text, a function or a module, not a {type(source).__name__}")
    text = (
        source.script()
        if hasattr(source, "script")
        else str(ir.Module((source,)) if isinstance(source, ir.Function) else source)
    )
    return Program.of(load_kernels(label, text))


def compare_programs(
    before: Program, after: Program, options: Options, workers: int | None = 1
) -> Iterator[Comparison]:
    """One for each kernel of BEFORE, and each that AFTER leaves unread. If each has just one, any names will do."""
    partners = after.kernels
    if len(before.kernels) == len(partners) == 1:
        partners = dict(zip(before.kernels, partners.values(), strict=True))

    def compare_one(name: str) -> Comparison:
        old, new = before.kernels.get(name), partners.get(name)
        for label, kernel in (("BEFORE", old), ("AFTER", new)):
            if isinstance(kernel, CaseError):
                return Comparison(name, Verdict.UNDECIDED, f"{label} cannot be read\n{kernel}")
        if new is None:
            return Comparison(name, Verdict.DIFFERENT, f"AFTER has only {', '.join(partners) or 'Relax functions'}")
        assert isinstance(old, Side) and isinstance(new, Side)
        try:
            return compare_kernels(name, old, new, options)
        except IRError as error:
            return Comparison(name, Verdict.UNDECIDED, f"error[{error.code}]: {error.message}")

    unread = [name for name, kernel in partners.items() if isinstance(kernel, CaseError)]
    names = list(dict.fromkeys([*before.kernels, *unread]))
    for name, result in in_order(compare_one, names, workers):
        yield Comparison(name, Verdict.UNDECIDED, result.reason) if isinstance(result, Lost) else result


def in_order(
    function: Callable[[_Job], _Item], jobs: list[_Job], workers: int | None
) -> Iterator[tuple[_Job, _Item | Lost]]:
    """Each job with its result, as soon as those before it have theirs."""
    if workers == 1 or len(jobs) == 1:
        yield from zip(jobs, map(function, jobs), strict=True)
        return
    done, waiting = dict[_Job, _Item | Lost](), list(jobs)
    for job, result in map_jobs(function, jobs, workers=workers):
        done[job] = result
        while waiting and waiting[0] in done:
            yield waiting[0], done.pop(waiting.pop(0))


def not_compared(before: Program, after: Program) -> list[str]:
    """Lines that name what has no verdict."""
    is_single = len(before.kernels) == len(after.kernels) == 1
    added = [name for name, kernel in after.kernels.items() if isinstance(kernel, Side) and name not in before.kernels]
    lines = [f"{name}: only in AFTER, so not compared" for name in added if not is_single]
    if relax := list(dict.fromkeys([*before.relax, *after.relax])):
        lines.append(f"Relax functions, which are not compared: {', '.join(relax)}")
    return lines


def compare(before: Any, after: Any, options: Options | None = None, *, workers: int | None = None) -> list[Comparison]:
    """Each is a `Path`, TVMScript text, a `bufir` module, or a TVM `PrimFunc` or `IRModule`."""
    old, new = load_program(before, "<before>"), load_program(after, "<after>")
    programs = old.require_a_kernel("BEFORE"), new.require_a_kernel("AFTER")
    return list(compare_programs(*programs, options or Options(), workers))


def assert_equivalent(
    before: Any, after: Any, *, proved: bool = False, workers: int | None = None, **options: Any
) -> list[Comparison]:
    """Fails unless every kernel is accepted, or with `proved` unless each is proved. The rest are `Options`."""
    __tracebackhide__ = True
    chosen = Options(**options)
    comparisons = compare(before, after, chosen, workers=workers)
    failed = [
        each
        for each in comparisons
        if (each.verdict is not Verdict.PROVED if proved else not chosen.accepts(each.verdict))
    ]
    if failed:
        raise AssertionError("\n".join(map(str, failed)))
    return comparisons
