from collections.abc import Sequence

from arm_interface_util import BufferLoad, BufferStore, Mutator

from bufir.ir import Buffer, Expr, IntImm, Seq, Stmt, structural_equal


def simplify_accesses(body: Stmt, table: Buffer, values: Sequence[Expr]) -> Stmt:
    class Simplifier(Mutator):
        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            node = node.mutate_children(self)
            if node.buffer is table and node.predicate is None and isinstance(index := node.indices[0], IntImm):
                return values[index.value]
            return node

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            node = node.mutate_children(self)
            return (
                Seq() if structural_equal(node.value, BufferLoad(node.buffer, node.indices, node.predicate)) else node
            )

    return Simplifier().visit_stmt(body)
