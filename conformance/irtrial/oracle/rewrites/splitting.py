"""Splitting a fused loop where its body takes the counter apart, so that addresses step evenly along every axis."""

from collections import defaultdict
from dataclasses import replace

from bufir import ir
from bufir.ir.build import add, const, is_const, mul
from bufir.ir.walk import statements
from irtrial.oracle.promises import Plan
from irtrial.oracle.promises.forms import Atom
from irtrial.oracle.rewrites import StatementMutator
from irtrial.oracle.rewrites.indices import Indices
from irtrial.seams import EXPANSIONS, MEANINGS

_SHORTEST = 64
_MOST_CUTS = 3


def with_loops_split(function: ir.Function, plan: Plan) -> ir.Function:
    """Iterations keep their order. A loop that `plan` leaves in doubt stays whole, and so does one with a jump."""
    loops = [each for each in statements(function.body) if type(each) is ir.For and _may_split(each, plan)]
    if not loops or MEANINGS.is_replaced(ir.For) or ir.For in EXPANSIONS:
        return function
    forms, periods = Indices(function.body, function).forms, defaultdict[Atom, set[int]](set)
    for base, low, high in [atom.digit for atom in forms.written if atom.digit]:
        divisors = [each.number for each in (low, high) if each and not each.sizes]
        for atom, factor in base.terms:
            periods[atom].update([each // factor for each in divisors if each % factor == 0])
    extents = {loop: _extents(loop, periods[atom]) for loop in loops for atom, _ in forms.of(loop.var).terms}
    return ir.updated(function, body=_Splitter(extents).visit_seq(function.body))


def _may_split(loop: ir.For, plan: Plan) -> bool:
    is_long = is_const(loop.start, 0) and isinstance(loop.stop, ir.IntImm) and loop.stop.value >= _SHORTEST
    return is_long and loop not in plan.races and not any(isinstance(each, ir.Break) for each in statements(loop))


def _extents(loop: ir.For, periods: set[int]) -> list[int]:
    """Outermost first. Their product is the loop's own."""
    assert isinstance(loop.stop, ir.IntImm)
    extents, rest = list[int](), loop.stop.value
    for period in sorted(periods, reverse=True):
        if 1 < period < rest and rest % period == 0:
            extents.append(rest // period)
            rest = period
    while len(extents) > _MOST_CUTS:
        extents[:2] = [extents[0] * extents[1]]
    return [*extents, rest]


class _Splitter(StatementMutator):
    def __init__(self, extents: dict[ir.For, list[int]]) -> None:
        super().__init__()
        self.extents = {loop: each for loop, each in extents.items() if len(each) > 1}

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        new = super().visit_stmt(node)
        if not (isinstance(node, ir.For) and isinstance(new, ir.For) and node in self.extents):
            return new
        parts = {replace(new.var): const(extent, new.var.dtype) for extent in self.extents[node]}
        whole = new.start
        for var, extent in parts.items():
            whole = add(mul(whole, extent), var)
        nest = ir.Seq((ir.Bind(new.var, whole), new.body))
        for var, extent in reversed(parts.items()):
            nest = ir.as_seq(replace(new, var=var, stop=extent, body=nest, kind=ir.LoopKind.SERIAL))
        return nest
