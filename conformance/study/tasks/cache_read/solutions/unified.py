from arm_unified import AccessLoad, Mutator, updated

from bufir.ir import Buffer, Expr, Stmt


def cache_read(body: Stmt, buffer: Buffer, cache: Buffer) -> Stmt:
    class Redirector(Mutator):
        def visit_access_load(self, node: AccessLoad) -> Expr:
            node = node.mutate_children(self)
            return updated(node, buffer=cache) if node.buffer is buffer else node

    return Redirector().visit_stmt(body)
