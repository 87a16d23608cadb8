from collections.abc import Sequence

from arm_unified import AccessLoad, AccessStore, Mutator

from bufir.ir import Buffer, Expr, IntImm, Seq, Stmt, structural_equal


def simplify_accesses(body: Stmt, table: Buffer, values: Sequence[Expr]) -> Stmt:
    class Simplifier(Mutator):
        def visit_access_load(self, node: AccessLoad) -> Expr:
            node = node.mutate_children(self)
            if node.buffer is table and node.predicate is None and isinstance(index := node.indices[0], IntImm):
                return values[index.value]
            return node

        def visit_access_store(self, node: AccessStore) -> Stmt:
            node = node.mutate_children(self)
            return Seq() if structural_equal(node.value, AccessLoad(node.access)) else node

    return Simplifier().visit_stmt(body)
