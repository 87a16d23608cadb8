from arm_explicit import BufferLoad, BufferStore, Visitor

from bufir.ir import Buffer, For, Stmt


def allocation_scope(body: Stmt) -> dict[Buffer, For | None]:
    loops: list[For] = []
    enclosing: dict[Buffer, list[For]] = {}

    def record(buffer: Buffer) -> None:
        enclosing[buffer] = [loop for loop in enclosing.get(buffer, loops) if loop in loops]

    class Finder(Visitor):
        def visit_for(self, node: For) -> None:
            self.visit_expr(node.start)
            self.visit_expr(node.stop)
            loops.append(node)
            self.visit_stmt(node.body)
            loops.pop()

        def visit_buffer_load(self, node: BufferLoad) -> None:
            node.visit_children(self)
            record(node.buffer)

        def visit_buffer_store(self, node: BufferStore) -> None:
            node.visit_children(self)
            record(node.buffer)

    Finder().visit_stmt(body)
    return {buffer: around[-1] if around else None for buffer, around in enclosing.items()}
