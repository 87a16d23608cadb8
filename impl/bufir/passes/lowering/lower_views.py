"""Turn each view into a shifted handle and a buffer declared on it [pass-lower-views]."""

from bufir.ir import HANDLE, INT32, INT64, Bind, Call, DeclBuffer, Function, Mutator, Seq, Stmt, View
from bufir.ir.build import cast
from bufir.ir.walk import statements
from bufir.passes.manager import function_pass


@function_pass
def lower_views(function: Function) -> Function:
    if any(isinstance(stmt, View) for stmt in statements(function.body)):
        return _ViewLowerer().visit_function(function)
    return function


class _ViewLowerer(Mutator):
    def visit_view(self, node: View) -> Stmt:
        # The shift moves the handle and not `elem_offset`, so a callee that is given `data` sees it too.
        shift = node.byte_shift if node.byte_shift.dtype is INT32 else cast(node.byte_shift, INT64)
        start = Call("handle_add_byte_offset", (node.source.data, shift), dtype=HANDLE, span=node.span)
        return Seq((Bind(node.buffer.data, start, span=node.span), DeclBuffer(node.buffer, span=node.span)))
