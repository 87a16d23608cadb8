from arm_nested import LetStmt, Mutator

from bufir.ir import IntImm, Stmt


def inline_constants(body: Stmt) -> Stmt:
    class Inliner(Mutator):
        def visit_let_stmt(self, node: LetStmt) -> Stmt:
            if isinstance(node.value, IntImm):
                self.variables[node.var] = node.value
                return self.visit_seq(node.body)
            return super().visit_let_stmt(node)

    return Inliner().visit_stmt(body)
