"""A view is lowered to a declaration on its source's data, with an element offset."""

from pytest import MonkeyPatch

from bufir import ir
from bufir.passes import PASSES, function_pass


class LowerToOffsets(ir.Mutator):
    def visit_view(self, node: ir.View) -> ir.Stmt:
        source, shift = self.visit_buffer_use(node.source), self.visit_expr(node.byte_shift)
        offset = ir.Var("offset", dtype=shift.dtype)
        elements = ir.FloorDiv(shift, ir.IntImm(node.buffer.dtype.size, dtype=shift.dtype))
        alias = self.buffers[node.buffer] = ir.updated(node.buffer, data=source.data, elem_offset=offset)
        self.variables[node.buffer.data] = source.data
        return ir.Seq((ir.Bind(offset, elements), ir.DeclBuffer(alias)))


def install(patch: MonkeyPatch) -> None:
    PASSES.register("lower-views", function_pass(lambda function: LowerToOffsets().visit_function(function)))
