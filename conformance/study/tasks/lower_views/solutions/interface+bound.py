from collections.abc import Mapping

from arm_interface_bound import AnyAccess, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated
from irtrial.study.toolkit import add


def lower_views(body: Stmt, views: Mapping[Buffer, tuple[Buffer, tuple[Expr, ...]]]) -> Stmt:
    class Lowerer(Mutator):
        def visit_buffer_load(self, node: AnyAccess) -> AnyAccess:
            node = node.mutate_children(self)
            if node.buffer not in views:
                return node
            source, offsets = views[node.buffer]
            return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)))

        visit_buffer_store = visit_buffer_load

    return Lowerer().visit_stmt(body)
