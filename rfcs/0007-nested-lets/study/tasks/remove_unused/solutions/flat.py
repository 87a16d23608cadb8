from arm_flat import Bind, Mutator, Visitor

from bufir.ir import EMPTY, Stmt, Var


def remove_unused(body: Stmt) -> Stmt:
    used: set[Var] = set()

    class Uses(Visitor):
        def visit_var(self, node: Var) -> None:
            used.add(node)

    class Remover(Mutator):
        def visit_bind(self, node: Bind) -> Stmt:
            return node if node.var in used else EMPTY

    Uses().visit_stmt(body)
    return Remover().visit_stmt(body)
