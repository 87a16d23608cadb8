"""The oracle and the C wrap, and the passes are not told."""

from extension import divide, outcome

from bufir import Extension, codes, ir, seams
from irtrial import seams as harness

EXTENSION = Extension("only-in-c")
EXTENSION.provide(harness.OUTCOMES, codes.INTEGER_OVERFLOW, outcome)
EXTENSION.provides(seams.LOWERING, ir.Div, ir.FloorDiv)(divide)


@EXTENSION.provides(seams.LOWERING, ir.Add, ir.Sub, ir.Mul)
def through_unsigned(node, encoding):
    if node.dtype.scalar is not ir.INT32:
        return node
    unsigned = ir.UINT32.with_lanes(node.dtype.lanes)
    return ir.Cast(type(node)(ir.Cast(node.a, dtype=unsigned), ir.Cast(node.b, dtype=unsigned)), dtype=node.dtype)
