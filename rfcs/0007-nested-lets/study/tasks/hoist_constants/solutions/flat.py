from arm_flat import Bind, Mutator

from bufir.ir import For, IntImm, Seq, Stmt, updated


def hoist_constants(body: Stmt) -> Stmt:
    class Hoister(Mutator):
        def visit_for(self, node: For) -> Stmt:
            match node.body.stmts:
                case [Bind(_, IntImm()) as let, *rest]:
                    return Seq((let, self.visit_for(updated(node, body=Seq(tuple(rest))))))
            return super().visit_for(node)

    return Hoister().visit_stmt(body)
