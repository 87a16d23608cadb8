"""Write out the iterations of `T.unroll` loops [pass-unroll]."""

from bufir import ir
from bufir.analysis.effects import effects
from bufir.analysis.informed import InformedMutator
from bufir.analysis.size import size
from bufir.ir import Expr, For, Function, Stmt, instantiate
from bufir.ir.build import add, const
from bufir.ir.walk import statements
from bufir.passes.manager import function_pass

MAX_UNROLLED_SIZE = 8192
"""Nodes that one nest of loops may become."""


@function_pass
def unroll(function: Function) -> Function:
    if any(isinstance(stmt, For) and stmt.kind is ir.LoopKind.UNROLLED for stmt in statements(function.body)):
        return _Unroller().visit_function(function)
    return function


class _Unroller(InformedMutator):
    """Works from the outside in, since an inner loop's extent may follow from the outer variable."""

    room = MAX_UNROLLED_SIZE

    def trip_count(self, loop: For) -> int | None:
        """How many copies of the body there would be, if the loop can be unrolled."""
        trips = (self.facts.linear(loop.stop) - self.facts.linear(loop.start)).value
        if loop.kind is not ir.LoopKind.UNROLLED or trips is None:
            return None
        if trips <= 0:
            return 0
        if trips > loop.var.dtype.max_int or trips * size(loop.body, self.room) > self.room:
            return None
        body = effects(loop.body)
        return None if body.breaks or body.continues else trips

    def visit_for(self, node: For) -> Stmt:
        trips = self.trip_count(node)
        if trips is None:
            return super().visit_for(node)
        stmts: list[Stmt] = []
        if isinstance(node.start, ir.Var) or self.facts.linear(node.start).value is not None:
            first = node.start
        else:
            first = node.var
            stmts.append(ir.Bind(node.var, node.start, span=node.span))
        for trip in range(trips):
            stmts.append(self.iteration(node, first, trip))
        room, self.room = self.room, self.room // max(trips, 1)
        unrolled = self.visit_seq(ir.Seq(tuple(stmts), span=node.span))
        self.room = room
        return unrolled

    def iteration(self, loop: For, first: Expr, trip: int) -> ir.Seq:
        dtype, start = loop.var.dtype, self.facts.linear(loop.start).value
        value = add(first, const(trip, dtype)) if start is None else const(start + trip, dtype)
        if isinstance(value, (ir.IntImm, ir.Var)):
            return instantiate(loop.body, {loop.var: value})
        var = ir.Var(loop.var.name, dtype=dtype, span=loop.var.span)
        return ir.Seq((ir.Bind(var, value, span=loop.span), instantiate(loop.body, {loop.var: var})))
