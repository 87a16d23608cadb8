from arm_nested import LetStmt, Mutator, Store

from bufir.ir import Seq, Stmt, Var, updated


def name_values(body: Stmt) -> Stmt:
    class Namer(Mutator):
        def visit_store(self, node: Store) -> Stmt:
            var = Var("v", dtype=node.value.dtype)
            return LetStmt(var, node.value, Seq((updated(node, value=var),)))

    return Namer().visit_stmt(body)
