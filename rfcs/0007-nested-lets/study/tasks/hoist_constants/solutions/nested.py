from arm_nested import LetStmt, Mutator

from bufir.ir import For, IntImm, Seq, Stmt, updated


def hoist_constants(body: Stmt) -> Stmt:
    class Hoister(Mutator):
        def visit_for(self, node: For) -> Stmt:
            match node.body.stmts:
                case [LetStmt(_, IntImm(), rest) as let]:
                    return updated(let, body=Seq((self.visit_for(updated(node, body=rest)),)))
            return super().visit_for(node)

    return Hoister().visit_stmt(body)
