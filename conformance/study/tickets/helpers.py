"""Put at the end of each reference solution, and never shown to an author."""

from arm_explicit_util import BufferStore, Visitor

from bufir.ir import Buffer, Stmt


class Stores(Visitor):
    def __init__(self, *stmts: Stmt) -> None:
        self.found: list[BufferStore] = []
        for stmt in stmts:
            self.visit_stmt(stmt)

    def visit_buffer_store(self, node: BufferStore) -> None:
        self.found.append(node)


def written(*stmts: Stmt) -> set[Buffer]:
    return {store.buffer for store in Stores(*stmts).found}
