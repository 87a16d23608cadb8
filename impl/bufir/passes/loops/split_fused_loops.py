"""Turn a loop whose variable is taken apart by `//` and `%` into a nest again [pass-split-fused-loops]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import NestMutator
from bufir.ir import For, Function, IntImm, LoopKind, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.walk import subexpressions
from bufir.passes.manager import function_pass


@function_pass
def split_fused_loops(function: Function) -> Function:
    """The iterations keep their order. `simplify` then removes the divisions."""
    return _Splitter().visit_function(function)


class _Splitter(NestMutator):
    def visit_nest(self, nest: For) -> Stmt:
        return _Digits().visit_stmt(nest)


class _Digits(ir.Mutator):
    def visit_for(self, node: For) -> Stmt:
        radices = _radices(node)
        if not radices:
            return super().visit_for(node)
        dtype, name = node.var.dtype, node.var.name
        digits = [Var(f"{name}_{place}", dtype=dtype) for place in range(len(radices))]
        value: ir.Expr = digits[0]
        for digit, radix in zip(digits[1:], radices[1:], strict=True):
            value = ir.Add(ir.Mul(value, IntImm(radix, dtype=dtype)), digit)
        body = Seq((ir.Bind(node.var, value), self.visit_seq(node.body)))
        for digit, radix in reversed(list(zip(digits, radices, strict=True))):
            body = Seq((replace(node, var=digit, stop=IntImm(radix, dtype=dtype), body=body),))
        return body


def _radices(loop: For) -> list[int]:
    """The extents of the loops that were fused, outermost first, or nothing."""
    count = trips(loop)
    if not count or not is_const(loop.start, 0) or loop.kind is LoopKind.VECTORIZED:
        return []
    cuts = {cut for each in subexpressions(loop.body) if (cut := _cut(each, loop.var))}
    radices = []
    for cut in sorted(cuts, reverse=True):
        if 1 < cut < count and count % cut == 0:
            radices.append(count // cut)
            count = cut
    return [*radices, count] if radices else []


def _cut(expr: ir.Expr, var: Var) -> int | None:
    """The place value at which `expr` cuts a digit out of `var`, as 12 in `var // 4 % 3` and in `var % 60 // 12`."""
    if not isinstance(expr, (ir.FloorDiv, ir.FloorMod)) or not isinstance(expr.b, IntImm):
        return None
    scale, operand = expr.b.value, expr.a
    while isinstance(operand, (ir.FloorDiv, ir.FloorMod)) and isinstance(operand.b, IntImm):
        scale *= operand.b.value if isinstance(operand, ir.FloorDiv) else 1
        operand = operand.a
    return scale if operand is var else None
