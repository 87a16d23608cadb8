"""Lowering scales the shift by the size of the view's element."""

from pytest import MonkeyPatch

from bufir import ir
from bufir.extensions.views import View, lower_views
from bufir.passes import PASSES, function_pass


class ScaleShifts(ir.Mutator):
    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if not isinstance(node, View):
            return super().visit_extension_stmt(node)
        size = ir.IntImm(node.buffer.dtype.size, dtype=node.byte_shift.dtype)
        return ir.updated(node, byte_shift=ir.Mul(node.byte_shift, size))


def install(patch: MonkeyPatch) -> None:
    scale = function_pass(lambda function: ScaleShifts().visit_function(function))
    PASSES.register("lower-views", lambda module: lower_views(scale(module)))
