"""`int32` arithmetic wraps, where today it is undefined on overflow. `int64` stays as it is."""

from bufir import Extension, codes, ir, seams
from bufir.ir.build import const
from irtrial import seams as harness

EXTENSION = Extension("wrapping-int32")


@EXTENSION.provides(harness.OUTCOMES, codes.INTEGER_OVERFLOW)
def outcome(domain, dtype, exact):
    if dtype is not ir.INT32:
        domain.require(domain.fits(dtype, exact), codes.INTEGER_OVERFLOW, "{} does not fit {}", exact, dtype)
    return domain.wrap(dtype, exact)


EXTENSION.provide(ir.WRAPPING, ir.INT32, True)


@EXTENSION.provides(seams.LOWERING, ir.Div, ir.FloorDiv)
def divide(node, encoding):
    """The least value divided by -1 wraps to itself, and a processor traps on it."""
    if node.dtype.scalar is not ir.INT32 or (isinstance(node.b, ir.IntImm) and node.b.value != -1):
        return node
    a, b = ir.Var("a", dtype=node.dtype), ir.Var("b", dtype=node.dtype)
    negated = ir.IfThenElse(ir.EQ(b, const(-1, b.dtype)), ir.Sub(const(0, a.dtype), a), type(node)(a, b))
    return ir.Let(a, node.a, ir.Let(b, node.b, negated))
