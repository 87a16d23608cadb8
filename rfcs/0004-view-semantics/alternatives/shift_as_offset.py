"""A view is a declaration on its source's data, with an element offset. A call gets the address of its start."""

from bufir import Extension, ir, seams
from bufir.passes import function_pass

EXTENSION = Extension("shift-as-offset")


class LowerToOffsets(ir.Mutator):
    def visit_extension_stmt(self, node):
        if not isinstance(node, ir.View):
            return super().visit_extension_stmt(node)
        source, shift = self.visit_buffer_use(node.source), self.visit_expr(node.byte_shift)
        size = ir.IntImm(node.buffer.dtype.size, dtype=ir.INT64)
        offset, start = ir.Var("offset", dtype=ir.INT64), ir.Var(node.buffer.name, dtype=ir.HANDLE)
        in_bytes = ir.Add(ir.Cast(source.elem_offset, dtype=ir.INT64), ir.Cast(shift, dtype=ir.INT64))
        shape = self.visit_exprs(node.buffer.shape)
        alias = self.buffers[node.buffer] = ir.updated(node.buffer, data=source.data, shape=shape, elem_offset=offset)
        # What `T.address_of(V[0])` is in this design. It stands wherever the program asks where the view starts.
        self.variables[node.buffer.data] = start
        address = ir.Call("handle_add_byte_offset", (source.data, ir.Mul(offset, size)), dtype=ir.HANDLE)
        return ir.Seq((ir.Bind(offset, ir.FloorDiv(in_bytes, size)), ir.Bind(start, address), ir.DeclBuffer(alias)))


EXTENSION.provide(seams.PASSES, "lower-views", function_pass(lambda each: LowerToOffsets().visit_function(each)))
