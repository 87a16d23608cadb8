"""Where, as a loop runs, the conditions in its body come to hold or cease to, and its indices reach an edge."""

from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.arithmetic import constraints_of
from bufir.analysis.integers.bounds import without_quotient
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import NEGATED, Facts
from bufir.analysis.integers.linear import Interval, Linear
from bufir.ir import Expr, For, Stmt, Var
from bufir.ir.walk import subexpressions

MAX_SPREAD = 1 << 16
"""If inner loops move a compared value by more than this, it is as good as unknown."""
MIN_PERIOD = 8
"""Of a remainder that is taken for the wrapping of a row."""


class Boundary(NamedTuple):
    """A comparison in a loop goes its usual way in any iteration `i` where `factor * i + rest >= 0`."""

    factor: int
    rest: Linear
    """The same in all iterations."""
    dtype: ir.DType
    is_equation: bool
    """Whether it is one half of an `==`, which holds in one iteration at most."""

    def turning_point(self, facts: Facts) -> Linear | None:
        """The first iteration on the far side."""
        if not self.factor:
            return None
        dividend = -self.rest + (self.factor - 1) if self.factor > 0 else self.rest - self.factor
        point = facts.apply(ir.FloorDiv, dividend, Linear.of(abs(self.factor)), self.dtype)
        return point if isinstance(point, Linear) else None

    def margin(self, iterations: Interval) -> Linear:
        """What is non-negative if the comparison goes its usual way in all these iterations."""
        return self.rest + min(self.factor * each for each in iterations)


def boundaries(loop: For, facts: Facts) -> list[Boundary]:
    """One or two for each undecided comparison of integers in `loop`: in a condition, or implied by an index."""
    finder = _Finder(facts)
    finder.visit_for(loop)
    counter = facts.variable(loop.var).latest
    found = []
    for form, dtype, is_equation in finder.constraints:
        for atom in form.terms:
            if loop.var in atom.variables and counter not in form.terms:
                form = without_quotient(form, atom) or form
                break
        rest = form.without(counter)
        varying, steady = rest.partition(lambda atom: not atom.variables.isdisjoint(finder.defined))
        low, high = facts.rough(varying)
        if high - low <= MAX_SPREAD:
            found.append(Boundary(form.terms.get(counter, 0), steady + low, dtype, is_equation))
    return found


class _Finder(FactMutator):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.defined: set[Var] = set()
        self.constraints: list[tuple[Linear, ir.DType, bool]] = []

    def visit_var_def(self, var: Var) -> Var:
        self.defined.add(var)
        return var

    def visit_stmt(self, node: Stmt) -> Stmt:
        match node:
            case ir.If(condition) | ir.Block(where=Expr() as condition):
                self.note(condition)
        return super().visit_stmt(node)

    def visit_conditional(self, node: ir.Conditional) -> Expr:
        self.note(node.condition)
        return super().visit_conditional(node)

    def visit_expr(self, node: Expr) -> Expr:
        if isinstance(node, ir.Load) and node.indices:
            for part in subexpressions(node.indices[-1]):
                if part.dtype.is_integer and part.dtype.lanes == 1:
                    self.note_edges(part)
        return super().visit_expr(node)

    def visit_region(self, node: ir.Region) -> ir.Region:
        return node

    def note(self, condition: Expr, usually: bool = True) -> None:
        """Usually each part of an `and` holds, as inside a padded image, and no part of an `or` does."""
        match condition:
            case ir.Call(args=(inner,), intrinsic=ir.Intrinsic(is_hint=True)) | ir.Not(inner):
                self.note(inner, usually)
            case ir.Logical(a, b):
                for part in (a, b):
                    self.note(part, isinstance(condition, ir.And))
            case ir.Compare(a, b) if a.dtype.is_integer and a.dtype.lanes == 1:
                difference = self.facts.linear(a) - self.facts.linear(b)
                if difference.is_opaque or self.facts.decide_sign(type(condition), difference) is not None:
                    return
                is_equation = isinstance(condition, (ir.EQ, ir.NE))
                op = ir.EQ if is_equation else type(condition) if usually else NEGATED[type(condition)]
                self.constraints += [(form, a.dtype, is_equation) for form in constraints_of(op, difference)]

    def note_edges(self, index: Expr) -> None:
        """Usually an index that is clamped to a row, or wraps round it once, lies within it."""
        match index:
            case ir.Min(a, b) | ir.Max(a, b):
                value, edge = (b, a) if isinstance(a, ir.IntImm) else (a, b)
                self.note(ir.LE(value, edge) if isinstance(index, ir.Min) else ir.GE(value, edge))
            case ir.FloorMod(value, ir.IntImm(period)) if period >= MIN_PERIOD:
                low, high = self.facts.bounds(value)
                turns = range(high // period * period, low, -period) if 2 * (high - low) < 3 * period else ()
                for turn in turns:
                    is_usually_past = low + high >= 2 * turn
                    self.note((ir.GE if is_usually_past else ir.LT)(value, ir.IntImm(turn, dtype=value.dtype)))
