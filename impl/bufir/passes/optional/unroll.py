"""Write out the iterations of `T.unroll` loops [pass-unroll]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.memory.effects import effects
from bufir.analysis.size import size
from bufir.ir import For, Function, Stmt, instantiate
from bufir.ir.build import add, const
from bufir.ir.walk import statements
from bufir.passes.manager import function_pass
from bufir.passes.promises import may_drop_stores

MAX_UNROLLED_SIZE = 8192
"""Nodes that one nest of loops may become."""


@function_pass
@may_drop_stores
def unroll(function: Function) -> Function:
    if any(isinstance(stmt, For) and stmt.kind is ir.LoopKind.UNROLLED for stmt in statements(function.body)):
        return _Unroller().visit_function(function)
    return function


class _Unroller(FactMutator):
    """Works from the outside in, since an inner loop's extent may follow from the outer variable."""

    growth: int | None = None
    """How many times larger the code being visited may still become; None outside an unrolled loop."""

    def visit_for(self, node: For) -> Stmt:
        trips = (self.facts.linear(node.stop) - self.facts.linear(node.start)).value
        if node.kind is not ir.LoopKind.UNROLLED or trips is None:
            return super().visit_for(node)
        if trips <= 0:
            return ir.EMPTY
        growth = self.growth or MAX_UNROLLED_SIZE // size(node.body, MAX_UNROLLED_SIZE)
        if trips > min(growth, node.var.dtype.max_int) or effects(node.body).breaks or effects(node.body).continues:
            return super().visit_for(node)
        outer, self.growth = self.growth, growth // trips
        unrolled = self.visit_seq(self.iterations(node, trips))
        self.growth = outer
        return unrolled

    def iterations(self, loop: For, trips: int) -> ir.Seq:
        dtype, start = loop.var.dtype, self.facts.linear(loop.start).value
        first = loop.start if start is None else const(start, dtype)
        stmts: list[Stmt] = []
        for trip in range(trips):
            value = add(first, const(trip, dtype))
            if not isinstance(value, (ir.IntImm, ir.Var)):
                stmts.append(ir.Bind(var := replace(loop.var), value, span=loop.span))
                value = var
            first = first if trip else value  # evaluated once
            stmts.append(instantiate(loop.body, {loop.var: value}))
        return ir.Seq(tuple(stmts), span=loop.span)
