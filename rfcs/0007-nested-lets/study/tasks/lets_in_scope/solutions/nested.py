from arm_nested import LetStmt, Store, Visitor

from bufir.ir import Stmt


def lets_in_scope(body: Stmt) -> list[int]:
    counts: list[int] = []

    class Counter(Visitor):
        depth = 0

        def visit_let_stmt(self, node: LetStmt) -> None:
            self.depth += 1
            super().visit_let_stmt(node)
            self.depth -= 1

        def visit_store(self, node: Store) -> None:
            counts.append(self.depth)

    Counter().visit_stmt(body)
    return counts
