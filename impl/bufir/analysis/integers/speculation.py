"""Whether an expression may be evaluated where the program did not evaluate it."""

from collections.abc import Callable

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.folding import DIVISIONS, SHIFTS
from bufir.analysis.integers.linear import Interval
from bufir.ir import Expr
from bufir.ir.intrinsics import EVERYWHERE


def can_speculate(expr: Expr, facts: Facts, can_load: Callable[[ir.Load], bool] = lambda load: False) -> bool:
    """Whether `expr` is defined wherever `facts` hold. `can_load` vouches for the memory that a load reads."""
    check = _Check(facts, can_load)
    check.visit_expr(expr)
    return check.is_safe


def cannot_fail(expr: Expr, facts: Facts) -> bool:
    """Whether the operator at the top of `expr` is defined, given that its operands are. A load may always fail."""
    dtype = expr.dtype
    may_overflow = dtype.is_integer and not dtype.wraps
    match expr:
        case ir.Add(a, b) | ir.Sub(a, b) | ir.Mul(a, b) if may_overflow:
            exact = facts.apply(type(expr), facts.linear(a), facts.linear(b), dtype)
            if isinstance(exact, Interval):
                return exact.within(Interval.of(dtype))
            return exact is not None and facts.fits(exact, dtype)
        case ir.Binary(a, b) if isinstance(expr, DIVISIONS) and dtype.is_integer:
            divisor = facts.linear(b)
            if may_overflow and isinstance(expr, (ir.Div, ir.FloorDiv)) and not facts.is_nonzero(divisor + 1):
                return facts.is_nonzero(divisor) and facts.bounds(a).low > dtype.min_int
            return facts.is_nonzero(divisor)
        case ir.Binary(_, count) if isinstance(expr, SHIFTS):
            return facts.bounds(count).within(Interval(0, dtype.bits - 1))
        case ir.Ramp(base, stride, lanes) if may_overflow:
            span = facts.linear(stride) * (lanes - 1)
            return facts.fits(span, dtype) and facts.fits(facts.linear(base) + span, dtype)
        case ir.Call(args=args):
            safe = expr.intrinsic.defined_on((*args, expr)[0].dtype.scalar)
            if safe is None or safe == EVERYWHERE:
                return safe is not None
            return args[0].dtype.is_integer and safe[0] <= (known := facts.bounds(args[0])).low <= known.high <= safe[1]
        case ir.Cast(value):
            return not (value.dtype.is_float and dtype.is_integer)
        case ir.Reinterpret(value):
            return not value.dtype.is_float  # the bits of a NaN are unspecified
        case ir.Load():
            return False
    return not ir.is_extension(expr)


class _Check(FactMutator):
    def __init__(self, facts: Facts, can_load: Callable[[ir.Load], bool]) -> None:
        super().__init__(facts)
        self.can_load = can_load
        self.is_safe = True

    def visit_expr(self, node: Expr) -> Expr:
        if self.is_safe:
            super().visit_expr(node)
        if self.is_safe:
            self.is_safe = self.can_load(node) if isinstance(node, ir.Load) else cannot_fail(node, self.facts)
        return node
