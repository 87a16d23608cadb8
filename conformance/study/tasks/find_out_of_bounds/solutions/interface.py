from arm_interface import Access, BufferLoad, BufferStore, Visitor

from bufir.ir import Buffer, For, Stmt
from irtrial.study.toolkit import extents, interval


def find_out_of_bounds(body: Stmt) -> set[tuple[Buffer, int]]:
    loops: list[For] = []
    found: set[tuple[Buffer, int]] = set()

    class Checker(Visitor):
        def visit_for(self, node: For) -> None:
            loops.append(node)
            super().visit_for(node)
            loops.pop()

        def check(self, node: Access) -> None:
            node.visit_children(self)
            if node.predicate is None:
                for axis, index in enumerate(node.indices):
                    bounds = interval(index, loops)
                    if bounds and (bounds[0] < 0 or bounds[1] >= extents(node.buffer)[axis]):
                        found.add((node.buffer, axis))

        def visit_buffer_load(self, node: BufferLoad) -> None:
            self.check(node)

        def visit_buffer_store(self, node: BufferStore) -> None:
            self.check(node)

    Checker().visit_stmt(body)
    return found
