"""Turn a loop whose variable is taken apart by `//` and `%` into a nest again [pass-split-fused-loops]."""

from dataclasses import replace
from functools import reduce

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.folding import DIVISIONS
from bufir.analysis.memory.nests import NEAR, NestMutator, each_loop, has_loops
from bufir.ir import Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.ir.walk import subexpressions
from bufir.passes.manager import function_pass

MIN_PERIODIC = 32
MAX_LANES = 64
_FLOORED = (ir.FloorDiv, ir.FloorMod)
"""A loop from 0 has no negative values, on which the two roundings would differ."""


@function_pass
def split_fused_loops(function: Function) -> Function:
    """The iterations keep their order. `simplify` then removes the divisions."""
    return _Splitter(function).visit_function(function)


class _Splitter(NestMutator):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.facts = Facts()
        self.facts.enter_function(function)

    def rewritten(self, node: For) -> Stmt | None:
        if nest := self.by_factors(node):
            return self.visit_nest(nest)
        radices = _radices(node)
        if not radices and (end := _whole_periods(node)):
            return Seq((self.visit_nest(replace(node, stop=end)), ir.instantiate(replace(node, start=end), {})))
        if not radices:
            return None
        dtype, name = node.var.dtype, node.var.name
        digits = [Var(f"{name}_{place}", dtype=dtype) for place in range(len(radices))]
        value: ir.Expr = digits[0]
        for digit, radix in zip(digits[1:], radices[1:], strict=True):
            value = ir.Add(ir.Mul(value, IntImm(radix, dtype=dtype)), digit)
        body = Seq((ir.Bind(node.var, value), each_loop(node.body, self.rewritten)))
        for digit, radix in reversed(list(zip(digits, radices, strict=True))):
            kind = LoopKind.SERIAL if node.kind is LoopKind.VECTORIZED and digit is not digits[-1] else node.kind
            body = Seq((replace(node, var=digit, stop=IntImm(radix, dtype=dtype), body=body, kind=kind),))
        return body

    def by_factors(self, loop: For) -> For | None:
        """Two loops for one whose extent is a product of sizes, if it is divided by the last few of them."""
        factors, var = _factors(loop.stop), loop.var
        if len(factors) < 2 or not is_const(loop.start, 0) or loop.kind is LoopKind.VECTORIZED or var.dtype.wraps:
            return None
        if not fits_layout(loop.stop) or not all(self.facts.is_nonnegative(self.facts.linear(e)) for e in factors):
            return None
        divisors = [each.b for each in subexpressions(loop.body) if isinstance(each, _FLOORED) and each.a is var]
        if isinstance(factors[-1], IntImm) and any(_is_product(each, factors[:-1]) for each in divisors):
            factors = [factors[-1], *factors[:-1]]  # TVM writes a constant last
        cuts = [at for at in range(1, len(factors)) if any(_is_product(each, factors[at:]) for each in divisors)]
        if not cuts:
            return None
        above, below = factors[: cuts[0]], factors[cuts[0] :]
        high, low = (Var(f"{var.name}_{place}", dtype=var.dtype) for place in range(2))
        body = _Quotients(var, high, low, below).visit_seq(loop.body)
        inner = replace(loop, var=low, stop=reduce(ir.Mul, below), body=body)
        return replace(loop, var=high, stop=reduce(ir.Mul, above), body=Seq((inner,)))


class _Quotients(ir.Mutator):
    """Writes `var` as `high` times the product of `factors`, plus `low`."""

    def __init__(self, var: Var, high: Var, low: Var, factors: list[Expr]) -> None:
        super().__init__()
        self.var, self.high, self.low, self.factors = var, high, low, factors
        self.variables[var] = ir.Add(ir.Mul(high, reduce(ir.Mul, factors)), low)

    def visit_binary(self, node: ir.Binary) -> Expr:
        if isinstance(node, _FLOORED) and node.a is self.var:
            if _is_product(node.b, self.factors):
                return self.high if isinstance(node, ir.FloorDiv) else self.low
            divides = any(_is_product(node.b, self.factors[at:]) for at in range(1, len(self.factors)))
            if divides and isinstance(node, ir.FloorMod):
                return ir.FloorMod(self.low, node.b)
        return super().visit_binary(node)


def _factors(product: Expr) -> list[Expr]:
    """In the order in which they are multiplied, so that no part of a later product overflows sooner."""
    return [*_factors(product.a), product.b] if isinstance(product, ir.Mul) else [product]


def _is_product(value: Expr, factors: list[Expr]) -> bool:
    rest = _factors(value)
    for factor in factors:
        same = next((each for each in rest if ir.structural_equal(each, factor)), None)
        if same is None:
            return False
        rest.remove(same)
    return not rest


def _is_one_vector(loop: For) -> bool:
    """TVM lowers a vector that has a guard to a serial loop."""
    is_guarded = [type(each) for each in loop.body.stmts] == [ir.If] and not has_loops(loop.body)
    return (loop.kind is LoopKind.VECTORIZED or is_guarded) and (trips(loop) or 0) <= MAX_LANES


def _radices(loop: For) -> list[int]:
    """The extents of the loops that were fused, outermost first, or nothing."""
    count = trips(loop)
    if not count or not is_const(loop.start, 0):
        return []
    cuts = {cut for each in subexpressions(loop.body) if (cut := _cut(each, loop.var))}
    if _is_one_vector(loop) and min(cuts, default=0) <= NEAR:
        return []
    radices = []
    for cut in sorted(cuts, reverse=True):
        if 1 < cut < count and count % cut == 0:
            radices.append(count // cut)
            count = cut
    return [*radices, count] if radices else []


def _whole_periods(loop: For) -> IntImm | None:
    """Where the last whole period ends, in a long innermost loop that has a short one, as `var % 2` gives it."""
    count = trips(loop) or 0
    if count < MIN_PERIODIC or not is_const(loop.start, 0) or _is_one_vector(loop) or has_loops(loop.body):
        return None
    match [*{cut for each in subexpressions(loop.body) if (cut := _cut(each, loop.var))}]:
        case [period] if 1 < period <= NEAR and count % period:
            return IntImm(count - count % period, dtype=loop.var.dtype)
    return None


def _cut(expr: ir.Expr, var: Var) -> int | None:
    """The place value at which `expr` cuts a digit out of `var`, as 12 in `var // 4 % 3` and in `var % 60 // 12`."""
    if not isinstance(expr, DIVISIONS) or not isinstance(expr.b, IntImm):
        return None
    scale, operand = expr.b.value, expr.a
    while isinstance(operand, DIVISIONS) and isinstance(operand.b, IntImm):
        scale *= operand.b.value if isinstance(operand, (ir.FloorDiv, ir.Div)) else 1
        operand = operand.a
    return scale if operand is var else None
