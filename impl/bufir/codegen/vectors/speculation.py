"""Whether a lazy operand is defined in the lanes that do not ask for it, so that all lanes may evaluate it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.speculation import can_speculate
from bufir.analysis.memory.nests import is_same_element
from bufir.codegen.vectors.variation import operands
from bufir.ir import Expr, For, Load, Stmt, Store
from bufir.ir.layout import fits_layout

if TYPE_CHECKING:
    from bufir.codegen.loops import LoopPlanner


class Speculation:
    """Within `loop`, if there is one, for code that runs in just the lanes in which all of `stmts` do."""

    def __init__(self, planner: LoopPlanner, loop: For | None, *stmts: Stmt | Expr) -> None:
        self.planner = planner
        self.loop = loop
        self.stmts = stmts

    def __call__(self, operand: Expr, test: Expr | None, is_cheap: Callable[[Load], bool]) -> bool:
        """Every lane evaluates `test`. A load that the program may not make is added only if it `is_cheap`."""
        made = [*self.made, *(certain_accesses(test) if test else ())]
        with self.facts() as facts:
            return can_speculate(
                operand, facts, lambda load: _is_among(load, made) or (is_cheap(load) and self.exists(load, facts))
            )

    def is_nonnegative(self, value: Expr) -> bool:
        with self.facts() as facts:
            return facts.is_nonnegative(facts.linear(value))

    def fits_int32(self, value: Expr) -> bool:
        with self.facts() as facts:
            low, high = facts.bounds(facts.linear(value))
        return ir.INT32.min_int <= low and high <= ir.INT32.max_int

    @contextmanager
    def facts(self) -> Iterator[Facts]:
        """They know the range of each variable, and no condition within the loop."""
        if self.loop is None:
            yield Facts()
            return
        footprints = self.planner.dependences.footprints
        with footprints.facts.at(footprints.iterations[self.loop.var].place):
            yield footprints.facts

    @cached_property
    def made(self) -> list[ir.Access]:
        return [access for each in self.stmts for access in certain_accesses(each)]

    def exists(self, load: Load, facts: Facts) -> bool:
        count = self.planner.elements(load.buffer)
        if count is None or load.predicate is not None or len(load.indices) != 1:
            return count is not None and not load.indices
        match load.indices[0]:
            case ir.Ramp(base, stride, lanes):
                ends = [facts.linear(base), facts.linear(base) + facts.linear(stride) * (lanes - 1)]
            case index:
                ends = [facts.linear(index)]
        return all(facts.is_nonnegative(end) and facts.is_nonnegative(facts.linear(count) - end - 1) for end in ends)


def certain_accesses(node: Stmt | Expr) -> Iterator[ir.Access]:
    """Accesses that every run of `node` makes."""
    if isinstance(node, ir.Access) and node.predicate is None:
        yield node
    if isinstance(node, (Store, ir.Bind)):
        yield from certain_accesses(node.value)
    elif isinstance(node, Expr) and not isinstance(node, (Load, ir.Shuffle)):
        for each in operands(node)[: 1 if isinstance(node, (ir.Logical, ir.IfThenElse)) else None]:
            yield from certain_accesses(each)


def _is_among(load: Load, accesses: list[ir.Access]) -> bool:
    """Whether one of `accesses` is to the same element, wherever it stands."""
    return all(map(fits_layout, load.indices)) and any(is_same_element(each, load) for each in accesses)
