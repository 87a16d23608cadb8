from collections.abc import Mapping

from arm_interface import AnyAccess, BufferLoad, BufferStore, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated
from irtrial.study.toolkit import add


def lower_views(body: Stmt, views: Mapping[Buffer, tuple[Buffer, tuple[Expr, ...]]]) -> Stmt:
    def lower(node: AnyAccess) -> AnyAccess:
        if node.buffer not in views:
            return node
        source, offsets = views[node.buffer]
        return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)))

    class Lowerer(Mutator):
        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            return lower(node.mutate_children(self))

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            return lower(node.mutate_children(self))

    return Lowerer().visit_stmt(body)
