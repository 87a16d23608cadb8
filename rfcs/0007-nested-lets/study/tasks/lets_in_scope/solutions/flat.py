from arm_flat import Bind, Store, Visitor

from bufir.ir import Seq, Stmt


def lets_in_scope(body: Stmt) -> list[int]:
    counts: list[int] = []

    class Counter(Visitor):
        depth = 0

        def visit_seq(self, node: Seq) -> None:
            outer = self.depth
            super().visit_seq(node)
            self.depth = outer

        def visit_bind(self, node: Bind) -> None:
            self.depth += 1

        def visit_store(self, node: Store) -> None:
            counts.append(self.depth)

    Counter().visit_stmt(body)
    return counts
