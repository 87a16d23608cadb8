from arm_flat import Bind, Mutator, Store

from bufir.ir import Seq, Stmt, Var, updated


def name_values(body: Stmt) -> Stmt:
    class Namer(Mutator):
        def visit_store(self, node: Store) -> Stmt:
            var = Var("v", dtype=node.value.dtype)
            return Seq((Bind(var, node.value), updated(node, value=var)))

    return Namer().visit_stmt(body)
