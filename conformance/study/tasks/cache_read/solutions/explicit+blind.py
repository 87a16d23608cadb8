from arm_explicit_blind import BufferLoad, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated


def cache_read(body: Stmt, buffer: Buffer, cache: Buffer) -> Stmt:
    class Redirector(Mutator):
        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            node = node.mutate_children(self)
            return updated(node, buffer=cache) if node.buffer is buffer else node

    return Redirector().visit_stmt(body)
