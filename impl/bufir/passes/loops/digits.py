"""Where two loop variables are only used together, as the digits of one number."""

from collections import Counter
from functools import reduce

from bufir import ir
from bufir.ir import Expr, IntImm, Seq, Var
from bufir.ir.build import add, const, mul
from bufir.ir.walk import variables


def with_joined_digits(body: Seq, outer: Var, width: int, inner: Var, whole: Var, counters: set[Var]) -> Seq | None:
    """`body` with `whole` for `outer * width + inner`, if it uses the two so and in no other way."""
    new = _DigitJoiner(outer, width, inner, whole, counters).visit_seq(body)
    return None if new is body or variables(new) & {outer, inner} or outer not in variables(body) else new


class _DigitJoiner(ir.Mutator):
    def __init__(self, outer: Var, width: int, inner: Var, whole: Var, counters: set[Var]) -> None:
        super().__init__()
        self.parts = outer, width, inner
        self.whole = whole
        self.counters = counters
        """Variables that are never negative."""

    def visit_binary(self, node: ir.Binary) -> Expr:
        match node:
            case ir.Add(ir.Mul(outer, IntImm(width)), inner) if (outer, width, inner) == self.parts:
                return self.whole
            case ir.Add(ir.Add(rest, ir.Mul(outer, IntImm(width))), inner) if (outer, width, inner) == self.parts:
                return ir.Add(self.visit_expr(rest), self.whole)
            case ir.FloorMod(inner, IntImm(period)) if inner is self.parts[2] and period and not self.parts[1] % period:
                return ir.FloorMod(self.whole, node.b)  # as `simplify` leaves a remainder of the whole
        return self.regrouped(node) or super().visit_binary(node)

    def regrouped(self, node: Expr) -> Expr | None:
        """A sum such as `o * 64 + k + i * 4`. No term is negative, so no order of them overflows sooner."""
        outer, width, inner = self.parts
        factors = self.factors(node)
        if not factors or inner not in factors or factors.pop(outer, 0) != factors[inner] * width:
            return None
        if max(factors.values()) > node.dtype.max_int:
            return None
        terms = [
            const(factor, node.dtype)
            if var is None
            else mul(self.whole if var is inner else var, const(factor, var.dtype))
            for var, factor in factors.items()
        ]
        return reduce(add, terms)

    def factors(self, node: Expr) -> Counter[Var | None] | None:
        match node:
            case Var() if node in self.counters and not node.dtype.wraps:
                return Counter({node: 1})
            case IntImm(value) if value >= 0:
                return Counter({None: value})
            case ir.Add(a, b) if (left := self.factors(a)) and (right := self.factors(b)):
                return left + right
            case ir.Mul(a, IntImm(scale)) if scale > 0 and (left := self.factors(a)):
                return Counter({var: factor * scale for var, factor in left.items()})
        return None
