"""Lowering scales the shift by the size of the view's element."""

from pytest import MonkeyPatch

from bufir import ir
from bufir.passes import PASSES, function_pass
from bufir.passes.lowering.lower_views import lower_views


class ScaleShifts(ir.Mutator):
    def visit_view(self, node: ir.View) -> ir.Stmt:
        size = ir.IntImm(node.buffer.dtype.size, dtype=node.byte_shift.dtype)
        return ir.updated(node, byte_shift=ir.Mul(node.byte_shift, size))


def install(patch: MonkeyPatch) -> None:
    scale = function_pass(lambda function: ScaleShifts().visit_function(function))
    PASSES.register("lower-views", lambda module: lower_views(scale(module)))
