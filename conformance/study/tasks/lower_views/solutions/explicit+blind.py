from collections.abc import Mapping

from arm_explicit_blind import Location, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated
from irtrial.study.toolkit import add


def lower_views(body: Stmt, views: Mapping[Buffer, tuple[Buffer, tuple[Expr, ...]]]) -> Stmt:
    class Lowerer(Mutator):
        def visit_access(self, node: Location) -> Location:
            node = node.mutate_children(self)
            if node.buffer not in views:
                return node
            source, offsets = views[node.buffer]
            return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)))

    return Lowerer().visit_stmt(body)
