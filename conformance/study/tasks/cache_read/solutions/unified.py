from arm_unified import AccessLoad, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated


def cache_read(body: Stmt, buffer: Buffer, cache: Buffer) -> Stmt:
    class Redirector(Mutator):
        def visit_access_load(self, node: AccessLoad) -> Expr:
            node = node.mutate_children(self)
            return AccessLoad(updated(node.access, buffer=cache)) if node.access.buffer is buffer else node

    return Redirector().visit_stmt(body)
