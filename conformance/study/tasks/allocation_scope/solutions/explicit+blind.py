from arm_explicit_blind import Location, Visitor

from bufir.ir import Buffer, For, Stmt


def allocation_scope(body: Stmt) -> dict[Buffer, For | None]:
    loops: list[For] = []
    enclosing: dict[Buffer, list[For]] = {}

    class Finder(Visitor):
        def visit_for(self, node: For) -> None:
            self.visit_expr(node.start)
            self.visit_expr(node.stop)
            loops.append(node)
            self.visit_stmt(node.body)
            loops.pop()

        def visit_access(self, node: Location) -> None:
            node.visit_children(self)
            enclosing[node.buffer] = [loop for loop in enclosing.get(node.buffer, loops) if loop in loops]

    Finder().visit_stmt(body)
    return {buffer: around[-1] if around else None for buffer, around in enclosing.items()}
