"""Make a reduction's loops the innermost of their nest, with its `init` ahead of them [pass-sink-reductions].

This is the form that `jam-loops` starts from.
"""

from dataclasses import replace
from math import inf, prod

from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    LONG_ROW,
    MIN_SHARED,
    NEAR,
    SHORT_REDUCTION,
    NestMutator,
    accumulations,
    has_loops,
    is_rectangular,
    nested,
    perfect_nest,
    shares_a_load,
    widest_stride,
)
from bufir.ir import For, Function, LoopKind, Seq, Stmt
from bufir.passes.loops.peeling import peel_init
from bufir.passes.manager import function_pass


@function_pass
def sink_reductions(function: Function) -> Function:
    if not has_loops(function.body):
        return function
    sinker = _Sinker(function)
    sunk = sinker.visit_function(function)
    peeler = _Peeler(sunk)
    if sunk is function:
        peeler.dependences = sinker.dependences
    return peeler.visit_function(sunk)


class _Reductions(NestMutator):
    """Hands `rewrite` each outermost reduction loop whose perfect nest can be entered at any of its loops."""

    def rewrite(self, nest: list[For]) -> Stmt | None:
        raise NotImplementedError

    def rewritten(self, loop: For) -> Stmt | None:
        nest = perfect_nest(loop)
        return self.rewrite(nest) if accumulations(loop) and is_rectangular(nest, self.dependences.footprints) else None


class _Sinker(_Reductions):
    def rewrite(self, nest: list[For]) -> Stmt | None:
        reducing = [loop for loop in nest if accumulations(loop)]
        spatial = [loop for loop in nest if loop not in reducing]
        body = nest[-1].body
        if not spatial or has_loops(body):
            return None
        # Adding one row to another is best left alone: it streams through memory. But threads need strips.
        last = spatial[-1].var
        is_long = (trips(spatial[-1]) or LONG_ROW) >= LONG_ROW
        streams = nest[-1].var is last and widest_stride(body, last) <= NEAR and not shares_a_load(body, last)
        steps = prod([trips(each) or inf for each in reducing])
        is_short = steps <= SHORT_REDUCTION and len(accumulations(nest[0])) == 1
        if is_long and streams and not is_short and prod([trips(each) or 0 for each in nest]) < MIN_SHARED:
            return None
        if not all(map(self.dependences.is_independent, spatial)) or not all(
            dependence.distances.get(loop.var) == 0
            for passed in reducing
            for dependence in self.dependences.carried(passed)
            for loop in spatial
            if nest.index(loop) > nest.index(passed)
        ):
            return None
        outer = [
            replace(loop, kind=LoopKind.SERIAL) if loop.kind is not LoopKind.PARALLEL else loop for loop in spatial
        ]
        return nested([*outer, *reducing], body)


class _Peeler(_Reductions):
    def rewrite(self, nest: list[For]) -> Stmt | None:
        init, rest = peel_init(nest[0], self.dependences.footprints)
        return None if rest is nest[0] else Seq((init, rest))
