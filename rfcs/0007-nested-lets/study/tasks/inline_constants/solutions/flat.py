from arm_flat import Bind, Mutator

from bufir.ir import EMPTY, IntImm, Stmt


def inline_constants(body: Stmt) -> Stmt:
    class Inliner(Mutator):
        def visit_bind(self, node: Bind) -> Stmt:
            if isinstance(node.value, IntImm):
                self.variables[node.var] = node.value
                return EMPTY
            return super().visit_bind(node)

    return Inliner().visit_stmt(body)
