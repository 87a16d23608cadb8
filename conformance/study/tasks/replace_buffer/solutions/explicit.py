from collections.abc import Mapping

from arm_explicit import BufferLoad, BufferStore, Mutator

from bufir.ir import Buffer, Expr, Stmt, updated


def replace_buffer(body: Stmt, replacements: Mapping[Buffer, Buffer]) -> Stmt:
    class Replacer(Mutator):
        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))

    return Replacer().visit_stmt(body)
