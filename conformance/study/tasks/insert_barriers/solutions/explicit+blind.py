from arm_explicit_blind import BufferLoad, BufferStore, Visitor

from bufir.ir import Barrier, Buffer, Seq, Stmt


def insert_barriers(body: Seq) -> Seq:
    class Accesses(Visitor):
        def __init__(self, stmt: Stmt) -> None:
            self.reads: set[Buffer] = set()
            self.writes: set[Buffer] = set()
            self.visit_stmt(stmt)

        def visit_buffer_load(self, node: BufferLoad) -> None:
            node.visit_children(self)
            self.reads.add(node.buffer)

        def visit_buffer_store(self, node: BufferStore) -> None:
            node.visit_children(self)
            self.writes.add(node.buffer)

    stmts: list[Stmt] = []
    pending: list[Accesses] = []
    for stmt in body.stmts:
        now = Accesses(stmt)
        hazards = [buffer for before in pending for buffer in now.reads & before.writes | now.writes & before.reads]
        if any(buffer.scope == "shared" for buffer in hazards):
            stmts.append(Barrier("shared"))
            pending = []
        stmts.append(stmt)
        pending = [] if isinstance(stmt, Barrier) else [*pending, now]
    return Seq(tuple(stmts))
