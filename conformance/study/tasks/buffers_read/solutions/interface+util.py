from arm_interface_util import BufferLoad, Visitor

from bufir.ir import Buffer, Expr


def buffers_read(expr: Expr, excluded: Buffer) -> set[Buffer]:
    found: set[Buffer] = set()

    class Extractor(Visitor):
        def visit_buffer_load(self, node: BufferLoad) -> None:
            node.visit_children(self)
            found.add(node.buffer)

    Extractor().visit_expr(expr)
    return found - {excluded}
