"""Moves a reduction's `init` out of the loops on whose first iteration it runs."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.footprints import Footprints
from bufir.analysis.memory.nests import nested, perfect_nest
from bufir.ir import EMPTY, AxisKind, Bind, Block, Expr, For, If, Seq, Stmt, instantiate
from bufir.ir.build import all_of
from bufir.ir.layout import fits_layout
from bufir.passes.promises import with_accumulators_read


class _Reduction(NamedTuple):
    """A loop body as `init`, which runs just if the two sides of each of `tests` are equal, and then `update`."""

    tests: list[tuple[Expr, Expr]]
    init: Stmt
    update: Seq


def peel_init(loop: For, footprints: Footprints) -> tuple[Seq, For]:
    """What the perfect nest at `loop` does on its first iteration only, if anything, and the nest without that.

    No statement changes its place in time. The nest must have no jumps, and bounds that can be evaluated ahead of it.
    """
    nest = perfect_nest(loop)
    reduction = _as_reduction(nest[-1].body)
    if reduction is None or not _hold_only_at_start(reduction.tests, nest, footprints):
        return EMPTY, loop
    init = instantiate(reduction.init, {each.var: each.start for each in nest})
    facts, iterations = footprints.facts, footprints.iterations
    with facts.at(iterations[loop.var].place):
        may_be_empty = [each for each in nest if not facts.is_nonnegative(iterations[each.var].count - 1)]
    if may_be_empty:
        init = Seq((If(all_of([ir.LT(each.start, each.stop) for each in may_be_empty]), init, span=loop.span),))
    return init, replace(loop, body=ir.as_seq(nested(nest[1:], reduction.update)))


def _as_reduction(body: Seq) -> _Reduction | None:
    """Of a block with `init`, or of what lowering makes of one. What leads up to `init` is evaluated twice."""
    lets = tuple(takewhile(lambda stmt: isinstance(stmt, Bind) and fits_layout(stmt.value), body.stmts))
    match body.stmts[len(lets) :]:
        case [If(condition, then, Seq(())), *rest] if tests := _equalities(condition):
            return _Reduction(tests, Seq((*lets, then)), Seq((*lets, *rest)))
        case [Block() as block] if _has_pure_header(block) and (split := _split(block)):
            return _Reduction(split.tests, Seq((*lets, split.init)), Seq((*lets, split.update)))
        case [If(condition, then, Seq(())) as guard] if fits_layout(condition) and (split := _as_reduction(then)):
            init, update = replace(guard, then=ir.as_seq(split.init)), replace(guard, then=split.update)
            return _Reduction(split.tests, Seq((*lets, init)), Seq((*lets, update)))
    return None


def _has_pure_header(block: Block) -> bool:
    header = [block.where, *[each for axis in block.axes for each in (axis.value, axis.domain.start)]]
    return not block.allocs and not block.matches and all(each is None or fits_layout(each) for each in header)


def _split(block: Block) -> _Reduction | None:
    if not block.init.stmts:
        inner = _as_reduction(block.body)
        if inner is None:
            return None
        tests, init, update = inner.tests, ir.as_seq(inner.init), inner.update
    else:
        tests = [(axis.var, axis.domain.start) for axis in block.axes if axis.kind is AxisKind.REDUCE]
        init, update = block.init, block.body
    first = replace(block, name=f"{block.name}_init", init=EMPTY, body=init, reads=(), states_both=False)
    return _Reduction(tests, first, Seq((with_accumulators_read(replace(block, init=EMPTY, body=update)),)))


def _equalities(condition: Expr) -> list[tuple[Expr, Expr]]:
    """The terms of a conjunction of integer equalities, or nothing if `condition` is not one."""
    match condition:
        case ir.EQ(a, b) if a.dtype.is_integer and fits_layout(condition):
            return [(a, b)]
        case ir.And(a, b) if (left := _equalities(a)) and (right := _equalities(b)):
            return left + right
    return []


def _hold_only_at_start(tests: list[tuple[Expr, Expr]], nest: list[For], footprints: Footprints) -> bool:
    """Whether all tests hold in the first iteration of the whole nest, and in no other."""
    facts, iterations = footprints.facts, footprints.iterations
    progress = {facts.variable(loop.var).latest: loop for loop in nest}
    untested = {loop for loop in nest if iterations[loop.var].count.value != 1}
    for a, b in tests:
        with facts.at(iterations[nest[0].var].place):
            difference = facts.linear(a) - facts.linear(b)
        steps = {progress[atom]: step for atom, step in difference.terms.items() if atom in progress}
        travelled = [(facts.variable(loop.var) - iterations[loop.var].start) * step for loop, step in steps.items()]
        if difference != sum(travelled, Linear.of(0)) or len({step > 0 for step in steps.values()}) > 1:
            return False
        untested -= steps.keys()
    return not untested
