from arm_nested import LetStmt, Mutator, Visitor

from bufir.ir import Stmt, Var


def remove_unused(body: Stmt) -> Stmt:
    used: set[Var] = set()

    class Uses(Visitor):
        def visit_var(self, node: Var) -> None:
            used.add(node)

    class Remover(Mutator):
        def visit_let_stmt(self, node: LetStmt) -> Stmt:
            return super().visit_let_stmt(node) if node.var in used else self.visit_seq(node.body)

    Uses().visit_stmt(body)
    return Remover().visit_stmt(body)
