"""Split a loop where a condition in it changes, so that the bulk of it runs untested [pass-partition-loops]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.integers.boundaries import Boundary, boundaries
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.linear import Linear
from bufir.analysis.integers.spelling import express
from bufir.analysis.memory.effects import effects
from bufir.analysis.size import LevelledMutator, depth, size
from bufir.ir import Expr, For, Function, Seq, Stmt, instantiate
from bufir.ir.build import all_of, const
from bufir.passes.manager import function_pass
from bufir.passes.scalar.simplify import Simplifier

MAX_LOOP_SIZE = 1024
"""Nodes in a loop that may be copied."""
MAX_COPIES = 12
"""That one nest of loops may gain."""
MAX_SHORT_TRIPS = 64
"""A loop this short is best left with constant bounds, for the vectorizer and the C compiler to unroll."""


@function_pass
def partition_loops(function: Function) -> Function:
    return _Partitioner().visit_function(function)


def can_split(loop: For) -> bool:
    """A `break` would leave only one piece, and each piece evaluates the bounds anew."""
    return not (effects(loop.body).breaks or effects(loop.start).reads or effects(loop.stop).reads)


class _Partitioner(FactMutator, LevelledMutator):
    copies_left: int | None = None
    """None outside a nest that is being partitioned."""

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        if self.copies_left is not None:
            return self.partition(node)
        if size(node, MAX_LOOP_SIZE) > MAX_LOOP_SIZE:
            return super().visit_for(node)
        self.copies_left = MAX_COPIES
        new = self.partition(node)
        self.copies_left = None
        return new

    def partition(self, loop: For) -> Stmt:
        found = boundaries(loop, self.facts) if self.copies_left else []
        if not any(each.factor for each in found) or not can_split(loop):
            return super().visit_for(loop)
        fixed = [each for each in found if not each.rest.terms]
        settle = self.version if (count := trips(loop)) is not None and count <= MAX_SHORT_TRIPS else self.split
        return self.split(loop, fixed) or settle(loop, found) or super().visit_for(loop)

    def split(self, loop: For, found: list[Boundary]) -> Stmt | None:
        """Two loops, which meet at the first boundary that may lie within this one."""
        start, stop = self.facts.linear(loop.start), self.facts.linear(loop.stop)
        for boundary in found:
            point = boundary.turning_point(self.facts)
            if point is None or self.facts.is_nonnegative(start - point) or self.facts.is_nonnegative(point - stop):
                continue
            cut = express(point, loop.var.dtype, self.facts)
            if cut is None or not self.has_room(1 + max(depth(cut), depth(loop))):
                continue
            head, tail = replace(loop, stop=ir.Min(loop.stop, cut)), replace(loop, start=ir.Max(loop.start, cut))
            self.spend_copy()
            # The side where the condition holds is the bulk of the work, so it has first call on the copies left.
            if boundary.factor > 0:
                later = self.settled(tail)
                return Seq((self.settled(head), later))
            return Seq((self.settled(head), self.settled(tail)))
        return None

    def version(self, loop: For, found: list[Boundary]) -> Stmt | None:
        """A test of whether the conditions hold throughout, a loop without them if so, and this loop if not."""
        iterations = self.facts.bounds(self.facts.variable(loop.var))
        tests = {}
        for boundary in [each for each in found if not each.is_equation]:
            margin = boundary.margin(iterations)
            if self.facts.decide_sign(ir.GE, margin) is None and (test := self.test_of(margin, boundary.dtype)):
                tests[margin] = test, boundary
        if not any(boundary.factor for _, boundary in tests.values()):
            return None
        guard = all_of([test for test, _ in tests.values()])
        if not self.has_room(1 + max(depth(guard), depth(loop))):
            return None
        self.spend_copy()
        self.level += 1
        with self.facts.assuming(guard):
            fast = self.settled(loop)
        with self.facts.assuming(guard, holds=False):
            # That one of several tests failed settles nothing.
            slow = self.settled(loop) if len(tests) == 1 else Seq((loop,))
        self.level -= 1
        return ir.If(guard, fast, slow, span=loop.span)

    def test_of(self, margin: Linear, dtype: ir.DType) -> Expr | None:
        """`margin >= 0`, with the constant on its own side, where it cannot cause an overflow."""
        margin = margin.reduced()
        terms = Linear(margin.terms)
        is_upper = margin.terms[margin.latest] < 0
        op, left, right = (ir.LT, -terms, margin.constant + 1) if is_upper else (ir.GE, terms, -margin.constant)
        value = express(left, dtype, self.facts)
        return op(value, const(right, dtype)) if value and dtype.min_int <= right <= dtype.max_int else None

    def settled(self, loop: For) -> Seq:
        """A copy of `loop` less the conditions that the facts now decide, partitioned in its turn."""
        self.level -= 1  # the copy takes the loop's place
        new = self.visit_seq(Simplifier(self.facts).visit_seq(instantiate(loop, {})))
        self.level += 1
        return new

    def spend_copy(self) -> None:
        assert self.copies_left
        self.copies_left -= 1
