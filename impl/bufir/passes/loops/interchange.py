"""Make the loop that walks memory most closely the innermost of its nest [pass-interchange]."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from bufir import ir
from bufir.analysis.integers.speculation import can_speculate
from bufir.analysis.memory.dependence import Dependence, Dependences
from bufir.analysis.memory.locality import best_innermost
from bufir.analysis.undefined import undefined_vars
from bufir.ir import EMPTY, Bind, Expr, For, Function, LoopKind, Seq, Stmt
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements
from bufir.passes.loops.peeling import peel_init
from bufir.passes.manager import function_pass

MAX_NEST = 32
"""Loops that one may pass on its way in."""
MAX_LETS = 32
"""Lets that may be copied into each piece of a loop."""


@function_pass
def interchange(function: Function) -> Function:
    if any(isinstance(stmt, For) and _inner_loops(stmt) for stmt in statements(function.body)):
        return _Interchanger(function).visit_function(function)
    return function


def _inner_loops(loop: For) -> list[For]:
    return [stmt for stmt in loop.body.stmts if isinstance(stmt, For)]


def _paths(loop: For) -> Iterator[tuple[For, ...]]:
    """From `loop` to each innermost loop that it reaches through loops alone, cut short past `MAX_NEST`."""
    pending: list[tuple[For, ...]] = [(loop,)]
    while pending:
        path = pending.pop()
        inner = _inner_loops(path[-1]) if len(path) <= MAX_NEST else []
        pending += [(*path, each) for each in inner]
        if not inner:
            yield path


def _keeps_its_order(dependence: Dependence, path: list[For]) -> bool:
    """Whether the same end of a dependence comes first when the outermost loop of a perfect nest is the innermost."""
    outer, *inner = [dependence.distances.get(loop.var) for loop in path]
    deciding = next((distance for distance in inner if distance != 0), 0)
    return deciding == 0 or (outer is not None and deciding is not None and outer * deciding > 0)


class _Interchanger(ir.Mutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.dependences = Dependences(function)
        self.footprints = self.dependences.footprints

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        if node.kind is LoopKind.SERIAL and _inner_loops(node):
            paths = list(_paths(node))
            if all(self.pays(path) for path in paths) and self.can_sink(node, paths):
                return self.sunk(node, node.body, (), may_peel=self.dependences.is_independent(node))
        return super().visit_for(node)

    def pays(self, path: tuple[For, ...]) -> bool:
        is_scheduled = any(loop.kind in (LoopKind.PARALLEL, LoopKind.VECTORIZED) for loop in path)
        return len(path) <= MAX_NEST and not is_scheduled and best_innermost(path, self.footprints) is path[0]

    def can_sink(self, loop: For, paths: list[tuple[For, ...]]) -> bool:
        nest = dict.fromkeys([each for path in paths for each in path])
        passed = [stmt for each in nest if _inner_loops(each) for stmt in each.body.stmts]
        return (
            all(self.dependences.effects[each.body].falls_through for each in nest)
            and all(map(_can_part, passed))
            and sum(isinstance(stmt, Bind) for stmt in passed) <= MAX_LETS
            and all(self.has_movable_bounds(each, loop) for each in nest)
            and self.dependences_allow(loop, paths)
        )

    def has_movable_bounds(self, each: For, loop: For) -> bool:
        """An inner loop's bounds are now evaluated outside `loop`, even if that has no iterations."""
        varies, facts = self.footprints.defined_in(loop), self.footprints.facts
        iterations, bounds = self.footprints.iterations[loop.var], (each.start, each.stop)
        if not all(fits_layout(bound) and not any(map(varies, undefined_vars(bound))) for bound in bounds):
            return False
        with facts.at(iterations.place):
            runs = each is loop or facts.is_nonnegative(iterations.count - 1)
            return runs or all(can_speculate(bound, facts) for bound in bounds)

    def dependences_allow(self, loop: For, paths: list[tuple[For, ...]]) -> bool:
        path = paths[0]
        if any(len(each.body.stmts) > 1 for each in path[:-1]):
            return self.dependences.is_independent(loop)
        repeating = [each for each in path if self.footprints.iterations[each.var].count.value != 1]
        return all(_keeps_its_order(dependence, repeating) for dependence in self.dependences.carried(loop))

    def sunk(self, loop: For, body: Seq, lets: tuple[Stmt, ...], may_peel: bool) -> Seq:
        """`body`, with a copy of `loop` round each run of statements that are not loops."""
        pieces: list[Stmt] = []
        run = list(lets)
        for stmt in body.stmts:
            if isinstance(stmt, For):
                init, inner = peel_init(stmt, self.footprints) if may_peel else (EMPTY, stmt)
                pieces += _looped(loop, [*run, *init.stmts])
                pieces.append(replace(inner, body=self.sunk(loop, inner.body, lets, may_peel)))
                run = list(lets)
            else:
                run.append(stmt)
                lets += (stmt,) if isinstance(stmt, Bind) else ()
        return Seq((*pieces, *_looped(loop, run)))


def _looped(loop: For, stmts: list[Stmt]) -> list[Stmt]:
    is_idle = all(isinstance(stmt, Bind) for stmt in stmts)
    return [] if is_idle else [ir.instantiate(replace(loop, body=Seq(tuple(stmts))), {})]


def _can_part(stmt: Stmt) -> bool:
    """Whether the statements after `stmt` can go to a loop of their own. A let that reads no memory goes with them."""
    if isinstance(stmt, Bind):
        return fits_layout(stmt.value)
    return not isinstance(stmt, (ir.AllocBuffer, ir.DeclBuffer)) and not ir.is_extension(stmt)
